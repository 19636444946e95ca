package simd

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// Until a gang has had an effect it can be given up and run again by the
// general version. Up to there the wide one need not report failures, and may
// assume what nearly always holds, behind guards.

type guarder struct {
	*analysis.Uniformity
	fresh  map[*ir.Instr]bool
	scaled map[*ir.Value]bool // is multiplied by a variable, as a row number is

	clusters map[*ir.Instr]*cluster // by check
}

func addGuards(f *ir.Func) *ir.Func {
	shapes := analysis.FindUniformity(f)
	g := &guarder{shapes, findFresh(f, shapes), map[*ir.Value]bool{}, map[*ir.Instr]*cluster{}}
	ir.EachRegion(f, g.findClusters)
	for in := range ir.All(f.Body) {
		if in.Op == ir.Mul && !in.Args[1].IsConst {
			g.markScaled(in.Args[0])
			g.markScaled(in.Args[1])
		}
	}
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch {
		case g.clusters[in] != nil && len(g.clusters[in].checks) > 1:
			g.clusters[in].guard(r, in)
			return true
		case in.Op == ir.Check:
			return g.check(r, in)
		case in.Op == ir.FToS && in.Result().Type == ir.I64 && g.fresh[in] && g.Of(in.Result()).Varying:
			g.truncate(r, in)
			return true
		}
		return false
	})
}

func (g *guarder) markScaled(v *ir.Value) {
	for g.scaled[v] = true; v.Op() == ir.Add && v.Arg(1).IsConst; v = v.Arg(0) {
		g.scaled[v.Arg(0)] = true
	}
}

func isEffect(in *ir.Instr) bool {
	return in.Op.IsWrite() && in.Root.Space != ir.Private || in.Op == ir.Record
}

// hasEffect leaves out the records of panics, since the launch ends with those.
func hasEffect(region []*ir.Instr) bool {
	for in := range ir.All(region) {
		if isEffect(in) && (in.Op != ir.Record || !in.Args[0].Is(int64(ir.Panics))) {
			return true
		}
	}
	return false
}

// findFresh finds the instructions before which no thread has had an effect.
func findFresh(f *ir.Func, shapes *analysis.Uniformity) map[*ir.Instr]bool {
	fresh := map[*ir.Instr]bool{}
	var visit func(region []*ir.Instr)
	visit = func(region []*ir.Instr) {
		for _, in := range region {
			if fresh[in] = true; in.Op != ir.Loop || !hasEffect(in.Body) {
				visit(in.Body)
			}
			// After an if that all take or none, those who go on have not been in it.
			if isEffect(in) || (in.Op != ir.If || shapes.Splits(in)) && hasEffect(in.Body) {
				return
			}
		}
	}
	visit(f.Body)
	return fresh
}

func guard(r *ir.Rewriter, holds *ir.Value) { r.Emit(ir.Guard, nil, ir.Attrs{}, holds) }

// check tests a consecutive index at its ends only.
func (g *guarder) check(r *ir.Rewriter, in *ir.Instr) bool {
	c := in.Args[0]
	conditions := []*ir.Value{r.Get(c)}
	// A length is never negative, so nothing between two good ends has wrapped.
	if in.Fault().IsBounds() && (c.Op() == ir.LtU || c.Op() == ir.LeU) && g.Of(c).Varying && !g.Of(c.Arg(0)).Varying && !g.Of(c.Arg(1)).Varying {
		conditions = nil
		for end := range int64(2) {
			args := r.GetAll(c.Def.Args)
			for i, a := range c.Def.Args {
				if g.Of(a).Affine() {
					args[i] = r.Value(ir.Lane, a.Type, ir.Attrs{Imm: end}, args[i])
				}
			}
			conditions = append(conditions, r.Op(c.Op(), args...))
		}
	}
	for _, holds := range conditions {
		if g.fresh[in] && in.Fault() != ir.FaultRecorded {
			guard(r, holds)
		} else {
			r.Emit(ir.Check, nil, in.Attrs, append([]*ir.Value{holds}, r.GetAll(in.Args[1:])...)...)
		}
	}
	return true
}

// truncate expects int(x) to be small enough that an index made from it fits
// 32 bits. A float that does not fit gives an extreme here, which fails the guard.
func (g *guarder) truncate(r *ir.Rewriter, in *ir.Instr) {
	most := analysis.Magnitudes[2] - analysis.Magnitudes[1]
	if g.scaled[in.Result()] {
		most = analysis.Magnitudes[0] - 16
	}
	n := r.Convert(ir.FToS, ir.I32, r.Get(in.Args[0]))
	if isNatural(in.Args[0]) {
		guard(r, r.OpConst(ir.LtU, n, most))
	} else {
		guard(r, r.Op(ir.And, r.Op(ir.LtS, r.Const(ir.I32, -most), n), r.OpConst(ir.LtS, n, most)))
	}
	r.Set(in.Result(), r.Convert(ir.SExt, ir.I64, n))
}

// isNatural reports whether a float has been clamped from below at zero or more, and so is hardly ever negative.
func isNatural(v *ir.Value) bool {
	switch v.Op() {
	case ir.Select:
		c, bound, x := v.Arg(0), v.Arg(1), v.Arg(2)
		clamps := (c.Op() == ir.FLt || c.Op() == ir.FLe) && bound.IsConst && bound.Float() >= 0
		return clamps && (c.Arg(0) == x && c.Arg(1) == bound || c.Arg(1) == x && isNatural(x))
	case ir.FMin:
		return isNatural(v.Arg(0)) || isNatural(v.Arg(1))
	case ir.Floor, ir.Trunc:
		return isNatural(v.Arg(0))
	}
	return v.Op() == ir.FAbs
}

// mergeGuards makes one test of guards that have only arithmetic between them, and drops assumptions.
func mergeGuards(f *ir.Func) *ir.Func {
	shapes := analysis.FindUniformity(f)
	varies := func(in *ir.Instr) bool { return in.Op == ir.Guard && shapes.Of(in.Args[0]).Varying }
	return ir.Rewrite(f, func(r *ir.Rewriter, rest []*ir.Instr) int {
		if rest[0].Op == ir.Assume {
			return 1
		} else if !varies(rest[0]) {
			return 0
		}
		all, n := r.Bool(true), 0
		for ; n < len(rest) && (varies(rest[n]) || rest[n].Speculable() || rest[n].Op == ir.Assume); n++ {
			if r.Locate(rest[n]); rest[n].Op == ir.Guard {
				all = r.Op(ir.And, all, r.Get(rest[n].Args[0]))
			} else if rest[n].Op != ir.Assume {
				r.Copy(rest[n])
			}
		}
		guard(r, all)
		return n
	})
}
