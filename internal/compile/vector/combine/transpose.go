package combine

// A thread that reads or writes several neighbours, far from those of the next thread, can move them as
// one piece. The gang's pieces are then transposed in registers, for a quarter of the cost of gathers or scatters.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// InPieces returns the accesses that the two passes would merge.
func InPieces(f *analysis.Func) map[*ir.Instr]bool {
	merged := map[*ir.Instr]bool{}
	for _, op := range []ir.Op{ir.Load, ir.Store} {
		for in := range findPieces(f, op) {
			merged[in] = true
		}
	}
	return merged
}

// transposeLoads makes a piece's loads in the place of its first.
func transposeLoads(f *analysis.Func) *ir.Func {
	return mergePieces(f, ir.Load, func(r *ir.Rewriter, g *accessGroup, in *ir.Instr) {
		if in != g.parts[0] {
			return
		}
		for i, load := range g.parts {
			r.Locate(load)
			attrs := ir.Attrs{Root: load.Root, Sym: ir.Piece, Imm: g.byteOf(load)}
			r.Set(load.Result(), r.Value(ir.Load, load.AccessType(), attrs, r.OpConst(ir.Add, r.Get(in.Args[0]), g.at[i])))
		}
	})
}

// transposeStores makes them in the place of the last.
func transposeStores(f *analysis.Func) *ir.Func {
	return mergePieces(f, ir.Store, func(r *ir.Rewriter, g *accessGroup, in *ir.Instr) {
		if in != g.last() {
			return
		}
		args := make([]*ir.Value, 1+len(g.parts))
		args[0] = r.OpConst(ir.Add, r.Get(g.parts[0].Args[0]), g.lowest)
		for _, store := range g.parts {
			args[1+g.byteOf(store)/in.AccessSize()] = r.Cast(store.AccessType().Int(), r.Get(store.Args[1]))
		}
		r.Emit(ir.StoreFields, nil, ir.Attrs{Root: in.Root, Sym: ir.Piece}, args...)
	})
}

func mergePieces(f *analysis.Func, op ir.Op, merge func(*ir.Rewriter, *accessGroup, *ir.Instr)) *ir.Func {
	pieces := findPieces(f, op)
	if len(pieces) == 0 {
		return f.Func
	}
	return opt.Sweep(ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		if pieces[in] != nil {
			merge(r, pieces[in], in)
		}
		return pieces[in] != nil
	}))
}

// A pieceFinder looks for loads, or stores.
type pieceFinder struct {
	f      *analysis.Func
	op     ir.Op
	pieces map[*ir.Instr]*accessGroup
	forms  map[*ir.Instr]analysis.Affine
}

func findPieces(f *analysis.Func, op ir.Op) map[*ir.Instr]*accessGroup {
	p := &pieceFinder{f, op, map[*ir.Instr]*accessGroup{}, map[*ir.Instr]analysis.Affine{}}
	ir.EachRegion(f.Func, func(region []*ir.Instr) {
		for i, in := range region {
			if !p.fits(in) {
				continue
			}
			if g := p.choose(p.neighbours(region[i:])); g != nil {
				for _, part := range g.parts {
					p.pieces[part] = g
				}
			}
		}
	})
	return p.pieces
}

func (p *pieceFinder) fits(in *ir.Instr) bool {
	if in.Op != p.op || in.AccessSize() < 4 || in.Sym != "" || in.Root.Space == ir.Private || p.pieces[in] != nil {
		return false
	}
	s := p.f.Uniformity().Of(in.Args[0])
	return s.Varying || max(s.Stride, -s.Stride) > ir.PieceSize || max(s.Stride, -s.Stride) > 3*in.AccessSize()
}

func (p *pieceFinder) distance(from, to *ir.Instr) (int64, bool) {
	form := func(in *ir.Instr) analysis.Affine {
		if _, known := p.forms[in]; !known {
			p.forms[in] = analysis.AffineOf(in.Args[0])
		}
		return p.forms[in]
	}
	if from.Root != to.Root {
		return 0, false
	}
	return form(from).DistanceTo(form(to))
}

// neighbours returns the accesses near a region's first that it can change places with.
func (p *pieceFinder) neighbours(region []*ir.Instr) *accessGroup {
	const maxDistance = 400
	first, size, near := region[0], region[0].AccessSize(), &accessGroup{}
	var passed []analysis.Interval // what a load would have to go before, or what a store has gone after
	for _, in := range region[:min(len(region), maxDistance)] {
		switch {
		case in.Op == ir.Assume, in.Op == ir.Check && p.op == ir.Store:
			continue
		case in.Op == ir.Block && p.f.SelfContained(in) && !ir.Contains(in.Body, ir.Check, ir.Guard, ir.Unreachable, ir.Record, ir.Poll):
			continue
		case !in.Removable() && in.Op != ir.Store && in.Op != ir.StoreFields:
			return near
		case !in.Op.IsAccess() || in.Root != first.Root && !analysis.MayAlias(in.Root, first.Root) && !analysis.MayAlias(first.Root, in.Root):
			continue
		}
		at, known := p.distance(first, in)
		bytes := analysis.Interval{Lo: at - in.Imm, Hi: at - in.Imm + ir.PieceSize - 1}
		if in.Sym != ir.Piece {
			bytes.Hi = at + in.AccessSize()*int64(max(len(in.Args)-1, 1)) - 1
		}
		meets := slices.ContainsFunc(passed, func(other analysis.Interval) bool { return other.Lo <= bytes.Hi && bytes.Lo <= other.Hi })
		switch {
		case in.Op == ir.Load && p.op == ir.Load && (!known || meets):
		case !known || meets && p.op == ir.Store:
			return near
		case p.fits(in) && in.AccessSize() == size && at%size == 0 && max(at, -at) < ir.PieceSize:
			near.parts, near.at = append(near.parts, in), append(near.at, at)
			if p.op == ir.Store {
				passed = append(passed, bytes)
			}
		case in.Op != ir.Load && p.op == ir.Load:
			passed = append(passed, bytes)
		}
	}
	return near
}

// choose returns those of some neighbours that make a piece with the first. Both its ends
// must be accessed, for it to be in bounds, and stores must fill it.
func (p *pieceFinder) choose(near *accessGroup) *accessGroup {
	size := near.parts[0].AccessSize()
	for lowest := int64(0); lowest > -ir.PieceSize; lowest -= size {
		g := &accessGroup{lowest: lowest}
		for i, at := range near.at {
			if lowest <= at && at < lowest+ir.PieceSize {
				g.parts, g.at = append(g.parts, near.parts[i]), append(g.at, at)
			}
		}
		missing := ir.PieceSize/size - int64(len(g.parts))
		if slices.Contains(g.at, lowest) && slices.Contains(g.at, lowest+ir.PieceSize-size) && (missing <= 0 || missing == 1 && p.op == ir.Load) {
			return g
		}
	}
	return nil
}
