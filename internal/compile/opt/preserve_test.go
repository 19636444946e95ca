package opt

// Ranges, and the passes that lean on them, against an interpreter on random programs.

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throng/throng/internal/ir"
)

// A generator writes integer code with branches, loops and checks.
type generator struct {
	*ir.Builder
	rng   *rand.Rand
	edges []int64
}

func (g generator) operand(pool []*ir.Value) *ir.Value {
	switch g.rng.IntN(6) {
	case 0:
		return g.Int(g.edges[g.rng.IntN(len(g.edges))])
	case 1:
		return g.Int(g.rng.Int64N(12) - 3)
	}
	return pool[len(pool)-1-g.rng.IntN(min(len(pool), 5))]
}

func (g generator) condition(pool []*ir.Value) *ir.Value {
	x, y := g.operand(pool), g.operand(pool)
	switch g.rng.IntN(6) {
	case 0:
		return g.Op(ir.And+ir.Op(g.rng.IntN(2)), g.condition(pool), g.condition(pool))
	case 1:
		x, y = g.Convert(ir.Wrap, ir.I32, x), g.Convert(ir.Wrap, ir.I32, y)
	}
	return g.Op(ir.Eq+ir.Op(g.rng.IntN(int(ir.LeU-ir.Eq)+1)), x, y)
}

func (g generator) arithmetic(x, y *ir.Value) *ir.Value {
	op := ir.Add + ir.Op(g.rng.IntN(int(ir.Popcount-ir.Add)+1))
	if op >= ir.Clz {
		return g.Op(op, x)
	}
	if op >= ir.DivS && op <= ir.RemU {
		g.Check(g.OpConst(ir.Ne, y, 0), ir.FaultDivide)
	}
	return g.Op(op, x, y)
}

// values returns pool with n more.
func (g generator) values(pool []*ir.Value, n int) []*ir.Value {
	pool = slices.Clone(pool)
	for range n {
		x, y := g.operand(pool), g.operand(pool)
		switch g.rng.IntN(11) {
		case 0, 1:
			narrow := g.arithmetic(g.Convert(ir.Wrap, ir.I32, x), g.Convert(ir.Wrap, ir.I32, y))
			pool = append(pool, g.Convert(ir.SExt+ir.Op(g.rng.IntN(2)), ir.I64, narrow))
		case 5:
			g.Check(g.Op(ir.Or, g.condition(pool), g.condition(pool)), ir.FaultIndex)
			pool = append(pool, x)
		case 2:
			pool = append(pool, g.Op(ir.Select, g.condition(pool), x, y))
		case 3:
			pool = append(pool, g.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
				g.If(g.condition(pool), func() { g.Br(done, g.operand(g.values(pool, n/2))) })
				g.Br(done, g.operand(g.values(pool, n/2)))
			})...)
		case 4:
			pool = append(pool, g.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
				g.Loop([]*ir.Value{g.Int(0), x, y}, func(p []*ir.Value) []*ir.Value {
					inner := slices.Concat(pool, p)
					g.If(g.Op(ir.LeS, g.OpConst(ir.And, x, 7), p[0]), func() { g.Br(done, g.operand(inner)) })
					g.If(g.condition(inner), func() { g.Br(done, g.operand(inner)) })
					inner = g.values(inner, n/2)
					return []*ir.Value{g.OpConst(ir.Add, p[0], 1+g.rng.Int64N(3)), g.operand(inner), g.operand(inner)}
				})
			})...)
		default:
			pool = append(pool, g.arithmetic(x, y))
		}
	}
	return pool
}

// A machine interprets what a generator writes.
type machine map[*ir.Value]*ir.Value

func (m machine) get(values []*ir.Value) []*ir.Value {
	values = slices.Clone(values)
	for i, v := range values {
		if !v.IsConst {
			values[i] = m[v]
		}
	}
	return values
}

func (m machine) set(names, values []*ir.Value) {
	for i, v := range names {
		m[v] = values[i]
	}
}

// run returns the instruction that ended a region, and its operands.
func (m machine) run(region []*ir.Instr) (*ir.Instr, []*ir.Value) {
	for _, in := range region {
		switch args := m.get(in.Args); in.Op {
		case ir.Block:
			end, results := m.run(in.Body)
			if end.Target != in {
				return end, results
			}
			m.set(in.Results, results)
		case ir.Loop:
			for end := in; ; {
				m.set(in.Results, args)
				if end, args = m.run(in.Body); end.Target != in {
					return end, args
				}
			}
		case ir.If:
			if args[0].Is(1) {
				return m.run(in.Body)
			}
		case ir.Check:
			if args[0].Is(0) {
				return in, nil
			}
		default:
			if in.Op.IsTerminator() {
				return in, args
			}
			bits, ok := ir.Eval(in.Op, in.Result().Type, args)
			if !ok {
				return in, nil
			}
			m[in.Result()] = constant(in.Result().Type, bits)
		}
	}
	panic("a region has no terminator")
}

