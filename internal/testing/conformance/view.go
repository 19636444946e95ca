package conformance

// Kernels that a device may run over another grid than their own, or a tile at a time.
// A failure must still name the thread that the launch knows.

import (
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func viewCases() []Case {
	return []Case{
		boxed("ViewOfColumns", viewOfColumns),
		boxed("ViewOfDepths", viewOfDepths),
		boxed("ViewOfTorus", viewOfTorus),
		boxed("ViewOfTriangle", viewOfTriangle),
		boxed("ViewOfWindows", viewOfWindows),
		boxed("ViewOfFlatIndex", viewOfFlatIndex),
		boxed("ViewOfPaddedImage", viewOfPaddedImage),
		boxed("ViewOfRaggedRows", viewOfRaggedRows),
		agrees("ViewOfFlatIndexInRows", viewOfFlatIndexInRows),
	}
}

// boxed runs a program on grids of many shapes, with input that fits and with input that lacks an element.
func boxed(name string, program func(r *oracle.Run, size throng.Dim, in, out []int32)) Case {
	return agrees(name, func(r *oracle.Run) {
		r.MayPanic = true
		shapes := [][3]int{{3, 50, 2}, {34, 9, 3}, {1, 1, 40}, {17, 3, 35}, {64, 16, 1}, {100, 90, 2}, {301, 37, 1}}
		for _, s := range shapes[:oracle.Scale(r, len(shapes), 2)] {
			n := s[0] * s[1] * s[2]
			for lacking := range 2 {
				out := oracle.Values[int32](1, n)
				program(r, throng.Dim{X: s[0], Y: s[1], Z: s[2]}, oracle.Values[int32](2, n-lacking), out)
				r.Check(out)
			}
		}
	})
}

func viewOfColumns(r *oracle.Run, size throng.Dim, in, out []int32) {
	h := size.Y * size.Z
	r.For2(size.X, h, func(x, y int) { out[x*h+y] += in[x*h+(y+1)%h] + int32(x-3*y) })
}

func viewOfDepths(r *oracle.Run, size throng.Dim, in, out []int32) {
	r.For3(size.X, size.Y, size.Z, func(x, y, z int) {
		i := (x*size.Y+y)*size.Z + z
		out[i] = in[i] + int32(x<<20+y<<10+z)
	})
}

func viewOfTorus(r *oracle.Run, size throng.Dim, in, out []int32) {
	w, h, d := size.X, size.Y, size.Z
	r.For3(w, h, d, func(x, y, z int) {
		at := func(x, y, z int) int32 { return in[((z+d)%d*h+(y+h)%h)*w+(x+w)%w] }
		out[(z*h+y)*w+x] += at(x-1, y, z) + 3*at(x+1, y-1, z) + 5*at(x, y+1, z+1) + 7*in[(x-1)&(w-1)]
	})
}

func viewOfTriangle(r *oracle.Run, size throng.Dim, in, out []int32) {
	w := size.X
	r.For2(w, size.Y*size.Z, func(x, y int) {
		if i := y*w + x; x < y || x == 2*y {
			out[i] += in[i]
		} else {
			out[i] -= in[y*w+(x+y)%w]
		}
	})
}

func viewOfWindows(r *oracle.Run, size throng.Dim, in, out []int32) {
	w, radius := size.X, 2*size.Z
	r.For2(w, size.Y*size.Z, func(x, y int) {
		var sum int32
		for u := max(x-radius, 0); u <= min(x+radius, w-1); u += 2 {
			sum = 3*sum + in[y*w+u]
		}
		for v := y; v >= max(y-radius, 0); v -= 3 {
			sum = 5*sum + in[v*w+x]
		}
		out[y*w+x] = sum
	})
}

// The last row is short.
func viewOfFlatIndex(r *oracle.Run, _ throng.Dim, in, out []int32) {
	const w, h = 32, 3
	r.For(len(out), func(i int) {
		z := i / (w * h)
		x, y := i%w, (i-z*(w*h))/w
		out[i] += in[i] + in[min((z*h+(y+h-1)%h)*w+(x+1)%w, len(out)-2)] + in[(x+w-1)%w]*int32(y+z)
	})
}

func viewOfPaddedImage(r *oracle.Run, _ throng.Dim, in, out []int32) {
	const w = 260
	h, flags := len(out)/w, oracle.Values[uint8](3, len(out)/2)
	at := func(x, y int) int32 {
		if x < 0 || x >= w || y < 0 || y >= h {
			return 7
		}
		return in[y*w+x]
	}
	for i := len(flags); i < len(in); i++ {
		in[i] &^= 1 // so that no flag is read past the last
	}
	r.For(len(out), func(i int) {
		x, y := i%w, i/w
		v := at(x-1, y) + 3*at(x+2, y-1) + 5*at(x, y+1)
		if in[i]&1 == 1 && flags[i] > 100 {
			v++
		}
		out[i] += v
	})
}

func viewOfRaggedRows(r *oracle.Run, size throng.Dim, in, out []int32) {
	rows := slices.Collect(slices.Chunk(in, size.X))
	r.For2(size.X, size.Y*size.Z, func(x, y int) {
		out[y*size.X+x] = rows[y][x] + 3*rows[max(y-1, 0)][size.X-1-x] + int32(len(rows[y/2]))
	})
}

func viewOfFlatIndexInRows(r *oracle.Run) {
	const w = 20
	in := oracle.Values[int32](1, w)
	for _, limit := range []int{w, w - 1} {
		sums, in := make([]int32, 3), in[:limit]
		r.For3(50, 3, 2, func(i, _, _ int) { throng.AtomicAdd(&sums[i/w], in[i%w]) })
		if r.Check(sums); limit < w {
			r.WantPanic()
		}
	}
}
