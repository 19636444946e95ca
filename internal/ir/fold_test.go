package ir

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var scalars = []Type{Bool, I32, I64, F32, F64}

// A form is an operation at certain types.
type form struct {
	op       Op
	result   Type
	operands []Type
}

// forms returns all the arithmetic that the verifier accepts.
func forms() []form {
	var all []form
	for op := range Ops(KernelForm) {
		for in := range op.Instances() {
			all = append(all, form{op, in.Result().Type, Types(in.Args)})
		}
	}
	return all
}

func choose[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

// randomExpressions returns a function that is not folded, and returns all that it computes.
func randomExpressions(rng *rand.Rand, forms []form, edges map[Type][]int64) *Func {
	f := &Func{}
	pool := map[Type][]*Value{}
	for _, t := range slices.Concat(scalars, scalars) {
		f.Params = append(f.Params, &Value{Type: t})
		pool[t] = append(pool[t], f.Params[len(f.Params)-1])
	}
	ret := &Instr{Op: Return}
	for range 24 {
		form := choose(rng, forms)
		in := &Instr{Op: form.op}
		for _, t := range form.operands {
			// Identities need chains and repeated operands, so prefer recent values.
			v := choose(rng, pool[t][max(len(pool[t])-3, 0):])
			if rng.IntN(4) == 0 {
				v = constOf(t, choose(rng, edges[t]))
			}
			in.Args = append(in.Args, v)
		}
		in.Results = []*Value{{Type: form.result, Def: in}}
		pool[form.result] = append(pool[form.result], in.Result())
		f.Body, ret.Args = append(f.Body, in), append(ret.Args, in.Result())
	}
	f.Body, f.Results = append(f.Body, ret), Types(ret.Args)
	return f
}

// interpret runs straight-line code. A result is nil if it is not fixed.
func interpret(f *Func, params []*Value) []*Value {
	known := map[*Value]*Value{}
	for i, p := range f.Params {
		known[p] = params[i]
	}
	var args []*Value
	for _, in := range f.Body {
		args = slices.Clone(in.Args)
		for i, a := range args {
			if !a.IsConst {
				args[i] = known[a]
			}
		}
		if in.Op == Return || slices.Contains(args, nil) {
			continue
		}
		last := args[len(args)-1]
		if (in.Op == Bitcast || in.Op == Copysign) && last.Type.IsFloat() && math.IsNaN(last.Float()) {
			continue // these would reveal a NaN's sign and payload
		}
		if bits, ok := Eval(in.Op, in.Result().Type, args); ok {
			known[in.Result()] = constOf(in.Result().Type, bits)
		} else if in.Op == FToU && last.Float() > -1 && last.Float() < 0 {
			known[in.Result()] = constOf(I64, 0)
		}
	}
	return args
}

func refold(f *Func) *Func { return Replace(f, func(*Rewriter, *Instr) bool { return false }) }

func TestFoldingKeepsValues(t *testing.T) {
	values := map[Type][]int64{}
	for _, typ := range scalars {
		values[typ] = edges(typ)
	}
	all := forms()
	// Each round has a few forms only, so that they meet each other.
	companions := [][]Op{{FExt, FRound}, {FExt, Select, FLt}, {Add, Sub}, {Select, Not, LtS, LeU}, {SExt, ZExt, Wrap, SToF, UToF, FRound}}
	for seed := range uint64(4000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		ops := append([]Op{choose(rng, all).op, choose(rng, all).op}, choose(rng, companions)...)
		f := randomExpressions(rng, slices.DeleteFunc(slices.Clone(all), func(f form) bool { return !slices.Contains(ops, f.op) }), values)
		folded := refold(f)
		if err := Verify(folded); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, folded)
		}
		for range 10 {
			var params []*Value
			for _, p := range f.Params {
				params = append(params, constOf(p.Type, choose(rng, values[p.Type])))
			}
			got := interpret(folded, params)
			for i, want := range interpret(f, params) {
				if want != nil && (got[i] == nil || !same(got[i], want)) {
					t.Fatalf("seed %d: for%s result %d is %+v, want%s\n%s%s", seed, show(params...), i, got[i], show(want), f, folded)
				}
			}
		}
	}
}

func TestFloat32MathLeavesFloat64(t *testing.T) {
	for name, build := range map[string]func(b *Builder, x, y *Value) *Value{
		"float32(Sqrt(x))":  func(b *Builder, x, _ *Value) *Value { return b.Convert(FRound, F32, b.Op(Sqrt, x)) },
		"float32(x/y)":      func(b *Builder, x, y *Value) *Value { return b.Convert(FRound, F32, b.Op(FDiv, x, y)) },
		"int32(Round(x))":   func(b *Builder, x, _ *Value) *Value { return b.Convert(FToS, I32, b.Op(Round, x)) },
		"Abs(x) < 0.1":      func(b *Builder, x, _ *Value) *Value { return b.Op(FLt, b.Op(FAbs, x), b.Float(F64, 0.1)) },
		"Max(x, 1) == y":    func(b *Builder, x, y *Value) *Value { return b.Op(FEq, b.Op(FMax, x, b.Float(F64, 1)), y) },
		"Floor(x) <= Trunc": func(b *Builder, x, y *Value) *Value { return b.Op(FLe, b.Op(Floor, x), b.Op(Trunc, y)) },
	} {
		b := NewBuilder(name, nil, nil)
		var needsFloat64 func(v *Value) bool
		needsFloat64 = func(v *Value) bool {
			return v.Type == F64 || v.Def != nil && slices.ContainsFunc(v.Def.Args, needsFloat64)
		}
		if needsFloat64(build(b, b.Convert(FExt, F64, b.Param(F32, "x")), b.Convert(FExt, F64, b.Param(F32, "y")))) {
			t.Errorf("float64 is left in\n%s", b.Finish())
		}
	}
}
