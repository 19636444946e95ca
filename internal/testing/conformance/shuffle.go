package conformance

// Indices that are reversed, strided or periodic, small tables, stores under conditions, and work on bytes.

import (
	"image/color"

	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func shuffleCases() []Case {
	return []Case{
		agrees("PeriodicBytes", periodic[uint8]),
		agrees("PeriodicShorts", periodic[int16]),
		agrees("PeriodicWords", periodic[int32]),
		agrees("PeriodicLongs", periodic[int64]),
		agrees("PeriodicFailures", periodicFailures),
		agrees("WrappedPeriods", wrappedPeriods),
		agrees("Butterflies", butterflies),
		agrees("Resampling", resampling),
		agrees("SmallTables", smallTables),
		agrees("NarrowStoresUnderConditions", narrowStores),
		agrees("TinyLocalTables", tinyLocalTables),
		agrees("ByteArithmetic", byteArithmetic),
		agrees("ChannelSums", channelSums),
		agrees("ColourConversion", colourConversion),
		agrees("NarrowValuesInLoops", narrowValuesInLoops),
	}
}

// Each output has gaps, which must keep their values.
func periodic[T uint8 | int16 | int32 | int64](r *oracle.Run) {
	for _, n := range []int{40, 192} {
		in := oracle.Values[T](1, 3*n)
		back, swapped, spaced, triples := oracle.Values[T](2, n+1), oracle.Values[T](3, n+1), oracle.Values[T](4, 3*n), oracle.Values[[3]T](5, 2*n)
		r.For(n, func(i int) {
			back[n-1-i] = in[i/2] - in[(i+1)/2]*3 + in[i%8]
			swapped[i^3] = in[i>>5] ^ in[i^1] + in[n-1-i] + T(i&3)
			spaced[3*i+1] = in[3*i] + in[3*i+2]>>1 + in[i/3] - in[i%5]
			triples[i/4*8+i%4] = [3]T{in[2*i], in[2*i+1], in[i&^3]}
		})
		r.Check(back, swapped, spaced, triples)
	}
}

// The thread that fails is at neither end of its gang, before a store or after one.
func periodicFailures(r *oracle.Run) {
	const n = 128
	for _, lengths := range [][2]int{{n, n}, {n - 1, n}, {n, n - 1}} {
		before, after, out := oracle.Values[int32](1, lengths[0]), oracle.Values[int32](2, lengths[1]), make([]int32, 2*n)
		r.For(n, func(i int) {
			out[i] = before[i^5]
			out[n+i] = after[i^9]
		})
		if r.Check(out); lengths != [2]int{n, n} {
			r.WantPanic()
		}
	}
}

// Gangs straddle the places where these wrap, or change their sign.
func wrappedPeriods(r *oracle.Run) {
	const n = 300
	in, out := oracle.Values[int32](1, 600), make([]int32, n)
	r.For(n, func(i int) {
		sum := in[uint8(i+3)>>1] + 3*in[(i-37)>>2+10] + 5*in[(i-37)/4+10] + 7*in[(i-37)%4+4]
		sum += 9*in[int32(i+(1<<31-44))>>24+128] + 11*in[uint32(i-44)>>23] + 13*in[int(int8(i))>>1+64]
		out[i] = sum + in[^i&7|i>>3<<4] + int32(uint32(i-44)%3)
	})
	r.Check(out)
}

func butterflies(r *oracle.Run) {
	const n = 160
	data, turns := make([][2]int32, 8*n), oracle.Values[[2]int32](1, 64)
	copy(data, oracle.Values[[2]int32](2, len(data)))
	r.For(n, func(i int) {
		stage := func(data [][2]int32, h int) {
			j := i/h*2*h + i%h
			a, b, t := data[j], data[j+h], turns[i%h]
			b = [2]int32{b[0]*t[0] - b[1]*t[1], b[0]*t[1] + b[1]*t[0]}
			data[j], data[j+h] = [2]int32{a[0] + b[0], a[1] + b[1]}, [2]int32{a[0] - b[0], a[1] - b[1]}
		}
		stage(data, 1)
		stage(data[2*n:], 2)
		stage(data[4*n:], 8)
		stage(data[6*n:], 32)
	})
	r.Check(data)
}

func resampling(r *oracle.Run) {
	for _, size := range [][2]int{{150, 5}, {37, 3}} {
		w, h := size[0], size[1]
		src, mirrored, scaled := oracle.Values[uint8](1, 4*w*h), make([]uint8, 3*w*h), make([]int32, w*h)
		words := oracle.Values[int32](2, w*h)
		r.For2(w, h, func(x, y int) {
			p, q := 2*y*2*w+2*x, 3*(y*w+w-1-x)
			mirrored[q] = uint8((int(src[p]) + int(src[p+1]) + int(src[p+2*w]) + int(src[p+2*w+1]) + 2) / 4)
			mirrored[q+1], mirrored[q+2] = src[y/2*w+x/2], src[(y*w+x)/2]
			scaled[y*w+x] = words[y*w+x*7/10] - words[(y*w+x)/3] + words[y*w+max(x-1, 0)/2]
		})
		r.Check(mirrored, scaled)
	}
}

// A table may be shorter than its indices' type allows, and a thread may pass its end.
func smallTables(r *oracle.Run) {
	const n, digits = 100, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/"
	for _, length := range []int{3, 8, 9, 16, 17, 32, 33, 64, 65, -5} {
		size := max(length, -length)
		codes, noise := oracle.Values[uint8](1, n), oracle.Values[uint8](2, n)
		for k := range codes {
			codes[k] %= uint8(size)
		}
		if length < 0 {
			codes[41] = uint8(size)
		}
		bytes, shorts, words, longs := oracle.Values[int8](3, size), oracle.Values[uint16](4, size), oracle.Values[int32](5, size), oracle.Values[int64](6, size)
		weights, out, text := [...]int32{3, -5, 7, 11, 13}, make([]int64, n), make([]uint8, 2*n)
		r.For(n, func(i int) {
			k := codes[i]
			sum := int64(bytes[k]) + int64(shorts[k])<<8 + int64(words[k]*weights[i%5]) + longs[k]
			if j := int(noise[i] & 15); j < len(words) {
				sum -= int64(words[j])
			}
			out[i], text[2*i], text[2*i+1] = sum, digits[noise[i]>>4], digits[noise[i]&63]
		})
		if r.Check(out, text); length < 0 {
			r.WantPanic()
		}
	}
}

func narrowStores(r *oracle.Run) {
	const n = 200
	in := oracle.Values[uint8](1, n)
	for k := range in {
		in[k] += uint8(k * k * 37)
	}
	for _, limit := range []int{0, 9, 50, 128, 250, 256} {
		bytes, shorts, flags, again := oracle.Values[uint8](2, n), oracle.Values[int16](3, n), make([]bool, n), make([]uint8, n)
		r.For(n, func(i int) {
			v := in[i]
			again[i] = v
			if int(v) < limit {
				again[i] = v / 2
			}
			if int(v) < limit {
				bytes[i], shorts[i], flags[i] = v+1, -int16(v), v&1 == 0
			} else if v&3 == 0 {
				bytes[i] = 7
			}
		})
		r.Check(bytes, shorts, flags, again)
	}
}

func tinyLocalTables(r *oracle.Run) {
	const n = 70
	in, out := oracle.Values[uint8](1, n+9), make([]int64, n)
	r.For(n, func(i int) {
		var few [3]uint8
		var some [8]int32
		var many [40]int
		var pairs [4][2]int16
		for k := range 1 + i%9 {
			v := in[i+k]
			few[v%3] += v
			many[v%40]++
			if v&1 == 0 {
				some[v>>5] -= int32(k)
				pairs[v>>6][1] = pairs[v>>1&3][1] - 300*int16(v)
			}
		}
		v := in[i]
		out[i] = int64(few[v%3]) + int64(some[v&7]*some[2])<<8 + int64(many[v%40]+many[0])<<20 + int64(pairs[v&3][1]+pairs[v>>6][0])<<30
	})
	r.Check(out)
}

// Some of these fit eight bits, with or without a sign, and some only just do not.
func byteArithmetic(r *oracle.Run) {
	const n = 150
	a, b, c, h := oracle.Values[uint8](1, n), oracle.Values[uint8](2, n), oracle.Values[int8](3, n), oracle.Values[int16](4, 2*n)
	out, halves, flags, k := make([][n]uint8, 12), make([][n]int16, 4), make([]bool, n), uint8(200)
	r.For(n, func(i int) {
		x, y, z := int(a[i]), int(b[i]), int(c[i])
		out[0][i], out[1][i] = uint8(min(x+y, 255)), uint8(max(x-y, 0))
		out[2][i], out[3][i] = uint8((x+y+1)/2), uint8((x+y)>>1)
		out[4][i], out[5][i] = uint8(max(x-y, y-x)), max(a[i], b[i], k)-uint8(min(c[i], 5))
		out[6][i], out[7][i] = uint8(min(max(3*x+z-300, 0), 255)), uint8(min(x+y, 254)+max(x-y, 1))
		out[8][i], out[9][i] = a[i]>>3+b[i]<<2^uint8(c[i]>>1), uint8(min(max(int(h[i])*x, 0), 255))
		if out[10][i] = a[i]; a[i] >= 'a' && a[i] <= 'z' || z < -3 {
			out[10][i] -= 32
		}
		out[11][i] = uint8(min(x+z, 255))
		halves[0][i], halves[1][i] = int16(a[i])*int16(c[i])+h[i], int16(min(max(int(h[i])+int(h[n+i]), -32768), 32767))
		halves[2][i], halves[3][i] = int16(int32(h[i])*23170>>15), int16((int32(h[2*i])+int32(h[2*i+1]))/2)
		flags[i] = x > y && c[i] != 7 || z > x
	})
	r.Check(out, halves, flags)
}

func channelSums(r *oracle.Run) {
	const n = 100
	pixels, stereo, out := oracle.Values[[4]uint8](1, n), oracle.Values[[2]int16](2, n), make([][n]int32, 5)
	r.For(n, func(i int) {
		p, s := pixels[i], stereo[i]
		red, green, blue, alpha := int32(p[0]), int32(p[1]), int32(p[2]), int32(p[3])
		out[0][i], out[1][i] = (77*red+150*green+29*blue+128)>>8, (red+green+blue+alpha)/3-40000*red-blue
		out[2][i], out[3][i] = -32768*int32(s[0])-32768*int32(s[1])+int32(i), (int32(s[0])-int32(s[1]))*63/(alpha+1)
		out[4][i] = (int32(s[0])*127)%255 + (red*green+blue*(255-green))/255
	})
	r.Check(out)
}

func narrowValuesInLoops(r *oracle.Run) {
	const n = 100
	for _, radius := range []int{0, 3, 20} {
		in, out, sums := oracle.Values[uint8](1, n+21), make([]uint8, n), make([]int16, n)
		r.For(n, func(i int) {
			most, sum := uint8(1), int16(-7)
			for k := range radius {
				if most = max(most, in[i+k]); most&1 == 0 {
					sum += 300 * int16(in[i+k+1])
				}
			}
			if most > 200 {
				most -= in[i+1] / 3
			}
			out[i], sums[i] = most, sum
		})
		r.Check(out, sums)
	}
}

// The bytes have a kernel that is small enough for the widest gang.
func colourConversion(r *oracle.Run) {
	const n = 150
	luma, cb, cr := oracle.Values[uint8](1, n+1), oracle.Values[uint8](2, n/2), oracle.Values[int8](3, n)
	narrow, wide, out, flags := make([]color.RGBA, n), make([][4]uint32, n), make([][n]uint8, 3), make([]bool, n)
	r.For(n, func(i int) {
		c := color.YCbCr{Y: luma[i], Cb: cb[i/2], Cr: uint8(cr[i])}
		narrow[i].R, narrow[i].G, narrow[i].B = color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
		wide[i][0], wide[i][1], wide[i][2], wide[i][3] = c.RGBA()
	})
	r.Check(narrow, wide)
	r.For(n, func(i int) {
		x, y, z := int(luma[i]), int(luma[i+1]), cr[n-1-i]
		far := x - y
		if far < 0 {
			far = -far
		}
		out[0][i], out[1][n-1-i], out[2][i] = uint8(min(x+y, 255)^max(x-y, 0)), uint8(far), uint8(max(z+3, -5))
		flags[i] = x > y != (z < 9)
	})
	r.Check(out, flags)
}
