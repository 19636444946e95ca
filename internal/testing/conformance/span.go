package conformance

// Tests whose outcome changes part of the way along a row. A device may prove
// them for a stretch of threads, and must find the very thread where that ends.

import (
	"math/rand/v2"

	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func spanCases() []Case {
	return []Case{
		swept("SpanOfShiftedIndex", spanOfShiftedIndex),
		swept("SpanOfWindow", spanOfWindow),
		swept("SpanOfBorders", spanOfBorders),
		swept("SpanOfQuotients", spanOfQuotients),
		swept("SpanOfCountdown", spanOfCountdown),
		swept("SpanOfPixels", spanOfPixels),
	}
}

// A sweep is one choice of a width, a height, and numbers near the width or near 0.
type sweep struct {
	w, h    int
	a, b, c int
	in      []int32 // about w*h long
}

func swept(name string, program func(*oracle.Run, sweep, []int32)) Case {
	return agrees(name, func(r *oracle.Run) {
		r.MayPanic = true
		random := rand.New(rand.NewPCG(1, 2))
		for range oracle.Scale(r, 300, 10) {
			s := sweep{w: 1 + random.IntN(300), h: 1 + random.IntN(5)}
			s.a, s.b, s.c = random.IntN(7)-2, s.w+random.IntN(9)-6, random.IntN(s.w+40)-3
			s.in = oracle.Values[int32](3, max(s.w*s.h+random.IntN(12)-2, 0))
			out := make([]int32, s.w*s.h)
			program(r, s, out)
			r.Check(out)
		}
	})
}

func spanOfShiftedIndex(r *oracle.Run, s sweep, out []int32) {
	r.For2(s.w, s.h, func(x, y int) {
		i := y*s.w + x
		out[i] = s.in[i+s.a]
		if y > 0 {
			out[i] += s.in[y*s.w+s.a-1-x]
		}
		if 2*x < s.c {
			out[i] ^= s.in[2*x+1]
		}
	})
}

func spanOfWindow(r *oracle.Run, s sweep, out []int32) {
	r.For2(s.w, s.h, func(x, y int) {
		var sum int32
		for dy := -s.a; dy <= s.a; dy++ {
			if y+dy < 0 || y+dy >= s.h {
				continue
			}
			for dx := range s.a {
				sum = 3*sum + s.in[(y+dy)*s.w+min(max(x+dx-1, 0), s.b)]
			}
		}
		out[y*s.w+x] = sum
	})
}

func spanOfBorders(r *oracle.Run, s sweep, out []int32) {
	r.For2(s.w, s.h, func(x, y int) {
		reflected := x + s.a
		if reflected < 0 {
			reflected = -reflected
		} else if reflected > s.b {
			reflected = 2*s.b - reflected
		}
		v := s.in[reflected]
		if x == s.c || s.b-x <= s.a {
			v++
		}
		if int32(x) != int32(s.b) && x*3 > s.c {
			v *= 5
		}
		out[y*s.w+x] = v
	})
}

func spanOfQuotients(r *oracle.Run, s sweep, out []int32) {
	r.For(len(out), func(i int) {
		x, y := (i+s.a)%s.b, (i+s.a)/s.b
		v := int32(x<<16+y) + int32((2*i)%s.c) + int32(i-s.c)/300 + int32(i>>8) + int32(i&511)
		if x > 0 {
			v += s.in[y*s.b+x-1]
		}
		out[i] = v + int32(uint32(i+s.a)%uint32(s.w))
	})
}

func spanOfCountdown(r *oracle.Run, s sweep, out []int32) {
	r.For(s.w, func(i int) {
		for k := s.h - 1; k >= s.a; k-- {
			out[i] += s.in[k*s.w+i]
			if (i+k)%s.w == s.c {
				break
			}
		}
		for _, v := range s.in[i : i+s.h] {
			out[i] = 7*out[i] + v
		}
	})
}

func spanOfPixels(r *oracle.Run, s sweep, out []int32) {
	src, dst := oracle.Values[uint8](4, 4*len(s.in)), make([]uint8, 4*len(out))
	signed := oracle.Values[int16](5, 2*len(out))
	r.For(len(out), func(i int) {
		p, q := src[4*(i+s.a):][:4], dst[4*i:4*i+4:4*i+4]
		q[2], q[0], q[3], q[1] = p[0], p[3]*p[1], uint8(uint16(p[2])*uint16(s.c)>>4), p[1]
		out[i] = int32(signed[2*i])*int32(p[0]) + int32(signed[2*i+1])
	})
	r.Check(dst)
}
