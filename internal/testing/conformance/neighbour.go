package conformance

// What vector code does for neighbours: channels that share a lane, gathers that
// share a load or a check, gangs that overlap, and rows that run in strips.

import (
	"image"
	"image/color"

	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func neighbourCases() []Case {
	return []Case{
		agrees("ChannelArithmetic", channelArithmetic),
		agrees("ShortArithmetic", shortArithmetic),
		agrees("ChannelsInLoops", channelsInLoops),
		agrees("GatherClusters", gatherClusters),
		agrees("ColumnWalks", columnWalks),
	}
}

// Each form treats a pixel's channels alike, and some pass 16 bits on the way.
func channelArithmetic(r *oracle.Run) {
	const n, forms = 77, 8
	a, b, wide := oracle.Values[uint8](1, 4*n), oracle.Values[uint8](2, 4*n), oracle.Values[int16](3, 2*n)
	out, halves := make([][4]uint8, forms*n), make([]int16, 2*n)
	r.For(n, func(i int) {
		p, q := [4]uint8(a[4*i:]), [4]uint8(b[4*i:])
		each := func(form int, f func(x, y int) int) {
			channel := func(c int) uint8 { return uint8(f(int(p[c]), int(q[c]))) }
			out[form*n+i] = [4]uint8{channel(0), channel(1), channel(2), channel(3)}
		}
		each(0, func(x, y int) int { return (x*int(q[3]) + y*(255-int(q[3])) + 127) / 255 })
		each(1, func(x, y int) int { return min(max(5*x-4*y, 0), 255) })
		each(2, func(x, y int) int { return (x-y)>>2 + (x-y)/7 })
		each(3, func(x, y int) int { return (300*x + 300*y) >> 9 })
		each(4, func(x, y int) int { return x*y>>8 ^ x<<3&y | i })
		each(5, func(x, y int) int { return int(uint16(x*y*77)/3) - max(x, y)%5 })
		each(6, func(x, y int) int {
			if i%3 == 0 {
				return (x + y + 1) / 2
			}
			return int(int8(x)) * y >> 7
		})
		out[7*n+i] = [4]uint8{p[2] + q[0]*3, p[1] - q[1], p[0] + q[2]*3, 255}
		left, right := wide[2*i], wide[2*i+1]
		halves[2*i], halves[2*i+1] = max(left*3>>2, -900)/5, max(right*3>>2, -900)/5
	})
	r.Check(out, halves)
}

// Some of these fit 16 bits, with or without a sign, and some only just do not.
func shortArithmetic(r *oracle.Run) {
	const n = 77
	a, b, c, d := oracle.Values[uint8](1, n), oracle.Values[int8](2, n), oracle.Values[uint16](3, n), oracle.Values[int16](4, n)
	bytes, halves, words, flags, k := make([]uint8, 3*n), make([]int16, 2*n), make([]int64, 2*n), make([]bool, n), 70001
	r.For(n, func(i int) {
		x, y, z, w := int(a[i]), int(b[i]), int(c[i]), int(d[i])
		far := x - y
		if far < 0 || y == 5 && x != 0 {
			far = -far
		}
		bytes[i], bytes[n+i], bytes[2*n+i] = uint8(min(far*3/2, 255)), uint8(x*k+y), uint8(x*257/9+(x*258)>>3)
		halves[i], halves[n+i] = int16(max(w, y*200)>>2^z), int16(z/7-w/5+min(z, x<<8))
		words[i], words[n+i] = int64(x*255+z>>9), int64(y*x-w>>4)*int64(a[x%n])
		flags[i] = z < w || x*100 > w
	})
	r.Check(bytes, halves, words, flags)
}

// Sums are carried round loops, one of which threads leave at different times, and past the image's border.
func channelsInLoops(r *oracle.Run) {
	for _, radius := range []int{0, 1, 3} {
		src, dst := image.NewRGBA(image.Rect(2, 1, 72, 6)), image.NewRGBA(image.Rect(0, 0, 75, 7))
		copy(src.Pix, oracle.Values[uint8](1, len(src.Pix)))
		r.For2(75, 7, func(x, y int) {
			var red, green, blue, alpha uint16
			for dy := -radius; dy <= radius; dy++ {
				for dx := range 1 + x%3*radius {
					c := src.RGBAAt(x+dx, y+dy)
					weight := uint16(90 + dx)
					red, green, blue, alpha = red+weight*uint16(c.R), green+weight*uint16(c.G), blue+weight*uint16(c.B), alpha+uint16(c.A)
				}
			}
			c := src.RGBAAt(x, y)
			dst.SetRGBA(x, y, color.RGBA{R: uint8(red>>7) + c.R, G: uint8(green>>7) + c.G, B: uint8(blue>>7) + c.B, A: uint8(alpha)})
		})
		r.Check(dst.Pix)
	}
}

// Indices a fixed way apart pass together or fail alone, at either end.
func gatherClusters(r *oracle.Run) {
	const n, size = 100, 500
	type corner struct{ u, v, w float32 }
	table, corners := oracle.Values[int32](1, size), make([]corner, size)
	for k := range corners {
		corners[k] = corner{float32(k), float32(2 * k), float32(-k)}
	}
	for _, c := range []struct {
		odd, step int
		fails     bool
	}{{1, 20, false}, {size - 22, 20, false}, {size - 21, 20, true}, {0, 20, true}, {20, -20, false}, {19, -20, true}, {30, 1 << 40, true}} {
		at, out, step := make([]int32, n), make([]float32, n), c.step
		for k := range at {
			at[k] = int32(30 + k*37%400)
		}
		at[41] = int32(c.odd)
		r.For(n, func(i int) {
			k := int(at[i])
			p := corners[k]
			out[i] = float32(table[k+1]-table[k]^table[k-1]+table[k+step]*table[k+step+1]) + p.v*p.w - p.u + corners[i].w*corners[i].v
		})
		if r.Check(out); c.fails {
			r.WantPanic()
		}
	}
}

// A product that adds to its output must run each thread once, whatever the order.
func columnWalks(r *oracle.Run) {
	for _, size := range [][3]int{{31, 5, 1}, {100, 67, 1}, {65, 9, 3}} {
		w, h, d := size[0], size[1], size[2]
		const depth = 5
		a, b, sums := oracle.Values[int32](1, h*depth), oracle.Values[int32](2, depth*w), oracle.Values[int32](3, w*h*d)
		steps := depth
		r.For3(w, h, d, func(x, y, z int) {
			for k := range steps {
				sums[(z*h+y)*w+x] += a[y*depth+k] * b[k*w+x]
			}
		})
		r.Check(sums)
	}
}
