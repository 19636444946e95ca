package opt

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throng/throng/internal/ir"
)

// edges returns a type's awkward values, in order.
func edges(t ir.Type) []int64 {
	var all []int64
	for _, n := range []int64{0, 1, 2, 3, 7, 30, 31, 32, 62, 63, 64, 1 << 15, 46341, 1 << 30, 1<<31 - 2, 1<<31 - 1, 1 << 32, 1 << 62, math.MaxInt64 - 1, math.MaxInt64} {
		all = append(all, n, ^n)
	}
	slices.Sort(all)
	return slices.DeleteFunc(all, func(n int64) bool { return !Full(t).Has(n) })
}

// sample returns an interval between two edges, and some of its values.
func sample(rng *rand.Rand, edges []int64) (Interval, []int64) {
	lo := rng.IntN(len(edges))
	hi := lo + rng.IntN(rng.IntN(len(edges)-lo)+1)
	a := Interval{edges[lo], edges[hi]}
	anywhere := a.Lo + int64(rng.Uint64N(max(uint64(a.Hi-a.Lo), 1)))
	return a, []int64{a.Lo, a.Hi, edges[lo+rng.IntN(hi-lo+1)], anywhere, max(a.Lo, min(-1, a.Hi)), max(a.Lo, min(1, a.Hi))}
}

func constant(t ir.Type, bits int64) *ir.Value { return &ir.Value{Type: t, IsConst: true, Bits: bits} }

func TestIntervalsHoldEveryResult(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, typ := range []ir.Type{ir.Bool, ir.I32, ir.I64} {
		edges := edges(typ)
		for op := ir.Add; op <= ir.LeU; op++ {
			if op > ir.MaxU && op < ir.Eq || typ == ir.Bool && !slices.Contains([]ir.Op{ir.And, ir.Or, ir.Xor, ir.Eq, ir.Ne}, op) {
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
	edges := edges(ir.I64)
	for i, lo := range edges {
		for _, hi := range edges[i:] {
			a := Interval{lo, hi}
			if w := a.Widen(); !a.In(w) || w.Widen() != w || a.Fits32() != w.Fits32() {
				t.Errorf("%v widens to %v, and that to %v", a, w, w.Widen())
			}
		}
	}
}
