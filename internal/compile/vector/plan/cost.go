package plan

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/vector/combine"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

// Vectors do not always pay. They gather and scatter lane by lane, and wait for the
// slowest thread of a loop. These are rough costs of a thread, in cycles, with and without them.

// A costs gives those of the instructions that have no body, and of an if's branch.
type costs func(*ir.Instr) float64

// total takes every loop to be of middling length.
func (each costs) total(f *analysis.Func) (cycles float64) {
	for in, runs := range analysis.Weighted(versioning.PerGang(f.Func)) {
		cycles += runs * each(in)
	}
	return cycles
}

func vectorCost(f *analysis.Func, lanes int) float64 { return vectorCosts(f, lanes).total(f) }

func scalarCost(f *analysis.Func) float64 { return scalarCosts(f).total(f) }

// The costs of a gathered or scattered element, and of a byte that is moved in a piece.
const laneByLane, pieceByte = 1.5, 0.09

func vectorCosts(f *analysis.Func, lanes int) costs {
	const idling = 1.6
	shapes := f.Uniformity()
	gathers := newGathers(f)
	structs, pieces, uneven := combine.InStructs(f), combine.InPieces(f), map[*ir.Instr]bool{}
	for in := range ir.All(f.Body) {
		if in.Op == ir.Loop && shapes.Partial[in] && !uneven[in] {
			for inner := range ir.All(in.Body) {
				uneven[inner] = true
			}
		}
	}
	return func(in *ir.Instr) float64 {
		each := float64(shapes.Registers(in.Results)) / float64(lanes)
		switch op := in.Op; {
		case pieces[in] && !structs[in], op == ir.Load && in.Sym == ir.Piece:
			each = pieceByte * float64(in.AccessSize())
		case op.IsAccess() && !isWhole(in, shapes) && !structs[in]:
			each = gathers.cost(in, lanes)
		case op == ir.Store, op == ir.Guard, op == ir.Check, op == ir.If:
			each = 2 / float64(lanes)
		case op == ir.Reduce:
			each = 0.5 / float64(lanes)
		case op == ir.FMin, op == ir.FMax:
			each *= 4
		case op.HasBody():
			each = 0
		case op.Is(ir.BitCount):
			each *= 14
		case op == ir.Mul && in.Result().Type == ir.I64:
			each *= 4
		case isDivision(op):
			each *= 8
		}
		if uneven[in] {
			return each * idling
		}
		return each
	}
}

func isDivision(op ir.Op) bool {
	return op == ir.FDiv || op == ir.Sqrt || op.Is(ir.Division)
}

// isWhole reports whether an access takes about one instruction for a vector.
func isWhole(in *ir.Instr, shapes *analysis.Uniformity) bool {
	s, size := shapes.Of(in.Args[0]), in.AccessSize()
	switch {
	case in.Op.IsAtomic():
		return false
	case s.Varying:
		return !shapes.Masked[in] && shapes.IsPeriodic(in.Args[0])
	case in.Op == ir.Load:
		return max(s.Stride, -s.Stride) <= max(3*size, 12)
	}
	return max(s.Stride, -s.Stride) <= size
}

func scalarCosts(f *analysis.Func) costs {
	const mispredicted, locked = 8, 20
	shapes, sources, odds := f.Uniformity(), f.Sources(), findOdds(f)
	scaling, firstExits := map[*ir.Value]bool{}, map[*ir.Instr]*ir.Instr{}
	for in := range ir.All(f.Body) {
		if in.Op.IsAccess() {
			scaling[in.Args[0]] = true
		} else if in.Op == ir.If && shapes.Splits(in) && !endsLoop(in, sources) && firstExits[in.Last().Target] == nil {
			firstExits[in.Last().Target] = in
		}
	}
	return func(in *ir.Instr) float64 {
		each := 0.45
		switch op := in.Op; {
		case op == ir.Load && isChased(in.Args[0], sources):
			each = 4 * mispredicted
		case op.IsAtomic() && in.Root.Space == ir.Global && shapes.Of(in.Args[0]).Uniform():
			each = locked
		case op.IsAccess(), op == ir.Select, op.Is(ir.FloatCompare|ir.FloatArith) && !isDivision(op):
			each = 0.75
		case op == ir.If && shapes.Splits(in) && !endsLoop(in, sources):
			// A thread takes at most one of the ways out of a block.
			if target := in.Last().Target; target == nil || firstExits[target] == in {
				each = mispredicted
			}
		case isDivision(op):
			each = 4
		case op.HasBody(), op.IsTerminator(), op == ir.Check, op == ir.Assume, op == ir.ThreadID, op == ir.SExt, op == ir.ZExt, op == ir.Wrap, len(in.Results) == 1 && scaling[in.Result()]:
			each = 0
		}
		return each * odds.Get(in)
	}
}

// findOdds guesses how likely a lone thread is to reach each instruction. It takes one side of a branch, where a gang takes both.
// That is counted on only in uneven loops, which mostly parse. Elsewhere a branch is as often for a special case, which no thread takes.
func findOdds(f *analysis.Func) ir.Table[*ir.Instr, float64] {
	odds := ir.InstrTable[float64](f.Func)
	var visit func(region []*ir.Instr, loop *ir.Instr, chance float64)
	visit = func(region []*ir.Instr, loop *ir.Instr, chance float64) {
		for _, in := range region {
			switch odds.Set(in, chance); {
			case in.Op == ir.Loop:
				visit(in.Body, in, chance)
			case in.Op == ir.If && f.Uniformity().Splits(in) && in.Last().Op == ir.Br && f.Uniformity().Partial[loop] && f.Order().Encloses(loop, in.Last().Target):
				chance /= 2
				fallthrough
			default:
				visit(in.Body, loop, chance)
			}
		}
	}
	visit(f.Body, nil, 1)
	return odds
}

// endsLoop reports whether a branch compares a counter.
func endsLoop(branch *ir.Instr, sources map[*ir.Value][]*ir.Value) bool {
	c := branch.Args[0]
	return c.Op().IsCompare() && slices.ContainsFunc(c.Def.Args, func(v *ir.Value) bool {
		if v.Op() == ir.Add {
			v = v.Arg(0)
		}
		return v.Op() == ir.Loop && v.Type.IsInt() && !isChased(v, sources)
	})
}

// isChased reports whether a value depends on a loop's parameter that is more than a counter.
// Each load from such an address waits for the last, and only vectors have others to overlap it with.
func isChased(v *ir.Value, sources map[*ir.Value][]*ir.Value) bool {
	seen := map[*ir.Value]bool{}
	var visit func(v *ir.Value) bool
	visit = func(v *ir.Value) bool {
		if v.Def == nil || seen[v] {
			return false
		}
		if seen[v] = true; v.Op() == ir.Loop {
			_, counts := analysis.InductionOf(v)
			return !counts
		}
		return slices.ContainsFunc(v.Def.Args, visit) || slices.ContainsFunc(sources[v], visit)
	}
	return visit(v)
}
