package algo

// How a CPU works through a chunk. A small group evaluates a batch of terms in
// vector lanes. Its first thread then does what is serial, alone.

import "github.com/throng/throng"

// batch is how many terms a group takes at a time.
const batch = 512

// vectorWidth is the size of group that fills the vector unit.
func (on target) vectorWidth() int {
	if !on.device.Compiles {
		return 1
	}
	return lanes
}

// inBatches calls each(base, j) for the indices base+j of [lo, hi), and after each
// batch of a size, serial on the first thread. Only that phase may ask which thread it is
// running on: the vectoriser would leave the first thread's neighbours behind.
func inBatches(t throng.Thread, lo, hi, size int, each func(base, j int), serial func(base, count int)) {
	for base := lo; base < hi; base += size {
		count := min(hi-base, size)
		t.Barrier()
		groupStride(t, count, func(j int) { each(base, j) })
		t.Barrier()
		if t.Local().X == 0 {
			serial(base, count)
		}
	}
}

// groupStride shares out visit(0), ..., visit(n-1) among a group. All but the last
// round have work for every thread, and so need no masks.
func groupStride(t throng.Thread, n int, visit func(j int)) {
	me, threads, j := t.Local().X, t.GroupSize().X, 0
	for ; j+threads <= n; j += threads {
		visit(j + me)
	}
	if j+me < n {
		visit(j + me)
	}
}
