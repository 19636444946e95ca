package simd

import (
	"maps"

	"github.com/throng/throng/internal/ir"
)

// A scratch lays out a worker's own memory: the index of the group that it is
// running, then shared roots and pending additions, then private ones for as many threads as a gang has.
type scratch struct {
	offsets map[*ir.Root]int64 // from the start; if private, from shared and for one thread
	zeroed  int64              // the end of the kernel's own shared roots
	shared  int64              // the end of all shared roots
	private int64              // for one thread

	state, next *ir.Root // of a group; see opt.SplitPhases

	counters map[*ir.Root]bool
	pending  int64 // where the table of additions to them starts
}

const cacheLine = 64

// The length of the table of struct pending in c/atomic.h, and the size of each.
const pendingPlaces, pendingSize = 4096, 16

// newScratch lays out the roots of a kernel's phases, which start with the kernel's own.
func newScratch(kernel *ir.Func, phases []*ir.Func, threads int64) *scratch {
	s := &scratch{offsets: map[*ir.Root]int64{}, counters: findCounters(kernel)}
	if threads > 0 {
		extra := phases[0].Roots[len(kernel.Roots):]
		s.shared, s.state, s.next = cacheLine, extra[0], extra[1]
	}
	used := map[*ir.Root]bool{}
	for _, f := range phases {
		maps.Copy(used, ir.RootsOf(f.Body))
	}
	for i, root := range phases[0].Roots {
		if i == len(kernel.Roots) {
			s.zeroed = s.shared
		}
		switch size := root.Size; {
		case root.Space == ir.Shared:
			if root.PerThread {
				size *= threads
			}
			s.offsets[root] = s.shared
			s.shared += (size + cacheLine - 1) &^ (cacheLine - 1)
		case root.Space == ir.Private && used[root]:
			s.offsets[root] = s.private
			s.private += (size + 7) &^ 7
		}
	}
	if s.pending = s.shared; len(s.counters) > 0 {
		s.shared += pendingPlaces * pendingSize
	}
	return s
}

// offset returns where a root that is not global lies, for a gang of some width.
func (s *scratch) offset(root *ir.Root, width int) int64 {
	if root.Space == ir.Private {
		return s.shared + s.offsets[root]*int64(width)
	}
	return s.offsets[root]
}
