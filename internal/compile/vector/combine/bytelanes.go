package combine

// Work that goes from bytes to bytes, and fits them all the way, takes a register for the threads of four vectors.

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

var unsigned8, signed8 = analysis.Interval{Hi: math.MaxUint8}, analysis.Stored(ir.I32, ir.S8)

// A byteRule makes a value's low byte from those of some others.
type byteRule struct {
	operands []*ir.Value
	build    func(b *ir.Builder, bytes []*ir.Value) *ir.Value
}

func applying(op ir.Op, operands ...*ir.Value) *byteRule {
	return &byteRule{operands, func(b *ir.Builder, bytes []*ir.Value) *ir.Value { return b.Op(op, bytes...) }}
}

// byteRuleOf returns nil if an instruction has none.
func byteRuleOf(f *analysis.Func, in *ir.Instr) *byteRule {
	x, y := in.Args[0], in.Args[len(in.Args)-1]
	// ofBytes reports whether an operation has made v of two that have no sign.
	ofBytes := func(v *ir.Value, op ir.Op) bool {
		if v.Op() != op {
			return false
		}
		a, b := f.Ranges().Operands(v.Def)
		return a.Union(b).In(unsigned8)
	}
	switch a, b := f.Ranges().Operands(in); {
	case y.Type != ir.I32 && y.Type != ir.Bool:
	case in.Op == ir.Select, in.Op == ir.Not, in.Op.Is(ir.LowBits) && in.Op != ir.Mul:
		return applying(in.Op, in.Args...)
	case (in.Op == ir.ShrS || in.Op == ir.ShrU) && y.Is(24) && x.Op() == ir.Shl && x.Arg(1).Is(24):
		return &byteRule{x.Def.Args[:1], func(_ *ir.Builder, bytes []*ir.Value) *ir.Value { return bytes[0] }}
	case y.Type == ir.Bool || !in.Op.Is(ir.IntCompare|ir.Extreme):
	case a.Union(b).In(signed8):
		return applying(in.Op, x, y)
	case a.Union(b).In(unsigned8):
		return applying(in.Op.WithoutSign(), x, y)
	case in.Op == ir.LtS && y.Is(0) && ofBytes(x, ir.Sub):
		return applying(ir.LtU, x.Def.Args...)
	case in.Op == ir.MinS && y.Is(math.MaxUint8) && ofBytes(x, ir.Add):
		return &byteRule{x.Def.Args, func(b *ir.Builder, v []*ir.Value) *ir.Value {
			return b.Op(ir.Add, v[0], b.Op(ir.MinU, b.OpConst(ir.Xor, v[0], -1), v[1]))
		}}
	case in.Op == ir.MaxS && y.Is(0) && ofBytes(x, ir.Sub):
		return &byteRule{x.Def.Args, func(b *ir.Builder, v []*ir.Value) *ir.Value { return b.Op(ir.Sub, b.Op(ir.MaxU, v[0], v[1]), v[1]) }}
	}
	return nil
}

// findByteRules returns those of all that goes into the stores which need nothing wider, and nil for those stores and their loads.
func findByteRules(f *analysis.Func) map[*ir.Instr]*byteRule {
	shapes, possible, needed := f.Uniformity(), map[*ir.Instr]*byteRule{}, map[*ir.Instr]*byteRule{}
	has := func(v *ir.Value) bool {
		_, ok := possible[v.Def]
		return ok || shapes.Of(v).Uniform()
	}
	var need func(v *ir.Value)
	need = func(v *ir.Value) {
		if _, seen := needed[v.Def]; !seen && !shapes.Of(v).Uniform() {
			if needed[v.Def] = possible[v.Def]; needed[v.Def] != nil {
				for _, a := range needed[v.Def].operands {
					need(a)
				}
			}
		}
	}
	for in := range ir.All(f.Body) {
		switch {
		case in.Op == ir.Load || in.Op == ir.Store:
			stride := shapes.Of(in.Args[0]).Stride
			if in.AccessSize() != 1 || in.Root.Space == ir.Private || shapes.Masked[in] || stride == 0 || max(stride, -stride) > maxNarrowStride {
				continue
			}
			if in.Op == ir.Load && in.AccessType() != ir.Bool {
				possible[in] = nil
			} else if in.Op == ir.Store && has(in.Args[1]) {
				needed[in] = nil
				need(in.Args[1])
			}
		case len(possible) > 0 && in.Op.Is(ir.Lanewise) && shapes.Of(in.Result()).Varying:
			if rule := byteRuleOf(f, in); rule != nil && !slices.ContainsFunc(rule.operands, func(v *ir.Value) bool { return !has(v) }) {
				possible[in] = rule
			}
		}
	}
	return needed
}

// byteLanes gives those values copies of type i8. The first stay if anything else uses them.
func byteLanes(f *analysis.Func) *ir.Func {
	rules, copies := findByteRules(f), map[*ir.Value]*ir.Value{}
	if len(rules) == 0 {
		return f.Func
	}
	return opt.Sweep(ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		get := func(v *ir.Value) *ir.Value {
			if copies[v] != nil {
				return copies[v]
			} else if v.Type == ir.Bool {
				return r.Get(v)
			}
			return r.Convert(ir.Wrap, ir.I8, r.Get(v))
		}
		switch rule, needed := rules[in]; {
		case !needed:
		case in.Op == ir.Store:
			r.Emit(ir.Store, nil, ir.Attrs{Root: in.Root}, r.Get(in.Args[0]), r.Resize(ir.I8, get(in.Args[1])))
			return true
		case in.Op == ir.Load:
			copies[in.Result()] = r.Value(ir.Load, ir.I8, ir.Attrs{Root: in.Root}, r.Get(in.Args[0]))
		default:
			var bytes []*ir.Value
			for _, v := range rule.operands {
				bytes = append(bytes, get(v))
			}
			copies[in.Result()] = rule.build(r.Builder, bytes)
		}
		return false
	}))
}