// outcome returns the operation that ended f, and then its results.
func outcome(f *ir.Func, params []*ir.Value) []int64 {
	m := machine{}
	m.set(f.Params, params)
	end, results := m.run(f.Body)
	words := []int64{int64(end.Op)}
	for _, r := range results {
		words = append(words, r.Bits)
	}
	return words
}

// randomProgram returns a function, facts about it, and arguments that keep to those.
func randomProgram(seed uint64) (f *ir.Func, facts Facts, calls [][]*ir.Value) {
	const params, results = 3, 8
	g := generator{ir.NewBuilder("f", nil, slices.Repeat([]ir.Type{ir.I64}, results)), rand.New(rand.NewPCG(seed, 0)), edges(ir.I64)}
	if seed%2 == 0 {
		g.edges = []int64{-4, -3, -2, -1, 0, 1, 2, 3, 4, 5} // so that comparisons often tie
	}
	calls = make([][]*ir.Value, 8)
	for range params {
		bounds, values := sample(g.rng, g.edges)
		facts.Params = append(facts.Params, bounds)
		for i := range calls {
			calls[i] = append(calls[i], constant(ir.I64, values[g.rng.IntN(len(values))]))
		}
		g.Param(ir.I64, "")
	}
	g.Return(g.values(g.Func.Params, results)[params:]...)
	return g.Finish(), facts, calls
}

func TestRangesHoldEveryValue(t *testing.T) {
	for seed := range uint64(2000) {
		f, facts, calls := randomProgram(seed)
		ranges := FindRanges(f, facts)
		for _, args := range calls {
			m := machine{}
			m.set(f.Params, args)
			m.run(f.Body)
			for v, got := range m {
				if !ranges.Of(v).Has(got.Bits) {
					t.Fatalf("seed %d: %s gave %d, which is not in %v\n%s", seed, v.Op(), got.Bits, ranges.Of(v), f)
				}
			}
		}
	}
}

func TestPassesKeepResults(t *testing.T) {
	for seed := range uint64(400) {
		f, facts, calls := randomProgram(seed)
		narrow := func(f *ir.Func) *ir.Func { return Narrow(f, facts, func(*ir.Value) bool { return true }) }
		for _, passes := range [][]Pass{{narrow}, {Tighten(facts)}, {Tighten(facts), Clean, Tighten(facts), Clean, narrow, Sweep}} {
			changed := Run(mustParse(t, f.String()), passes...)
			if err := ir.Verify(changed); err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, changed)
			}
			for _, args := range calls {
				if got, want := outcome(changed, args), outcome(f, args); !slices.Equal(got, want) {
					t.Fatalf("seed %d: got %v, want %v\n%s%s", seed, got, want, f, changed)
				}
			}
		}
	}
}

func TestProvedChecksHold(t *testing.T) {
	proofs := 0
	for seed := range uint64(600) {
		f, facts, calls := randomProgram(seed)
		prover := NewProver(f, facts)
		for _, args := range calls {
			proved := prover.Prove([]int64{args[0].Bits, args[1].Bits, args[2].Bits}, [3]int{1, 1, 1})
			m := machine{}
			m.set(f.Params, args)
			end, _ := m.run(f.Body)
			if i := slices.Index(prover.Checks, end); i >= 0 && proved[i] {
				t.Fatalf("seed %d: check %d was proved, and fails\n%s", seed, i, f)
			}
			if slices.Contains(proved, true) {
				proofs++
			}
		}
	}
	if proofs < 1000 {
		t.Errorf("only %d calls had a proof", proofs)
	}
}

// A counter that is tested at the end of its loop indexes a row of a matrix.
func TestProofIsExact(t *testing.T) {
	b := ir.NewBuilder("f", nil, nil)
	width, length := b.Param(ir.I64, "width"), b.Param(ir.I64, "length")
	row := b.Op(ir.Mul, b.Value(ir.ThreadID, ir.I64, ir.Attrs{}), width)
	b.Block(nil, func(done *ir.Instr) {
		b.Loop([]*ir.Value{b.Int(0)}, func(k []*ir.Value) []*ir.Value {
			b.Check(b.Op(ir.LtU, b.Op(ir.Add, row, k[0]), length), ir.FaultIndex)
			next := b.OpConst(ir.Add, k[0], 1)
			b.If(b.Op(ir.LeS, width, next), func() { b.Br(done) })
			return []*ir.Value{next}
		})
	})
	b.Return()
	f := b.Finish()
	prover := NewProver(f, NoFacts(f))
	for length, want := range map[int64]bool{700: true, 699: false} {
		if got := prover.Prove([]int64{100, length}, [3]int{7, 1, 1}); got[0] != want {
			t.Errorf("7 rows of 100 in %d elements: proved = %t", length, got[0])
		}
	}
}
