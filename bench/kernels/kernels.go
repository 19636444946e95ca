// Package kernels holds the benchmark's problems. Each is a Go file with its
// data and closure, and a file of the same name in each peer's language.
//
// Every version of a kernel gives one thread to each result and does the same
// arithmetic in the same order, so results can be compared bit for bit.
package kernels

import (
	"embed"
	"math/rand/v2"

	"github.com/throng/throng"
)

// Sources holds the peers' versions.
//
// NAME.ispc exports the function NAME(lo, hi, Args...), which does the indices
// or rows from lo up to hi. The files are compiled together, so their names must not clash.
//
// NAME.cl follows prelude.cl. Its kernel takes the slices among Args, and then
// a struct of the problem's Extent and the other Args, all by value.
//
// openmp/NAME.c follows openmp/prelude.c, and defines NAME(Extent..., Args...).
//
// cuda/NAME.cu follows cuda/prelude.cu, and exports run_NAME(run, Args...), whose
// slices are on the device. Only the kernels that are timed beside CUDA have one.
//
//go:embed *.ispc *.cl openmp cuda
var Sources embed.FS

// A Kernel makes problems of any size.
type Kernel struct {
	Name, Kind string
	Size       int // what is timed: elements, or the side of a square grid
	New        func(size int) Problem
}

// All lists the kernels in the table's order.
var All = []Kernel{
	{"saxpy", "streaming", 12_000_000, saxpy},
	{"stencil", "5-point stencil", 3200, stencil},
	{"filter", "7x7 filter", 2000, filter},
	{"nbody", "all pairs", 6000, nbody},
	{"mandelbrot", "divergent loop", 1000, mandelbrot},
	{"blackscholes", "transcendental", 2_000_000, blackScholes},
	{"hash", "integer", 2_000_000, hash},
	{"blur", "RGBA bytes", 2600, blur},
	{"warp", "bilinear gather", 1600, warp},
	{"raymarch", "struct methods", 600, rayMarch},
	{"search", "binary search", 500_000, search},
	{"spmv", "sparse matrix", 400_000, spmv},
	{"lorenz", "float64", 40_000, lorenz},
	{"matmul", "matrix product", 500, matmul},
	{"tiled", "barriers", 512, tiled},
}

// The kernels that are timed beside CUDA, at sizes that fill a large GPU.
var (
	BabelStream = []Kernel{
		{"copy", "c = a", 1 << 25, streamCopy},
		{"mul", "b = s*c", 1 << 25, streamMul},
		{"add", "c = a + b", 1 << 25, streamAdd},
		{"triad", "a = b + s*c", 1 << 25, streamTriad},
		{"dot", "sum of a*b", 1 << 25, streamDot},
	}
	Heavy = []Kernel{
		{"stencil", "5-point stencil", 8192, stencil},
		{"nbody", "all pairs", 1 << 16, nbody},
		{"tiled", "barriers", 2048, tiled},
	}
	Algorithms = []Kernel{
		{"sum", "float32", 1 << 26, sum},
		{"scan", "uint32", 1 << 26, scan},
		{"sort", "uint32", 1 << 24, sortCopy},
		{"histogram", "256 bins", 1 << 27, histogram},
	}
)

// Tiny takes no time but that of its launch.
var Tiny = Kernel{"saxpy", "64 elements", 64, saxpy}

// A Problem is a kernel bound to its data.
type Problem struct {
	// Either For runs for each i below N, or For2 for each x below Width
	// in each of N rows.
	N, Width int
	For      func(i int)
	For2     func(x, y int)

	// If Thread is set, throng runs it in Width by N groups of this size.
	// For2 then does the work of a whole group, since plain Go has no cheap barriers.
	Group  [2]int
	Thread throng.Func

	// If Call is set, it is all that throng does, on N elements, and Plain is all that plain Go does.
	Call  func(throng.Queue) error
	Plain func()

	// Args is the same data for the peers: slices, pointers, and ints that
	// fit 32 bits. A float goes by pointer.
	Args []any

	// Out is the slice of numbers that the kernel writes. It is on the device if it is among Args.
	Out any

	// Traffic is the bytes that a run reads and writes, if memory is what limits it.
	Traffic int

	// Tolerance is the error allowed in each result, relative to the larger
	// of its magnitude and 1. Zero demands equal bits.
	Tolerance float64
}

// Extent returns N, after Width if the problem has rows.
func (p Problem) Extent() []int {
	if p.For2 == nil {
		return []int{p.N}
	}
	return []int{p.Width, p.N}
}

// newRandom gives the same data on every run.
func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func randomFloats(r *rand.Rand, n int, lo, hi float32) []float32 {
	s := make([]float32, n)
	for i := range s {
		s[i] = lo + (hi-lo)*r.Float32()
	}
	return s
}

func clamp(v, lo, hi int) int { return min(max(v, lo), hi) }
