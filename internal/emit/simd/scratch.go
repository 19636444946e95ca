package simd

import (
	"maps"

	"github.com/throng/throng/internal/ir"
)

// A scratch lays out a worker's own memory: the index of the group that it is
// running, then shared roots, then private ones for as many threads as a gang has.
type scratch struct {
	offsets map[*ir.Root]int64 // from the start; if private, from shared and for one thread
	zeroed  int64              // the end of the kernel's own shared roots
	shared  int64              // the end of all shared roots
	private int64              // for one thread
}

const cacheLine = 64

// newScratch lays out the roots of a kernel's phases, of which own are the kernel's.
func newScratch(phases []*ir.Func, own int, threads int64) *scratch {
	s := &scratch{offsets: map[*ir.Root]int64{}}
	if threads > 0 {
		s.shared = cacheLine
	}
	used := map[*ir.Root]bool{}
	for _, f := range phases {
		maps.Copy(used, ir.RootsOf(f.Body))
	}
	for i, root := range phases[0].Roots {
		if i == own {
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
	return s
}

// offset returns where a root that is not global lies, for a gang of some width.
func (s *scratch) offset(root *ir.Root, width int) int64 {
	if root.Space == ir.Private {
		return s.shared + s.offsets[root]*int64(width)
	}
	return s.offsets[root]
}
