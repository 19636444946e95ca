package opt

// Copy propagation for memory. A range over structs that hold arrays, or an array that is passed by
// value, copies it to a variable. If neither changes, the variable's loads can be the original's.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A snapshot is a private root whose every byte has been loaded from a stable one, at some distance.
// Go reads nothing that has not been stored, so it does not matter which bytes the stores reach.
type snapshot struct {
	of       *ir.Root
	distance analysis.Affine
	spoilt   bool
	// from is the first store, or the loop around that, with the rest of its region.
	from []*ir.Instr
}

func forwardCopies(f *analysis.Func) *ir.Func {
	const maxChain = 4 // copies of copies
	for range maxChain {
		snapshots := findSnapshots(f)
		if len(snapshots) == 0 {
			break
		}
		f = analysis.Of(Sweep(ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
			s := snapshots[in.Root]
			if s != nil && in.Op == ir.Load {
				attrs := ir.Attrs{Root: s.of, Narrow: in.Narrow}
				r.Set(in.Result(), r.Value(ir.Load, in.AccessType(), attrs, r.Op(ir.Add, s.distance.Build(r), r.Get(in.Args[0]))))
			}
			return s != nil
		})), f.Facts)
	}
	return f.Func
}

func findSnapshots(f *analysis.Func) map[*ir.Root]*snapshot {
	if !slices.ContainsFunc(f.Roots, func(root *ir.Root) bool { return root.Space == ir.Private }) {
		return nil
	}
	snapshots, loads := map[*ir.Root]*snapshot{}, map[*ir.Root]int{}
	var visit func(region, from []*ir.Instr, copying bool)
	visit = func(region, from []*ir.Instr, copying bool) {
		for i, in := range region {
			if !copying {
				from = region[i:]
			}
			if visit(in.Body, from, copying || isCopyLoop(in)); in.Root == nil || in.Root.Space != ir.Private {
				continue
			}
			if snapshots[in.Root] == nil {
				snapshots[in.Root] = &snapshot{from: from}
			}
			if in.Op == ir.Load {
				loads[in.Root]++
			} else {
				snapshots[in.Root].note(in)
			}
		}
	}
	visit(f.Body, nil, false)
	for root, s := range snapshots {
		if s.spoilt || s.of == nil || !s.isInScope(f) || s.loadsAfter(f, root) != loads[root] {
			delete(snapshots, root)
		}
	}
	return snapshots
}

// isCopyLoop reports whether an instruction is a block with a short loop that has no other effect than its stores.
func isCopyLoop(in *ir.Instr) bool {
	const most = 200
	if in.Op != ir.Block || in.Last().Op != ir.Loop || ir.Count(in.Body, most) == most {
		return false
	}
	for inner := range ir.All(in.Body) {
		if inner.Op == ir.Store && inner.Args[1].Op() != ir.Load || inner.Op == ir.Check {
			return false
		}
	}
	return true
}

func (s *snapshot) note(write *ir.Instr) {
	if s.spoilt = s.spoilt || write.Op != ir.Store || write.Args[1].Op() != ir.Load; s.spoilt {
		return
	}
	load := write.Args[1].Def
	distance := analysis.AffineOf(load.Args[0]).Plus(write.Args[0], -1)
	if s.of == nil {
		s.of, s.distance = load.Root, distance
	}
	gap, same := s.distance.DistanceTo(distance)
	s.spoilt = !same || gap != 0 || load.Root != s.of || load.Narrow != write.Narrow || !s.of.Stable || s.of.Space != ir.Global
}

// isInScope reports whether the distance is known before the copy starts.
func (s *snapshot) isInScope(f *analysis.Func) bool {
	return !slices.ContainsFunc(s.distance.Terms, func(t analysis.Term) bool { return !f.Order().Before(t.Value.Def, s.from[0]) })
}

// loadsAfter counts the loads that are worth forwarding. Gangs read a copy the faster, which pays if they do so again and again.
func (s *snapshot) loadsAfter(f *analysis.Func, root *ir.Root) (n int) {
	const oneLoop = 16
	shared := !slices.ContainsFunc(s.distance.Terms, func(t analysis.Term) bool { return !f.Uniformity().Of(t.Value).Uniform() })
	for in, runs := range analysis.Weighted(s.from[1:]) {
		if in.Op == ir.Load && in.Root == root && (shared || runs <= oneLoop) {
			n++
		}
	}
	return n
}
