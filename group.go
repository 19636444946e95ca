package throng

// Threads that work together. The compiler replaces Barrier, Shared, slots and
// agreed with operations of its own, and compiles the rest as it stands.

import (
	"unsafe"

	"github.com/throng/throng/internal/driver/host"
)

// Barrier waits until every thread of the group has reached it. What they have
// written before it, they can all read after it.
//
// It needs a [Groups] grid, and must be reached by all threads of a group or by
// none. So it may be controlled only by constants, captures, Group, Groups,
// GroupSize, Size, results of [GroupReduce], and what the kernel loads at such
// addresses from memory that it never writes.
func (t Thread) Barrier() { t.member.Barrier() }

// Shared returns a zeroed T that all threads of the group share, such as
// Shared[[16][16]float32](t). Each call gives a different one, so it must be
// unconditional and outside loops. T may not hold pointers.
func Shared[T any](t Thread) *T {
	var p *T
	return host.Shared[T](t.member, int64(unsafe.Sizeof(*p)))
}

// GroupReduce combines the v of all threads of the group in thread order, X
// fastest, and returns the result to each. op must be associative, and need not
// commute. The rules of [Thread.Barrier] apply, and T may not hold pointers.
func GroupReduce[T any](t Thread, v T, op func(a, b T) T) T {
	values, result := slots[T](t), agreed[T](t)
	values[t.rank()] = v
	t.Barrier()
	if t.rank() == 0 {
		for _, next := range values[1:] {
			v = op(v, next)
		}
		*result = v
	}
	t.Barrier()
	return *result
}

// GroupScan is like [GroupReduce], but returns to each thread the combination
// of the values up to and including its own.
func GroupScan[T any](t Thread, v T, op func(a, b T) T) T {
	values := slots[T](t)
	values[t.rank()] = v
	t.Barrier()
	if t.rank() == 0 {
		for i := 1; i < len(values); i++ {
			v = op(v, values[i])
			values[i] = v
		}
	}
	t.Barrier()
	return values[t.rank()]
}

// rank is the thread's place in its group.
func (t Thread) rank() int {
	at, size := t.Local(), t.GroupSize()
	return (at.Z*size.Y+at.Y)*size.X + at.X
}

// slots returns a T for each thread of the group.
func slots[T any](t Thread) []T { return host.Scratch[T](t.member).Slots }

// agreed returns a T that the group's threads only read when it is the same for all.
func agreed[T any](t Thread) *T { return &host.Scratch[T](t.member).Agreed }
