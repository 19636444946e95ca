package conformance

// Strings, which kernels may read.

import (
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func stringCases() []Case {
	return []Case{
		agrees("StringIndex", stringIndex),
		agrees("StringCompare", stringCompare),
		agrees("StringRange", stringRange),
		agrees("StringSwitch", stringSwitch),
	}
}

// texts has prefixes of one another, bytes above 127, and every kind of bad UTF-8.
func texts() []string {
	return []string{
		"", "a", "ab", "abc", "abd", "b", "a\x00", "\x00", "red", "green", "héllo, 世界 😀", "\xff",
		"\x80a", "\xc0\x80", "\xe4\xb8", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xf0\x9f\x98", "\uFFFD", "\U0010FFFF",
		"a string that is longer than any vector register, by some way", `"??/\%s*/`,
	}
}

func stringIndex(r *oracle.Run) {
	const digits = "0123456789\"\\\x00\xff?\n"
	for _, s := range texts() {
		out := make([][8]byte, len(s)+1)
		r.For(len(out), func(i int) {
			if i < len(s) {
				out[i][0], out[i][1] = s[i], digits[s[i]&15]
			}
			tail := s[i:]
			out[i][2] = byte(len(tail) + copy(out[i][3:], tail[:len(tail)/2]))
		})
		r.Check(out)
	}
}

func stringCompare(r *oracle.Run) {
	s := texts()
	out := make([][7]bool, len(s)*len(s))
	r.For2(len(s), len(s), func(x, y int) {
		a, b := s[x], s[y]
		out[y*len(s)+x] = [7]bool{a == b, a < b, a >= b, a != "ab", a > "b", a[:len(a)/2] == b, min(a, b) == a}
	})
	r.Check(out)
}

func stringRange(r *oracle.Run) {
	s := texts()
	out := make([]int64, len(s))
	r.For(len(s), func(i int) {
		for k, c := range s[i] {
			out[i] = mix(out[i], int64(k)<<32|int64(c))
		}
		for k := range "añb€" {
			out[i] += int64(k * i)
		}
	})
	r.Check(out)
}

type colourName string

func (c colourName) code() int {
	switch c {
	case "":
		return 1
	case "red", "green":
		return len(c)
	case "abc", "\xff":
		return 7
	}
	return -1
}

func stringSwitch(r *oracle.Run) {
	s := texts()
	for _, fallback := range []colourName{"green", "blue"} {
		out := make([]int, len(s))
		r.For(len(s), func(i int) {
			name := colourName(s[i])
			if i%5 == 4 {
				name = [...]colourName{fallback, "red"}[i&1]
			}
			out[i] = name.code()
		})
		r.Check(out)
	}
}
