package conformance

// Grids of one to three dimensions, and the kinds of kernel that run on them.

import (
	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func gridCases() []Case {
	return []Case{
		agrees("For", eachThreadOnce),
		agrees("For2", for2),
		agrees("For3", for3),
		agrees("StructKernel", structKernel),
		agrees("PointerKernel", pointerKernel),
		agrees("FuncKernel", funcKernel),
		agrees("IndexComparisons", indexComparisons),
		agrees("NarrowedIndex", narrowedIndex),
	}
}

var (
	shapes2 = [][2]int{{0, 5}, {5, 0}, {1, 1}, {1, 70}, {70, 1}, {3, 5}, {8, 8}, {33, 7}, {64, 3}, {129, 17}}
	shapes3 = [][3]int{{4, 4, 0}, {1, 1, 1}, {1, 1, 67}, {1, 67, 1}, {67, 1, 1}, {3, 5, 7}, {32, 2, 3}, {37, 9, 4}}
)

func eachThreadOnce(r *oracle.Run) {
	for _, n := range append([]int{oracle.Scale(r, 100_003, 3003)}, sizes...) {
		out := make([]int32, n+70)
		r.For(n, func(i int) { out[i] += int32(i) + 1 })
		r.Check(out)
	}
}

func for2(r *oracle.Run) {
	for _, s := range shapes2 {
		stride := s[0] + 3
		out := make([]int32, stride*(s[1]+1))
		r.For2(s[0], s[1], func(x, y int) { out[y*stride+x] += int32(y<<16 + x + 1) })
		r.Check(out)
	}
}

func for3(r *oracle.Run) {
	for _, s := range shapes3 {
		w, h := s[0]+1, s[1]+1
		out := make([]int32, w*h*(s[2]+1))
		r.For3(s[0], s[1], s[2], func(x, y, z int) { out[(z*h+y)*w+x] += int32(z<<20 + y<<10 + x + 1) })
		r.Check(out)
	}
}

// A whereabouts records what each thread knows of the grid.
type whereabouts struct {
	out  [][2]throng.Dim
	bias int
}

func (k whereabouts) Run(t throng.Thread) {
	at, size := t.Global(), t.Size()
	k.bias += at.X // changes this thread's copy alone
	k.out[(at.Z*size.Y+at.Y)*size.X+at.X] = [2]throng.Dim{{X: k.bias, Y: at.Y, Z: at.Z}, size}
}

func structKernel(r *oracle.Run) {
	for bias, s := range shapes3 {
		k := whereabouts{make([][2]throng.Dim, s[0]*s[1]*s[2]), bias}
		r.Launch(s[0], s[1], s[2], k)
		r.Check(k.out)
	}
}

type saxpy struct {
	labels map[string]int // could not travel, but is not used
	a      float32
	x, y   []float32
}

func (k *saxpy) Run(t throng.Thread) {
	i := t.Global().X
	k.y[i] += float32(k.a * k.x[i])
}

func pointerKernel(r *oracle.Run) {
	k := &saxpy{labels: map[string]int{}}
	for _, n := range sizes {
		k.a, k.x, k.y = float32(n)/3, oracle.Values[float32](1, n), oracle.Values[float32](2, n)
		r.Launch(n, 1, 1, k)
		r.Check(k.y)
	}
}

func funcKernel(r *oracle.Run) {
	for _, s := range shapes2 {
		out := make([]int, s[0]*s[1])
		r.Launch(s[0], s[1], 1, throng.Func(func(t throng.Thread) {
			at := t.Global()
			out[at.X*t.Size().Y+at.Y] = at.X - 1000*at.Y + t.Size().Z
		}))
		r.Check(out)
	}
}

// A bound may fall before, inside or after a vector of indices, or far outside 32 bits.
func indexComparisons(r *oracle.Run) {
	for _, c := range []int{0, 1, 7, 8, 31, 32, 50, 99, 100, -1, 1 << 31, 1<<32 + 5, -1<<32 + 5, 1<<63 - 1, 1<<63 - 40, -1 << 63} {
		out := make([][9]bool, 100)
		r.For(len(out), func(i int) {
			out[i] = [9]bool{i < c, i <= c, i == c, c-i > 3, i+c < 0, uint(i-c) < 10, int32(i) >= int32(c), 2*i > c, i*c > 0}
		})
		r.Check(out)
	}
}

// Consecutive indices stop being consecutive where a narrow type wraps.
func narrowedIndex(r *oracle.Run) {
	table := oracle.Values[int32](1, 1<<16)
	for _, c := range []int{0, 123, 250, 32760, 65531, 1<<31 - 9, 1<<32 - 9} {
		out := make([][5]int, 300)
		r.For(len(out), func(i int) {
			k := i + c
			out[i] = [5]int{int(table[uint8(k)]), int(table[uint16(k)]), int(table[int(int8(k))+128]), int(int32(k)), int(uint32(k))}
		})
		r.Check(out)
	}
}
