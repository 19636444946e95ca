// Package devlib is Go that the compiler builds into kernels, in place of what
// Go's own runtime, or assembly in the standard library, would do.
package devlib

import (
	"math"
	"unicode/utf8"
)

// CompareStrings is strings.Compare.
func CompareStrings(a, b string) int { return compare(a, b) }

// CompareBytes is bytes.Compare.
func CompareBytes(a, b []byte) int { return compare(a, b) }

// IndexByteString is strings.IndexByte.
func IndexByteString(s string, c byte) int { return indexByte(s, c) }

// IndexByte is bytes.IndexByte.
func IndexByte(s []byte, c byte) int { return indexByte(s, c) }

// IndexString is strings.Index.
func IndexString(s, part string) int { return index(s, part) }

// Index is bytes.Index.
func Index(s, part []byte) int { return index(s, part) }

// IndexRune is strings.IndexRune.
func IndexRune(s string, r rune) int {
	for i, c := range s {
		if c == r {
			return i
		}
	}
	return -1
}

// CountString counts the bytes of s that are c.
func CountString(s string, c byte) int { return count(s, c) }

// Count is CountString for a slice.
func Count(s []byte, c byte) int { return count(s, c) }

// RuneAt decodes one step of a range over s.
func RuneAt(s string, i int) (r rune, size int) { return utf8.DecodeRuneInString(s[i:]) }

type text interface{ string | []byte }

func compare[T text](a, b T) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return sign(int(a[i]) - int(b[i]))
		}
	}
	return sign(len(a) - len(b))
}

func sign(n int) int { return max(-1, min(n, 1)) }

func indexByte[T text](s T, c byte) int {
	for i := range len(s) {
		if s[i] == c {
			return i
		}
	}
	return -1
}

func index[T text](s, part T) int {
	for i := 0; i+len(part) <= len(s); i++ {
		if compare(s[i:i+len(part)], part) == 0 {
			return i
		}
	}
	return -1
}

func count[T text](s T, c byte) (n int) {
	for i := range len(s) {
		if s[i] == c {
			n++
		}
	}
	return n
}

// DivideComplex is x / y as Go computes it: by Smith's method (CACM 5(8),
// 1962), with the infinities and zeros of C99's annex G.5.1.
func DivideComplex(x, y complex128) complex128 {
	a, b, c, d := real(x), imag(x), real(y), imag(y)
	var re, im float64
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		scale := c + ratio*d
		re, im = (a+b*ratio)/scale, (b-a*ratio)/scale
	} else {
		ratio := c / d
		scale := d + ratio*c
		re, im = (a*ratio+b)/scale, (b*ratio-a)/scale
	}
	if !math.IsNaN(re) || !math.IsNaN(im) {
		return complex(re, im)
	}
	var factor float64
	switch {
	case y == 0 && (!math.IsNaN(a) || !math.IsNaN(b)):
		factor = math.Copysign(math.Inf(1), c)
		return complex(factor*a, factor*b)
	case infinite(a, b) && finite(c, d):
		a, b, factor = direction(a), direction(b), math.Inf(1)
	case infinite(c, d) && finite(a, b):
		c, d = direction(c), direction(d)
	default:
		return complex(re, im)
	}
	return complex(factor*(a*c+b*d), factor*(b*c-a*d))
}

func infinite(re, im float64) bool { return math.IsInf(re, 0) || math.IsInf(im, 0) }

func finite(re, im float64) bool {
	return math.Abs(re) <= math.MaxFloat64 && math.Abs(im) <= math.MaxFloat64
}

// direction is 1 for an infinity and otherwise 0, with the sign of x.
func direction(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Copysign(1, x)
	}
	return math.Copysign(0, x)
}
