package analysis

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/irtest"
)

func sample(rng *rand.Rand, edges []int64) (Interval, []int64) {
	bounds, values := irtest.Sample(rng, edges)
	return Interval(bounds), values
}

func constant(t ir.Type, bits int64) *ir.Value { return &ir.Value{Type: t, IsConst: true, Bits: bits} }

func TestIntervalsHoldEveryResult(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, typ := range []ir.Type{ir.Bool, ir.I16, ir.I32, ir.I64} {
		edges := irtest.Edges(typ)
		for op := range ir.Ops(ir.KernelForm) {
			if !op.Is(ir.IntBinary|ir.IntCompare) || typ == ir.Bool && !slices.Contains([]ir.Op{ir.And, ir.Or, ir.Xor, ir.Eq, ir.Ne}, op) {
				continue
			}
			for range 3000 {
				a, xs := sample(rng, edges)
				b, ys := sample(rng, edges)
				result, r := ir.Bool, compare(op, a, b)
				if !op.IsCompare() {
					result, r = typ, arithmetic(op, typ, a, b)
				}
				if r.Lo > r.Hi || !r.In(Full(result)) {
					t.Fatalf("%s %s of %v and %v is %v, which is no interval of %s", typ, op, a, b, r, result)
				}
				for _, x := range xs {
					for _, y := range ys {
						if z, ok := ir.Eval(op, result, []*ir.Value{constant(typ, x), constant(typ, y)}); ok && !r.Has(z) {
							t.Fatalf("%s %s of %v and %v is %v, but of %d and %d is %d", typ, op, a, b, r, x, y, z)
						}
					}
				}
			}
		}
	}
}

func TestWiden(t *testing.T) {
	edges := irtest.Edges(ir.I64)
	for i, lo := range edges {
		for _, hi := range edges[i:] {
			a := Interval{lo, hi}
			if w := a.Widen(); !a.In(w) || w.Widen() != w || a.Fits32() != w.Fits32() {
				t.Errorf("%v widens to %v, and that to %v", a, w, w.Widen())
			}
		}
	}
}
