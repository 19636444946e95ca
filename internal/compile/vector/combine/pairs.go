package combine

import (
	"maps"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A pixel's channels mostly go through the same arithmetic, of which only the
// low 16 bits matter. So two of them can share a lane, one in each half. This is
// superword-level parallelism (Larsen and Amarasinghe, 2000) inside a lane,
// seeded by the stores of a word.

// A pair is two values whose low 16 bits are to be the low and high half of one.
type pair [2]*ir.Value

// bare skips what leaves the low 16 bits of a value as they are.
func bare(v *ir.Value) *ir.Value {
	for op := v.Op(); op == ir.SExt || op == ir.ZExt || op == ir.Wrap || op == ir.And && v.Arg(1).IsConst && v.Arg(1).Bits&0xffff == 0xffff; op = v.Op() {
		v = v.Arg(0)
	}
	return v
}

func pairOf(low, high *ir.Value) pair { return pair{bare(low), bare(high)} }

// A pairing is how a pair is made: from a word, from other pairs, or else from its two values.
type pairing struct {
	word     *word
	op       ir.Op // on halves, or Select, Block or Loop
	operands []pair
}

func (how pairing) isMade() bool { return how.word != nil || how.op != ir.Invalid }

type pairer struct {
	f     *analysis.Func
	words map[*ir.Instr]*word

	pairings map[pair]pairing
	due      map[*ir.Instr][]pair // by the later of their definitions
	packed   map[pair]*ir.Value
	dots     map[*ir.Instr][]pair // see findDots
	// Dots change what a sum's parts are, so it is either made as a pair or has those.
	paired, dotted map[*ir.Value]bool
}

func newPairer(f *analysis.Func, words map[*ir.Instr]*word) *pairer {
	return &pairer{f, words, map[pair]pairing{}, map[*ir.Instr][]pair{}, map[pair]*ir.Value{}, map[*ir.Instr][]pair{}, map[*ir.Value]bool{}, map[*ir.Value]bool{}}
}

// isCopied reports whether a pair is two of a word's channels as they are. Those are left to joinBitfields.
func (p *pairer) isCopied(v pair) bool { return p.pairingOf(v).word != nil }

// adopt plans some pairs and all that they come from, and reports whether that saves work.
func (p *pairer) adopt(seeds ...pair) bool {
	const most = 1000
	plan, found, saved := map[pair]pairing{}, []pair{}, 0
	var visit func(pair)
	visit = func(v pair) {
		if _, seen := plan[v]; seen || len(plan) == most {
			return
		} else if how, adopted := p.pairings[v]; adopted {
			if how.isMade() && slices.Contains(seeds, v) {
				saved++
			}
			return
		}
		how := p.pairingOf(v)
		switch plan[v] = how; {
		case how.isMade():
			saved, found = saved+1, append(found, v)
		case !p.f.Uniformity().Of(v[0]).Uniform() || !p.f.Uniformity().Of(v[1]).Uniform():
			saved -= 3
		}
		for _, operand := range how.operands {
			visit(operand)
		}
	}
	for _, seed := range seeds {
		visit(seed)
	}
	if saved <= 0 || len(plan) == most {
		return false
	}
	maps.Copy(p.pairings, plan)
	for _, v := range found {
		p.paired[v[0]], p.paired[v[1]] = true, true
		later := v[0].Def
		if p.f.Order().Before(later, v[1].Def) {
			later = v[1].Def
		}
		p.due[later] = append(p.due[later], v)
	}
	return true
}

func (p *pairer) pairingOf(v pair) pairing {
	low, high := v[0].Def, v[1].Def
	if low == nil || high == nil || low.Op != high.Op || low.Op != ir.Load && (!p.f.Uniformity().Of(v[0]).Varying || !p.f.Uniformity().Of(v[1]).Varying) {
		return pairing{}
	}
	operands := func(x, y []*ir.Value) (list []pair) {
		for i := range x {
			list = append(list, pairOf(x[i], y[i]))
		}
		return list
	}
	switch op := low.Op; {
	case op == ir.Load:
		if w := p.words[low]; w != nil && w == p.words[high] && w.byteOf(low)+2 == w.byteOf(high) && low.Narrow == high.Narrow {
			return pairing{word: w}
		}
	case (op == ir.Block || op == ir.Loop) && low == high:
		return pairing{op: op, operands: operands(p.f.Sources()[v[0]], p.f.Sources()[v[1]])}
	case op == ir.Select && low.Args[0] == high.Args[0]:
		return pairing{op: op, operands: operands(low.Args[1:], high.Args[1:])}
	case op.Is(ir.IntBinary) && !p.dotted[v[0]] && !p.dotted[v[1]]:
		if op = onHalves(low, p.f.Ranges()); op != ir.Invalid && op == onHalves(high, p.f.Ranges()) && (!takesConstant(op) || low.Args[1].Bits == high.Args[1].Bits) {
			return pairing{op: op, operands: operands(low.Args, high.Args)}
		}
	}
	return pairing{}
}

func takesConstant(op ir.Op) bool { return op.Is(ir.Shift | ir.Division) }

// get returns a pair's value. Both of its own have been copied.
func (p *pairer) get(r *ir.Rewriter, v pair) *ir.Value {
	if p.pairings[v].isMade() {
		return p.packed[v]
	}
	word := func(v *ir.Value) *ir.Value {
		if v.Type == ir.I64 {
			return r.Convert(ir.Wrap, ir.I32, r.Get(v))
		}
		return r.Get(v)
	}
	return r.Op(ir.Or, r.OpConst(ir.And, word(v[0]), 0xffff), r.OpConst(ir.Shl, word(v[1]), 16))
}

func halves(b *ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
	return b.Value(ir.Halves, ir.I32, ir.Attrs{Imm: int64(op)}, x, y)
}

func shiftHalves(r *ir.Rewriter, op ir.Op, word *ir.Value, by int64) *ir.Value {
	if by == 0 {
		return word
	}
	return halves(r.Builder, op, word, r.Const(ir.I32, by))
}

// makeDue builds the pairs that an instruction, just copied, completes.
func (p *pairer) makeDue(r *ir.Rewriter, in *ir.Instr) {
	for _, v := range p.due[in] {
		switch how := p.pairings[v]; {
		case how.word != nil && in.Narrow == ir.S8:
			p.packed[v] = shiftHalves(r, ir.ShrS, shiftHalves(r, ir.Shl, how.word.loaded, 8-8*how.word.byteOf(v[0].Def)), 8)
		case how.word != nil && how.word.byteOf(v[0].Def) == 1:
			p.packed[v] = shiftHalves(r, ir.ShrU, how.word.loaded, 8)
		case how.word != nil && in.Narrow == ir.U8:
			p.packed[v] = r.OpConst(ir.And, how.word.loaded, 0x00ff00ff)
		case how.word != nil:
			p.packed[v] = how.word.loaded
		case how.op == ir.Select:
			p.packed[v] = r.Op(ir.Select, r.Get(in.Args[0]), p.get(r, how.operands[0]), p.get(r, how.operands[1]))
		case takesConstant(how.op):
			p.packed[v] = halves(r.Builder, how.op, p.get(r, how.operands[0]), r.Const(ir.I32, in.Args[1].Bits))
		default:
			p.packed[v] = halves(r.Builder, how.op, p.get(r, how.operands[0]), p.get(r, how.operands[1]))
		}
	}
}

// extended returns the copies of what flows into a block or loop, followed by its pairs.
func (p *pairer) extended(r *ir.Rewriter, into *ir.Instr, values []*ir.Value) []*ir.Value {
	all := r.GetAll(values)
	for _, v := range p.due[into] {
		all = append(all, p.get(r, pairOf(values[slices.Index(into.Results, v[0])], values[slices.Index(into.Results, v[1])])))
	}
	return all
}

// carry copies control flow that pairs pass through, and reports whether in is such.
func (p *pairer) carry(r *ir.Rewriter, in *ir.Instr) bool {
	define := func(values []*ir.Value) {
		for i, v := range p.due[in] {
			p.packed[v] = values[i]
		}
	}
	switch {
	case in.Op == ir.Br && p.due[in.Target] != nil:
		r.Jump(in.Target, p.extended(r, in.Target, in.Args))
	case in.Op == ir.Block && p.due[in] != nil:
		define(r.CopyBlock(in, slices.Repeat([]ir.Type{ir.I32}, len(p.due[in]))))
	case in.Op == ir.Loop && p.due[in] != nil:
		r.Loop(p.extended(r, in, in.Args), func(params []*ir.Value) []*ir.Value {
			r.SetAll(in.Results, params)
			define(params[len(in.Results):])
			if r.Iteration(in); r.Dead() {
				return params
			}
			return p.extended(r, in, in.Last().Args)
		})
	default:
		return false
	}
	return true
}
