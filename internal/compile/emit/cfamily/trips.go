package cfamily

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// The way round MiscountsTrips. NVIDIA's compiler for cards before sm_100 takes
// it that a counter moves towards any bound that would end its loop. So in
//
//	for i := n; i > 0; i-- { if i > n+1 { break }; ... }
//
// it concludes that there is one trip, and compiles no more. The bounds check of
// a loop that counts down has just this form. Every comparison that may involve a
// counter is therefore hidden from it, unless it is what the compiler takes it for.

// A trend is the ways in which an integer may change from one trip to the next.
type trend uint8

const (
	rises trend = 1 << iota
	falls
	steady  trend = 0
	erratic       = rises | falls
)

func (t trend) reversed() trend { return t&rises<<1 | t&falls>>1 }

func trendOfStep(step analysis.Interval) (t trend) {
	if step.Hi > 0 {
		t |= rises
	}
	if step.Lo < 0 {
		t |= falls
	}
	return t
}

// misleadingTests returns the comparisons to hide.
func misleadingTests(f *ir.Func, ranges *analysis.Ranges) map[*ir.Instr]bool {
	hidden := map[*ir.Instr]bool{}
	within := map[*ir.Instr]*ir.Instr{} // for a plain test that ends an inner loop, the block that it leads to
	for _, loop := range slices.Backward(slices.Collect(ir.All(f.Body))) {
		if loop.Op != ir.Loop {
			continue
		}
		trends, inside := trendsIn(loop, ranges), map[*ir.Instr]bool{}
		exits := map[*ir.Value]*ir.Instr{} // by condition
		for in := range ir.All(loop.Body) {
			if inside[in] = true; in.Op == ir.If && in.Last().Op == ir.Br && !inside[in.Last().Target] {
				exits[in.Args[0]] = in.Last().Target
			}
		}
		for in := range ir.All(loop.Body) {
			if in.Op < ir.Eq || in.Op > ir.LeU || in.Args[0].Type == ir.Bool || inside[within[in]] {
				continue
			}
			switch gap, exit := trends[in.Args[1]]|trends[in.Args[0]].reversed(), exits[in.Result()]; {
			case gap == steady:
			case gap == rises && exit != nil:
				within[in] = exit
			default:
				hidden[in] = true
			}
		}
	}
	return hidden
}

// trendsIn leaves out what is steady, and what no compiler could take for a counter.
func trendsIn(loop *ir.Instr, ranges *analysis.Ranges) map[*ir.Value]trend {
	trends := map[*ir.Value]trend{}
	for i, p := range loop.Results {
		trends[p] = erratic
		if last := loop.Last(); last.Op == ir.Continue && last.Args[i].Op() == ir.Add {
			a, b := ranges.Operands(last.Args[i].Def)
			if next := last.Args[i]; next.Arg(0) == p {
				trends[p] = trendOfStep(b)
			} else if next.Arg(1) == p {
				trends[p] = trendOfStep(a)
			}
		}
	}
	for in := range ir.All(loop.Body) {
		var t trend
		first, _ := ranges.Operands(in)
		switch op := in.Op; {
		case op == ir.Add:
			t = trends[in.Args[0]] | trends[in.Args[1]]
		case op == ir.Sub:
			t = trends[in.Args[0]] | trends[in.Args[1]].reversed()
		case op == ir.SExt, op == ir.Wrap && first.Fits32(), op == ir.Mul && in.Args[1].IsConst && in.Args[1].Bits > 0 && ranges.NeverWraps(in):
			t = trends[in.Args[0]]
		case op == ir.Load && in.Root.Stable:
		case !in.Removable(), op == ir.Load, slices.ContainsFunc(in.Args, func(a *ir.Value) bool { return trends[a] != steady && !a.Type.IsFloat() }):
			t = erratic
		}
		for _, v := range in.Results {
			trends[v] = t
		}
	}
	return trends
}
