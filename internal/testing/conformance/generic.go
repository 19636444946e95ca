package conformance

// Generic functions and types, whose instances must not be confused.

import (
	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func genericCases() []Case {
	return []Case{
		agrees("GenericKernels", genericKernels),
		agrees("TypesThatPrintAlike", typesThatPrintAlike),
		agrees("GenericMethodValue", genericMethodValue),
		indexed("GenericHelpers", genericHelpers),
	}
}

func average[T throng.Number](r *oracle.Run) {
	a, b := oracle.Values[T](1, 65), oracle.Values[T](2, 65)
	r.For(len(a), func(i int) { a[i] = (a[i] + b[i]) / 2 })
	r.Check(a)
}

func genericKernels(r *oracle.Run) {
	average[int32](r)
	average[float32](r)
}

// Both instances print as average[conformance.sample].
func typesThatPrintAlike(r *oracle.Run) {
	{
		type sample int8
		average[sample](r)
	}
	{
		type sample uint8
		average[sample](r)
	}
}

type filler[T any] struct {
	dst   []T
	value T
}

func (f filler[T]) fill(i int) { f.dst[i] = f.value }

func fill[T any](r *oracle.Run, value T) {
	f := filler[T]{make([]T, 33), value}
	r.For(len(f.dst), f.fill)
	r.Check(f.dst)
}

func genericMethodValue(r *oracle.Run) {
	fill(r, oblong{1, 2})
	fill(r, uint16(3))
}

type stack[T any] struct {
	items [4]T
	n     int
}

func (s *stack[T]) push(v T) { s.items[s.n] = v; s.n++ }
func (s *stack[T]) pop() T   { s.n--; return s.items[s.n] }

func doubled[S shape](s S) int32 { return s.area(2) }

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func genericHelpers(i int, in []int64, out []int64) {
	var squares stack[square]
	var oblongs stack[oblong]
	for k := range 1 + i%4 {
		squares.push(square(at(in, i, k)))
		oblongs.push(oblong{int32(k), int32(i)})
	}
	type tag int32
	var v any = tag(1)
	outer := is[tag]
	{
		type tag int32
		if i%3 == 0 {
			v = tag(1)
		}
		out[i] = mix(int64(doubled(squares.pop())-doubled(oblongs.pop())), b2i(outer(v))|b2i(is[tag](v))<<1)
	}
}
