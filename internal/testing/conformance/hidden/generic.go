//go:build go1.27

package hidden

// Wrap multiplies in a T.
func (in inner) Wrap[T int8 | int16](x int) int { return int(T(x * in.by)) }

// Offset adds.
func (in *inner) Offset[T ~int](x T) T { return x + T(in.by) }
