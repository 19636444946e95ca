package throng

// The compiler replaces the exported functions here with operations of its own.

import (
	"sync/atomic"
	"unsafe"
)

// Word is every integer and float type of 32 or 64 bits.
type Word interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64
}

// AtomicAdd adds v to *p atomically, and returns the new value. Atomics order
// no other access, and a sum of floats depends on the order of the threads.
func AtomicAdd[T Word](p *T, v T) T { return update(p, func(old T) T { return old + v }) }

// AtomicMin sets *p to min(*p, v) atomically, and returns the new value.
func AtomicMin[T Word](p *T, v T) T { return update(p, func(old T) T { return min(old, v) }) }

// AtomicMax sets *p to max(*p, v) atomically, and returns the new value.
func AtomicMax[T Word](p *T, v T) T { return update(p, func(old T) T { return max(old, v) }) }

func update[T Word](p *T, change func(T) T) T {
	if unsafe.Sizeof(*p) == 4 {
		return retry((*uint32)(unsafe.Pointer(p)), change, atomic.LoadUint32, atomic.CompareAndSwapUint32)
	}
	return retry((*uint64)(unsafe.Pointer(p)), change, atomic.LoadUint64, atomic.CompareAndSwapUint64)
}

// retry works on a T's bits, since a NaN never compares equal.
func retry[T Word, B uint32 | uint64](p *B, change func(T) T, load func(*B) B, swap func(p *B, old, next B) bool) T {
	for {
		old := load(p)
		next := change(*(*T)(unsafe.Pointer(&old)))
		if swap(p, old, *(*B)(unsafe.Pointer(&next))) {
			return next
		}
	}
}
