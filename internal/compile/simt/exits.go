package simt

// The way round MiscountsTrips. NVIDIA's compiler for cards before sm_100 takes
// it that a counter moves towards any bound that would end its loop. So in
//
//	for i := n; i > 0; i-- { if i > n+1 { break }; ... }
//
// it concludes that there is one trip, and compiles no more. The bounds check of
// a loop that counts down has just this form. Every comparison that may involve a
// counter is therefore hidden from it, unless it is what the compiler takes it for.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A direction is the ways in which an integer may change from one iteration to the next.
type direction uint8

const (
	rises direction = 1 << iota
	falls
	invariant direction = 0
	unknown             = rises | falls
)

func (t direction) reversed() direction { return t&rises<<1 | t&falls>>1 }

func directionOf(step analysis.Interval) (t direction) {
	if step.Hi > 0 {
		t |= rises
	}
	if step.Lo < 0 {
		t |= falls
	}
	return t
}

func hideExitTests(f *analysis.Func) *ir.Func {
	misleading := misleadingTests(f)
	return ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		if !misleading[in] {
			return false
		}
		truth := r.Op(ir.Select, r.Op(in.Op, r.GetAll(in.Args)...), r.Const(ir.I32, 1), r.Const(ir.I32, 0))
		r.Set(in.Result(), r.OpConst(ir.Ne, r.Convert(ir.Opaque, ir.I32, truth), 0))
		return true
	})
}

// misleadingTests returns the comparisons to hide.
func misleadingTests(f *analysis.Func) map[*ir.Instr]bool {
	hidden := map[*ir.Instr]bool{}
	within := map[*ir.Instr]*ir.Instr{} // for a plain test that ends an inner loop, the block that it leads to
	for _, loop := range slices.Backward(slices.Collect(ir.All(f.Body))) {
		if loop.Op != ir.Loop {
			continue
		}
		directions, order := directionsIn(loop, f.Ranges()), f.Order()
		exits := map[*ir.Value]*ir.Instr{} // by condition
		for in := range ir.All(loop.Body) {
			if in.Op == ir.If && in.Last().Op == ir.Br && !order.Encloses(loop, in.Last().Target) {
				exits[in.Args[0]] = in.Last().Target
			}
		}
		for in := range ir.All(loop.Body) {
			if !in.Op.Is(ir.IntCompare) || in.Args[0].Type == ir.Bool || order.Encloses(loop, within[in]) {
				continue
			}
			switch gap, exit := directions[in.Args[1]]|directions[in.Args[0]].reversed(), exits[in.Result()]; {
			case gap == invariant:
			case gap == rises && exit != nil:
				within[in] = exit
			default:
				hidden[in] = true
			}
		}
	}
	return hidden
}

// directionsIn leaves out what is invariant, and what no compiler could take for a counter.
func directionsIn(loop *ir.Instr, ranges *analysis.Ranges) map[*ir.Value]direction {
	directions := map[*ir.Value]direction{}
	for _, p := range loop.Results {
		directions[p] = unknown
	}
	for counter := range analysis.Inductions(loop) {
		step, other := ranges.Operands(counter.Next.Def)
		if counter.Next.Arg(0) == counter.Value {
			step = other
		}
		directions[counter.Value] = directionOf(step)
	}
	for in := range ir.All(loop.Body) {
		var t direction
		first, _ := ranges.Operands(in)
		switch op := in.Op; {
		case op == ir.Add:
			t = directions[in.Args[0]] | directions[in.Args[1]]
		case op == ir.Sub:
			t = directions[in.Args[0]] | directions[in.Args[1]].reversed()
		case op == ir.SExt, op == ir.Wrap && first.Fits32(), op == ir.Mul && in.Args[1].IsConst && in.Args[1].Bits > 0 && ranges.NeverWraps(in):
			t = directions[in.Args[0]]
		case op == ir.Load && in.Root.Stable:
		case !in.Removable(), op == ir.Load, slices.ContainsFunc(in.Args, func(a *ir.Value) bool { return directions[a] != invariant && !a.Type.IsFloat() }):
			t = unknown
		}
		for _, v := range in.Results {
			directions[v] = t
		}
	}
	return directions
}
