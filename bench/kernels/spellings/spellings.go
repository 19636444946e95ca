// Package spellings holds pairs of kernels that do the same work on the same memory, and
// differ only in how they are written. Nobody should have to learn which the compiler likes.
package spellings

import (
	"unsafe"

	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

// All lists the pairs. A size is the side of a square of data, which fits a cache.
var All = []kernels.Kernel{
	{Name: "flat", Kind: "For2, or For with / and %", Size: 500, New: flat},
	{Name: "axes", Kind: "x first, or y first", Size: 500, New: axes},
	{Name: "rowloop", Kind: "a thread an element, or a row", Size: 512, New: rowLoop},
	{Name: "narrow", Kind: "index i%8, or rows of 8", Size: 512, New: narrow},
	{Name: "border", Kind: "a smaller grid, or a return", Size: 501, New: border},
	{Name: "total", Kind: "algo.Sum, or AtomicAdd", Size: 700, New: total},

	{Name: "subslice", Kind: "index arithmetic, or range", Size: 500, New: subslice},
	{Name: "wrap", Kind: "if, or %", Size: 501, New: wrap},
	{Name: "ring", Kind: "&, or %", Size: 512, New: ring},
	{Name: "edge", Kind: "min and max of an index, or if", Size: 500, New: edge},
	{Name: "repeat", Kind: "two stores, or index i/2", Size: 500, New: repeat},
	{Name: "quarter", Kind: "index i>>2, or i/4", Size: 512, New: quarter},
	{Name: "backwards", Kind: "reversed load, or store", Size: 501, New: backwards},
	{Name: "transpose", Kind: "strided load, or store", Size: 500, New: transpose},
	{Name: "int32", Kind: "int indices, or int32", Size: 500, New: narrowIndices},

	{Name: "fields", Kind: "flat floats, or structs", Size: 301, New: fields},
	{Name: "arrays", Kind: "flat floats, or arrays", Size: 256, New: arrays},
	{Name: "rows", Kind: "flat floats, or [][]float32", Size: 500, New: rows},
	{Name: "complex", Kind: "pairs of floats, or complex64", Size: 300, New: complexes},
	{Name: "pixels", Kind: "Pix, or RGBAAt and SetRGBA", Size: 500, New: pixels},

	{Name: "clamp", Kind: "min and max of a float, or if", Size: 512, New: clamp},
	{Name: "keep", Kind: "always store a byte, or if", Size: 701, New: keep},
	{Name: "mean", Kind: "bytes as uint16, or as int", Size: 1000, New: mean},
	{Name: "accumulate", Kind: "sum in a local, or in place", Size: 500, New: accumulate},
	{Name: "taps", Kind: "written out, or a loop", Size: 500, New: taps},
	{Name: "cases", Kind: "switch, or a table", Size: 512, New: cases},

	{Name: "abs", Kind: "if, or math.Abs", Size: 500, New: abs},
	{Name: "copy", Kind: "a loop, or copy", Size: 500, New: copyRows},
	{Name: "count", Kind: "a loop, or bytes.Count", Size: 700, New: count},
	{Name: "find", Kind: "a loop, or bytes.IndexByte", Size: 700, New: find},
	{Name: "equal", Kind: "a loop, or bytes.Equal", Size: 700, New: equal},
	{Name: "largest", Kind: "a loop, or slices.Max", Size: 500, New: largest},
	{Name: "endian", Kind: "shifts, or binary.BigEndian", Size: 500, New: endian},
}

// pair joins two spellings that write out.
func pair(out any, first, second kernels.Problem, inputs ...any) kernels.Problem {
	second.Args = append(inputs, out)
	first.Args, first.Out, first.Repeats, first.Twin = second.Args, out, 10, &second
	return first
}

func for1(n int, body func(i int)) kernels.Problem { return kernels.Problem{N: n, For: body} }

func for2(w, h int, body func(x, y int)) kernels.Problem {
	return kernels.Problem{Width: w, N: h, For2: body}
}

// floats returns n inputs, and room for n results.
func floats(n int) (in, out []float32) {
	return sample.Floats(sample.New(), n, -2, 2), make([]float32, n)
}

// view gives the memory of s another type.
func view[To, From any](s []From) []To {
	var to To
	return unsafe.Slice((*To)(unsafe.Pointer(&s[0])), uintptr(len(s))*unsafe.Sizeof(s[0])/unsafe.Sizeof(to))
}
