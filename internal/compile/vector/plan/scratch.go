package plan

import (
	"maps"

	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/ir"
)

// A Scratch lays out a worker's own memory: the index of the group that it is running, then
// shared roots, what serves tallies, then private roots for as many threads as a gang has.
type Scratch struct {
	Zeroed  int64 // the end of the kernel's own shared roots
	Shared  int64 // the start of the private ones
	Private int64 // their size, for one thread

	State, Next *ir.Root // of a group; see opt.SplitPhases

	Tallies []abi.Tally
	Logged  map[*ir.Root]bool // the tallies whose additions may wait in a log
	Logs    []ir.Type         // one for each type of those
	logs    int64             // where they start

	offsets map[*ir.Root]int64 // from the start; if private, from Shared and for one thread
}

// newScratch lays out the roots of a kernel's phases, which start with the kernel's own.
func newScratch(kernel *ir.Func, phases []*ir.Func, threads int64) Scratch {
	s := Scratch{offsets: map[*ir.Root]int64{}}
	if threads > 0 {
		extra := phases[0].Roots[len(kernel.Roots):]
		s.Shared, s.State, s.Next = abi.CacheLine, extra[0], extra[1]
	}
	used := map[*ir.Root]bool{}
	for _, f := range phases {
		maps.Copy(used, ir.RootsOf(f.Body))
	}
	for i, root := range phases[0].Roots {
		if i == len(kernel.Roots) {
			s.Zeroed = s.Shared
		}
		switch size := root.Size; {
		case root.Space == ir.Shared:
			if root.PerThread {
				size *= threads
			}
			s.offsets[root] = s.Shared
			s.Shared += (size + abi.CacheLine - 1) &^ (abi.CacheLine - 1)
		case root.Space == ir.Private && used[root]:
			s.offsets[root] = s.Private
			s.Private += (size + 7) &^ 7
		}
	}
	return s
}

// admit gives places to the private roots that passes have added to a function.
func (s *Scratch) admit(f *ir.Func, known int) {
	for _, root := range f.Roots[known:] {
		s.offsets[root] = s.Private
		s.Private += (root.Size + 7) &^ 7
	}
}

// Offset returns where a root that is not global lies, for a gang of some width.
func (s *Scratch) Offset(root *ir.Root, width int) int64 {
	if root.Space == ir.Private {
		return s.Shared + s.offsets[root]*int64(width)
	}
	return s.offsets[root]
}
