package throng

// Threads that work together. The compiler replaces Barrier, Shared, slots,
// agreed, warpSize and shuffle with operations of its own, and compiles the rest
// as it stands.

import (
	"unsafe"

	"github.com/throng/throng/internal/device/host"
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
	tree, result := buildTree(t, v, op), agreed[T](t)
	if last := len(tree) - 1; t.rank() == 0 {
		// The last entry already covers the lowest run of ones in its index.
		*result = prefix(tree, last&(last+1), tree[last], op)
	}
	t.Barrier()
	return *result
}

// GroupScan is like [GroupReduce], but returns to each thread the combination
// of the values up to and including its own.
func GroupScan[T any](t Thread, v T, op func(a, b T) T) T {
	tree := buildTree(t, v, op)
	t.Barrier()
	i := t.rank()
	v = prefix(tree, i&(i+1), tree[i], op)
	t.Barrier()
	return v
}

// buildTree returns the group's values as a Fenwick tree, which only thread 0
// may read before the next barrier. Entry i combines, pairwise, the values that
// end at i, as many as the greatest power of two that divides i+1. So the order
// is the same on every device, however many levels a warp does by itself.
func buildTree[T any](t Thread, v T, op func(a, b T) T) []T {
	tree, i, warp := slots[T](t), t.rank(), warpSize[T]()
	for d := 1; d < min(warp, len(tree)); d *= 2 {
		if before := shuffle(v, d); (i+1)&(2*d-1) == 0 {
			v = op(before, v)
		}
	}
	tree[i] = v
	t.Barrier()
	if i == 0 {
		for d := warp; d < len(tree); d *= 2 {
			for k := 2*d - 1; k < len(tree); k += 2 * d {
				tree[k] = op(tree[k-d], tree[k])
			}
		}
	}
	return tree
}

// prefix combines the first n values of a tree with v, which follows them.
func prefix[T any](tree []T, n int, v T, op func(a, b T) T) T {
	for ; n > 0; n &= n - 1 {
		v = op(tree[min(n, len(tree))-1], v)
	}
	return v
}

// warpSize returns how many neighbouring threads can shuffle a T.
func warpSize[T any]() int { return 1 }

// shuffle returns the v of the thread that is some way before this one in its warp.
func shuffle[T any](v T, _ int) T { return v }

// rank is the thread's place in its group.
func (t Thread) rank() int {
	at, size := t.Local(), t.GroupSize()
	return (at.Z*size.Y+at.Y)*size.X + at.X
}

// slots returns a T for each thread of the group.
func slots[T any](t Thread) []T { return host.Scratch[T](t.member).Slots }

// agreed returns a T that the group's threads only read when it is the same for all.
func agreed[T any](t Thread) *T { return &host.Scratch[T](t.member).Agreed }
