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

type pairer struct {
	f     *analysis.Func
	words map[*ir.Instr]*word

	pairings map[pair]pairing
	due      map[*ir.Instr][]pair // by the later of their definitions
	packed   map[pair]*ir.Value
}

func newPairer(f *analysis.Func, words map[*ir.Instr]*word) *pairer {
	return &pairer{f, words, map[pair]pairing{}, map[*ir.Instr][]pair{}, map[pair]*ir.Value{}}
}

// adopt plans a pair and all that it comes from, and reports whether that saves work.
func (p *pairer) adopt(seed pair) bool {
	plan, found, saved := maps.Clone(p.pairings), []pair{}, 0
	var visit func(pair)
	visit = func(v pair) {
		if _, seen := plan[v]; seen {
			return
		}
		how := p.pairingOf(v)
		switch plan[v] = how; {
		case how.word != nil || how.op != ir.Invalid:
			saved, found = saved+1, append(found, v)
		case !p.f.Uniformity().Of(v[0]).Uniform() || !p.f.Uniformity().Of(v[1]).Uniform():
			saved -= 3
		}
		for _, operand := range how.operands {
			visit(operand)
		}
	}
	if visit(seed); saved <= 0 {
		return false
	}
	p.pairings = plan
	for _, v := range found {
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
	if low == nil || high == nil || low.Op != high.Op || !p.f.Uniformity().Of(v[0]).Varying || !p.f.Uniformity().Of(v[1]).Varying {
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
		if w := p.words[low]; w != nil && w == p.words[high] && w.byteOf(low)+2 == w.byteOf(high) &&
			low.Narrow == high.Narrow && low.Narrow != ir.S8 {
			return pairing{word: w}
		}
	case (op == ir.Block || op == ir.Loop) && low == high:
		return pairing{op: op, operands: operands(p.f.Sources()[v[0]], p.f.Sources()[v[1]])}
	case op == ir.Select && low.Args[0] == high.Args[0]:
		return pairing{op: op, operands: operands(low.Args[1:], high.Args[1:])}
	case op.Is(ir.IntBinary):
		if op = onHalves(low, p.f.Ranges()); op != ir.Invalid && op == onHalves(high, p.f.Ranges()) && (!takesConstant(op) || low.Args[1].Bits == high.Args[1].Bits) {
			return pairing{op: op, operands: operands(low.Args, high.Args)}
		}
	}
	return pairing{}
}

func takesConstant(op ir.Op) bool { return op.Is(ir.Shift | ir.Division) }

// get returns a pair's value. Both of its own have been copied.
func (p *pairer) get(r *ir.Rewriter, v pair) *ir.Value {
	if how := p.pairings[v]; how.word != nil || how.op != ir.Invalid {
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

// makeDue builds the pairs that an instruction, just copied, completes.
func (p *pairer) makeDue(r *ir.Rewriter, in *ir.Instr) {
	for _, v := range p.due[in] {
		switch how := p.pairings[v]; {
		case how.word != nil && how.word.byteOf(v[0].Def) == 1:
			p.packed[v] = r.Value(ir.Halves, ir.I32, ir.Attrs{Imm: int64(ir.ShrU)}, how.word.loaded, r.Const(ir.I32, 8))
		case how.word != nil && in.Narrow == ir.U8:
			p.packed[v] = r.OpConst(ir.And, how.word.loaded, 0x00ff00ff)
		case how.word != nil:
			p.packed[v] = how.word.loaded
		case how.op == ir.Select:
			p.packed[v] = r.Op(ir.Select, r.Get(in.Args[0]), p.get(r, how.operands[0]), p.get(r, how.operands[1]))
		case takesConstant(how.op):
			p.packed[v] = r.Value(ir.Halves, ir.I32, ir.Attrs{Imm: int64(how.op)}, p.get(r, how.operands[0]), r.Const(ir.I32, in.Args[1].Bits))
		default:
			p.packed[v] = r.Value(ir.Halves, ir.I32, ir.Attrs{Imm: int64(how.op)}, p.get(r, how.operands[0]), p.get(r, how.operands[1]))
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
