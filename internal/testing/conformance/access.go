package conformance

// Patterns of loads and stores, which back ends turn into different instructions.

import (
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func accessCases() []Case {
	return []Case{
		sized("Strided", strided),
		sized("Reversed", reversed),
		sized("GatherScatter", gatherScatter),
		sized("UnwrittenElements", unwrittenElements),
		sized("ArrayOfStructs", arrayOfStructs),
		sized("BytePixels", bytePixels),
		sized("GuardedStencil", guardedStencil),
		sized("RowsOfMatrix", rowsOfMatrix),
		agrees("ClampedStencil", clampedStencil),
		agrees("RowAndColumn", rowAndColumn),
		agrees("Transpose", transpose),
	}
}

func strided(r *oracle.Run, n int) {
	for _, stride := range []int{0, 1, 5} {
		in, out := oracle.Values[int32](1, 5*n+1), oracle.Values[int32](2, 3*n)
		r.For(n, func(i int) { out[3*i+1] = in[2*i] - in[2*i+1] + in[4*i+3]*in[stride*i] })
		r.Check(out)
	}
}

func reversed(r *oracle.Run, n int) {
	in, out, bytes := oracle.Values[float64](1, 2*n), make([]float64, n), make([]byte, n)
	r.For(n, func(i int) {
		out[i] = in[n-1-i] - in[2*(n-i)-1]
		bytes[len(bytes)-1-i] = byte(i)
	})
	r.Check(out, bytes)
}

func gatherScatter(r *oracle.Run, n int) {
	order := make([]int32, n)
	for k := range order {
		order[k] = int32(k * 1009 % n) // a permutation, since 1009 is prime
	}
	keys, table := oracle.Values[uint8](1, n), oracle.Values[int16](2, 256)
	narrow, wide := make([]int16, n), oracle.Values[int64](3, n)
	r.For(n, func(i int) {
		narrow[order[i]] = table[keys[i]]
		wide[order[order[i]]] += int64(i)
	})
	r.Check(narrow, wide)
}

// A store that a thread skips leaves the element alone, at every width.
func unwrittenElements(r *oracle.Run, n int) {
	choice := oracle.Values[uint32](1, n)
	a, b, c := oracle.Values[uint8](2, n+9), oracle.Values[int16](3, n+9), oracle.Values[float32](4, n+9)
	d, e, last := oracle.Values[int64](5, n+9), oracle.Values[bool](6, n+9), []int{-1, -1}
	r.For(n, func(i int) {
		if choice[i]&1 == 0 {
			a[i], c[i+1] = 1, 2
		} else if choice[i]&2 == 0 {
			b[i], d[i+2], e[i] = 3, 4, true
		}
		if i == n-1 {
			last[0] = i
		}
		if choice[i] == uint32(n) && i < 0 {
			last[1] = i
		}
	})
	r.Check(a, b, c, d, e, last)
}

type particle struct {
	alive    bool
	position [3]float32
	charge   int8
	mass     float64
	id       uint16
}

func arrayOfStructs(r *oracle.Run, n int) {
	in, out := oracle.Values[particle](1, n), oracle.Values[particle](2, n)
	r.For(n, func(i int) {
		if p := &out[i]; p.alive {
			p.position[i%3] += in[i].position[1]
			p.charge = -in[n-1-i].charge
		} else {
			*p = in[i]
			p.id++
			p.mass += 0.5
		}
	})
	r.Check(out)
}

func bytePixels(r *oracle.Run, n int) {
	rgb, rgba := oracle.Values[byte](1, 3*n), oracle.Values[byte](2, 4*n)
	r.For(n, func(i int) {
		src, dst := rgb[3*i:3*i+3], rgba[4*i:][:4:4]
		grey := (77*uint32(src[0]) + 150*uint32(src[1]) + 29*uint32(src[2])) >> 8
		dst[0], dst[1], dst[2] = byte(grey), byte(min(int(src[1])+int(dst[1]), 255)), src[2]-src[0]
	})
	r.Check(rgba)
}

func guardedStencil(r *oracle.Run, n int) {
	in, out := oracle.Values[float32](1, n), oracle.Values[float32](2, n)
	r.For(n, func(i int) {
		if i == 0 || i == n-1 {
			return
		}
		sum := in[i-1] - in[i+1]
		for k := i - 3; k <= i+3; k++ {
			if k >= 0 && k < n {
				sum += in[k]
			}
		}
		out[i] = sum
	})
	r.Check(out)
}

func rowsOfMatrix(r *oracle.Run, n int) {
	const columns = 5
	a, x, out := oracle.Values[int32](1, n*columns), oracle.Values[int32](2, columns), make([]int32, n)
	r.For(n, func(i int) {
		for k, v := range a[i*columns : (i+1)*columns] {
			out[i] += v*x[k] + a[k*n+i]
		}
	})
	r.Check(out)
}

func clampedStencil(r *oracle.Run) {
	for k, s := range shapes2 {
		w, h, radius := s[0], s[1], 1+k%3
		in, out := oracle.Values[int32](1, w*h), make([]int32, w*h)
		r.For2(w, h, func(x, y int) {
			var sum int32
			for dy := -radius; dy <= radius; dy++ {
				row := min(max(y+dy, 0), h-1)
				for dx := -radius; dx <= radius; dx++ {
					sum = sum*3 + in[row*w+min(max(x+dx, 0), w-1)]
				}
			}
			if x > 0 && y > 0 && x < w-1 && y < h-1 {
				sum -= in[(y-1)*w+x-1] ^ in[(y+1)*w+x+1]
			}
			out[y*w+x] = sum + in[y*w+(x+w-1)%w]
		})
		r.Check(out)
	}
}

// A vector of threads may span no row's end, one, or many.
func rowAndColumn(r *oracle.Run) {
	for _, s := range shapes2 {
		w, h := s[0], s[1]
		columns, rows := oracle.Values[int32](1, w), oracle.Values[int32](2, h)
		out, signed := make([]int32, w*h), make([][2]int, w*h)
		r.For(w*h, func(i int) {
			x, y := i%w, i/w
			out[y*w+x] = columns[x]*rows[y] + int32(x-y)
			signed[i] = [2]int{(i - 40) / w, (i - 40) % -w}
		})
		r.Check(out, signed)
	}
}

func transpose(r *oracle.Run) {
	for _, s := range shapes2 {
		w, h := s[0], s[1]
		in, out := oracle.Values[uint16](1, w*h), make([]uint16, w*h)
		r.For2(w, h, func(x, y int) { out[x*h+y] = in[y*w+x] })
		r.Check(out)
	}
}
