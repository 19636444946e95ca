package conformance

// Small loop nests of a constant size, as linear algebra and image processing have them.

import (
	"encoding/binary"

	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func nestCases() []Case {
	return []Case{
		agrees("Panels", panels),
		agrees("BlocksByValue", blocksByValue),
		walked("BestByIndex", bestByIndex),
		agrees("Windows", windows),
		agrees("GatheredChannels", gatheredChannels),
		agrees("BytesPutTogether", bytesPutTogether),
	}
}

// Rows of threads share the first two panels, but not the third, and some skip the first.
func panels(r *oracle.Run) {
	const depth, pitch = 33, 150
	for _, size := range oracle.Scale(r, [][2]int{{149, 11}, {64, 4}, {17, 9}, {3, 2}}, [][2]int{{9, 5}}) {
		w, h := size[0], size[1]
		a, b, c, sums := moderate(1, h*depth), moderate(2, (pitch+h)*depth), moderate(3, w*h), make([]float32, w*h)
		r.For2(w, h, func(x, y int) {
			var rows, columns, shifted float32
			if y%3 != 1 {
				for k := range depth {
					rows += float32(a[y*depth+k] * b[x*depth+k])
				}
			}
			for k := range depth {
				columns += float32(a[y*depth+k] * b[k*pitch+x])
				shifted += b[(x+y)*depth+k]
			}
			c[y*w+x] += rows - columns + shifted
		})
		r.Check(c)
		r.For2(w, h, func(x, y int) {
			var sum float32
			for k := range depth {
				d := a[y*depth+k] - b[x*depth+k]
				sum += float32(d * d)
			}
			sums[y*w+x] = sum
		})
		r.Check(sums)
	}
}

// A copy is the original's only while neither changes.
func blocksByValue(r *oracle.Run) {
	type block struct {
		scale  int32
		levels [32]int8
		wide   [40]int16
	}
	const each = 3
	n := oracle.Scale(r, 131, 5)
	w, x, own, out := oracle.Values[block](1, n*each), oracle.Values[block](2, each), oracle.Values[block](3, n), make([][4]int, n)
	for k := range w[0].wide {
		w[0].wide[k], x[0].wide[k] = -32768, -32768
	}
	r.For(n, func(i int) {
		var dot int32
		wide, changed, stale := 0, 0, 0
		for j, b := range w[i*each:][:each] {
			var sum int32
			for k, level := range b.levels {
				sum += int32(level) * int32(x[j].levels[k])
			}
			dot += sum * b.scale
			for k, v := range b.wide {
				wide += int(v) * int(x[j].wide[k])
			}
		}
		for j, b := range w[i*each:][:each] {
			b.wide[j] = 7
			changed += int(b.wide[i%each])
		}
		before := own[i]
		own[i].wide[i%40]++
		for _, v := range before.wide {
			stale += int(v)
		}
		out[i] = [4]int{int(dot), wide, changed, stale}
	})
	r.Check(out, own)
}

func bestByIndex(r *oracle.Run, n int) {
	a, b, out := oracle.Values[float32](1, walkers*n), oracle.Values[uint8](2, walkers*n), make([][2]int, walkers)
	for _, start := range []int{0, n} {
		r.For(walkers, func(i int) {
			highest, last := 0, start
			for k := 1; k < n; k++ {
				if a[i*n+k] > a[i*n+highest] {
					highest = k
				}
			}
			row := b[i*n : (i+1)*n]
			for k := range row {
				if row[k] <= row[last] {
					last = k
				}
			}
			out[i] = [2]int{highest, last}
		})
		if start == 0 {
			r.Check(out)
		} else {
			r.WantPanic()
		}
	}
}

func windows(r *oracle.Run) {
	n := oracle.Scale(r, 203, 20)
	a, out := oracle.Values[uint8](1, n+9), make([][2]int, n)
	for _, reach := range []int{0, 1, 9} {
		r.For(n, func(i int) {
			sum, count, back := 0, 0, 0
			for j := max(i-4, 0); j <= min(i+4, n-1); j++ {
				sum, count = sum+int(a[j]), count+1
			}
			for j := i + reach; j > i; j -= 2 {
				back = 3*back + int(a[j]) + j
			}
			out[i] = [2]int{sum / count, back}
		})
		r.Check(out)
	}
}

// The second launch fails in its last channel.
func gatheredChannels(r *oracle.Run) {
	const n = 131
	keys, out := oracle.Values[uint8](1, n), make([]uint8, 4*n)
	keys[n/2] = 255
	for _, short := range []int{0, 1} {
		pixels := oracle.Values[uint8](2, 4*257-short)
		r.For(n, func(i int) {
			k := int(keys[i])
			for c := range 4 {
				out[4*i+c] = pixels[4*k+c]/2 + pixels[4*(k+1)+c]/2
			}
		})
		if short == 0 {
			r.Check(out)
		} else {
			r.WantPanic()
		}
	}
}

func bytesPutTogether(r *oracle.Run) {
	const n = 131
	in, swapped, padded, words := oracle.Values[uint8](1, 8*n), make([]uint8, 4*n), make([]uint8, 4*n), make([][3]uint64, n)
	r.For(n, func(i int) {
		swapped[4*i], swapped[4*i+1], swapped[4*i+2], swapped[4*i+3] = in[4*i+2], in[4*i+1], in[4*i], in[4*i+3]
		words[i] = [3]uint64{binary.LittleEndian.Uint64(in[8*i:]), uint64(binary.BigEndian.Uint32(in[4*i:])), uint64(binary.LittleEndian.Uint32(in[i*11/8:]))}
	})
	r.Check(swapped, words)
	rgb := in[:3*n-2]
	r.For(n, func(i int) { padded[4*i+3] = uint8(copy(padded[4*i:4*i+3], rgb[3*i:])) })
	r.Check(padded)
}
