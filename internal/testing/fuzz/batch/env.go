package batch

// The data that a kernel captures.

import (
	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

// An Env serves one launch.
type Env struct {
	*oracle.Run
	data, scalars uint64 // seeds
	fence         *oracle.Fence
	outputs       []any
}

// Input returns n random elements, which start or end at a page that is not mapped.
func Input[T any](e *Env, n int) []T {
	e.data++
	return place(e, oracle.Values[T](e.data, n))
}

func place[T any](e *Env, values []T) []T {
	e.fence.AtStart = e.data%4 == 0
	return oracle.Place(e.fence, values)
}

// Output returns n random elements, to be compared after the launch.
func Output[T any](e *Env, n int) []T { return Compared(e, Input[T](e, n)) }

// Compared returns s, and has it compared after the launch.
func Compared[T any](e *Env, s []T) []T {
	e.outputs = append(e.outputs, s)
	return s
}

// Scalar returns a value of any magnitude.
func Scalar[T any](e *Env) T {
	e.scalars++
	return oracle.Values[T](e.scalars, 1)[0]
}

// Small returns a value in [0, 16).
func Small[T throng.Number](e *Env) T { return T(Scalar[uint32](e) % 251 % 16) }

// Cover returns the groups of a size that cover w by h threads.
func Cover(w, h, sizeX, sizeY int) (count, size throng.Dim) {
	return throng.Dim{X: (w-1)/sizeX + 1, Y: (h-1)/sizeY + 1, Z: 1}, throng.Dim{X: sizeX, Y: sizeY, Z: 1}
}
