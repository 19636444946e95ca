package devlib

import (
	"math"
	"runtime"
	"strings"
	"testing"
)

var texts = []string{"", "a", "b", "aa", "ab", "aab", "abab", "ba\x00", "\x00", "\xff", "a\xff", "é", "世界", "\xe4\xb8", "\xed\xa0\x80", "x😀"}

func TestTexts(t *testing.T) {
	for _, s := range texts {
		expect := func(name string, arg any, ofString, ofBytes, want int) {
			if ofString != want || ofBytes != want {
				t.Errorf("%s(%q, %q) = %d for strings and %d for bytes, want %d", name, s, arg, ofString, ofBytes, want)
			}
		}
		for _, other := range texts {
			expect("Compare", other, CompareStrings(s, other), CompareBytes([]byte(s), []byte(other)), strings.Compare(s, other))
			expect("Index", other, IndexString(s, other), Index([]byte(s), []byte(other)), strings.Index(s, other))
		}
		for _, r := range []rune{-1, 0, 'a', 0xb8, 'é', '界', 0xd800, 0xfffd, '😀', 0x110000} {
			if got, want := IndexRune(s, r), strings.IndexRune(s, r); got != want {
				t.Errorf("IndexRune(%q, %q) = %d, want %d", s, r, got, want)
			}
		}
		for _, c := range []byte("ab\x00\xb8\xff") {
			expect("IndexByte", c, IndexByteString(s, c), IndexByte([]byte(s), c), strings.IndexByte(s, c))
			expect("Count", c, CountString(s, c), Count([]byte(s), c), strings.Count(s, string([]byte{c})))
		}
	}
}

func TestRuneAt(t *testing.T) {
	s, next := strings.Join(texts, ""), 0
	for i, want := range s {
		got, size := RuneAt(s, next)
		if next != i || got != want {
			t.Fatalf("got %q at %d, want %q at %d", got, next, want, i)
		}
		next += size
	}
	if next != len(s) {
		t.Errorf("ended at %d of %d", next, len(s))
	}
}

func TestDivideComplex(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("Go may fuse the two divisions differently")
	}
	var parts []float64
	for _, x := range []float64{0, math.SmallestNonzeroFloat64, 0.1, 1, 3, 1e200, math.MaxFloat64, math.Inf(1), math.NaN()} {
		parts = append(parts, x, -x)
	}
	var values []complex128
	for _, re := range parts {
		for _, im := range parts {
			values = append(values, complex(re, im))
		}
	}
	same := func(x, y float64) bool {
		return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
	}
	for _, x := range values {
		for _, y := range values {
			if got, want := DivideComplex(x, y), x/y; !same(real(got), real(want)) || !same(imag(got), imag(want)) {
				t.Fatalf("%v / %v = %v, want %v", x, y, got, want)
			}
		}
	}
}
