package loops

// A search that keeps only the index, "if a[k] > a[best] { best = k }", loads the best element again
// in each iteration, and so waits for the last. The loop can carry the element along with its index.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// A reload is a load by a parameter that stays, or else becomes another index if a condition has some truth.
type reload struct {
	load, twin *ir.Instr // the twin is by that other index
	cond       test
	prefix     []*ir.Instr // of the loop, up to the load; it has no effect
	checks     []*ir.Instr // of the parameter, which have twins too
}

func carryBest(f *analysis.Func) *ir.Func {
	found := map[*ir.Instr]*reload{}
	for in := range ir.All(f.Body) {
		if in.Op != ir.Loop || in.Last().Op != ir.Continue || len(in.Body) > maxBody {
			continue
		}
		for i, p := range in.Results {
			if cond, other := update(in.Last().Args[i], p); other != nil && p.Type == ir.I64 && found[in] == nil {
				found[in] = (twins{f, in, p, other}).findReload(cond)
			}
		}
	}
	var open *reload
	var element *ir.Value
	picks := func(in *ir.Instr) bool {
		return found[in] != nil || open != nil && (in == open.load || slices.Contains(open.checks, in))
	}
	return opt.Sweep(ir.ReplaceSome(f.Func, picks, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch {
		case in.Op == ir.Load:
			r.Set(in.Result(), element)
		case in.Op == ir.Loop && open != nil:
			return false
		case in.Op == ir.Loop:
			// The prefix runs once for nothing, so that the first element is loaded only where the loop would have.
			r.SetAll(in.Results, r.GetAll(in.Args))
			r.Region(found[in].prefix)
			r.Locate(in)
			open = found[in]
			r.Loop(append(r.GetAll(in.Args), r.Get(open.load.Result())), func(params []*ir.Value) []*ir.Value {
				r.SetAll(in.Results, params)
				element = params[len(in.Results)]
				next, sides := r.Iteration(in), []*ir.Value{r.Get(open.twin.Result()), element}
				if !open.cond.truth {
					slices.Reverse(sides)
				}
				return append(next, r.Op(ir.Select, r.Get(open.cond.cond), sides[0], sides[1]))
			})
			open = nil
		}
		return true
	}))
}

// Twins are alike but for having a loop's parameter, or what that may become.
type twins struct {
	f            *analysis.Func
	loop         *ir.Instr
	param, other *ir.Value
}

func (t twins) findReload(cond test) *reload {
	var checks []*ir.Instr
	for i, in := range t.loop.Body {
		switch twin := t.twinOf(in); {
		case twin != nil && in.Op == ir.Load:
			return &reload{in, twin, cond, t.loop.Body[:i+1], checks}
		case twin != nil:
			checks = append(checks, in)
		case !in.Removable() && in.Op != ir.Check && (in.Op != ir.If || len(in.Body) > 1):
			return nil
		}
	}
	return nil
}

// twinOf returns that of a load or a bounds check, if every iteration that goes on has it.
func (t twins) twinOf(in *ir.Instr) *ir.Instr {
	if (in.Op != ir.Load || !in.Root.Stable) && (in.Op != ir.Check || in.Args[0].Op() != ir.LtU || !t.isFixed(in.Args[0].Arg(1))) {
		return nil
	}
	for _, twin := range t.loop.Body {
		switch x, y := in.Args[0], twin.Args; {
		case twin.Op != in.Op:
		case in.Op == ir.Load && twin.Attrs == in.Attrs && twin.AccessType() == in.AccessType() && t.are(x, y[0]),
			in.Op == ir.Check && y[0].Op() == ir.LtU && y[0].Arg(1) == x.Arg(1) && t.are(x.Arg(0), y[0].Arg(0)):
			return twin
		}
	}
	return nil
}

func (t twins) isFixed(v *ir.Value) bool { return t.f.Invariant(t.loop, v) }

func (t twins) are(x, y *ir.Value) bool {
	form, scale := analysis.AffineOf(x), int64(0)
	for _, term := range form.Terms {
		if term.Value == t.param {
			scale = term.Scale
		} else if !t.isFixed(term.Value) {
			return false
		}
	}
	if scale == 0 {
		return false
	}
	rest := form.Plus(t.param, -scale).Plus(t.other, scale).Plus(y, -1)
	return len(rest.Terms) == 0 && rest.Constant == 0
}
