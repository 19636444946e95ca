package analysis

import (
	"math/rand/v2"
	"testing"

	"github.com/throng/throng/internal/ir"
)

// randomIndex builds an expression of x and a parameter, with constants that are near the places where integers wrap.
func randomIndex(b *ir.Builder, rng *rand.Rand, leaves []*ir.Value, depth int) *ir.Value {
	if depth == 0 {
		return leaves[rng.IntN(4)/3]
	}
	x := randomIndex(b, rng, leaves, depth-1)
	op := []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Shl, ir.ShrS, ir.ShrU}[rng.IntN(9)]
	c := []int64{1, 2, 3, 4, 7, 8, 31, 32, 255, -1, -8, -37, 1<<31 - 40, 1<<63 - 40}[rng.IntN(14)]
	switch kind := rng.IntN(6); {
	case kind == 0 && x.Type == ir.I64:
		return b.Convert(ir.Wrap, ir.I32, x)
	case kind == 0:
		return b.Convert([]ir.Op{ir.SExt, ir.ZExt}[rng.IntN(2)], ir.I64, x)
	case kind == 1:
		return b.Op(op, x, b.Resize(x.Type, randomIndex(b, rng, leaves, rng.IntN(depth))))
	}
	return b.OpConst(op, x, c)
}

func evaluateIndex(v *ir.Value, x, param int64) int64 {
	switch {
	case v.IsConst:
		return v.Bits
	case v.Def == nil:
		return param
	case v.Op() == ir.ThreadID:
		return x
	}
	last := v.Arg(len(v.Def.Args) - 1)
	return v.Op().Apply(last.Type, v.Type, evaluateIndex(v.Arg(0), x, param), evaluateIndex(last, x, param), 0)
}

func TestPatternsHoldForEveryGang(t *testing.T) {
	const size, width = 128, 16
	rng, found := rand.New(rand.NewPCG(1, 2)), 0
	for range 20000 {
		b := ir.NewBuilder("f", nil, []ir.Type{ir.I64})
		leaves := []*ir.Value{b.Value(ir.ThreadID, ir.I64, ir.Attrs{}), b.Param(ir.I64, "")}
		v := randomIndex(b, rng, leaves, 1+rng.IntN(5))
		b.Return(b.Resize(ir.I64, v))
		f, align := b.Finish(), 1<<rng.IntN(5)
		facts := NoFacts(f)
		facts.Size[0] = size
		a := Of(f, facts)
		p := NewPatterns(a, width, align).Of(v)
		if p == nil {
			continue
		} else if a.Uniformity().Of(v).Varying {
			found++
		}
		param := rng.Int64() >> rng.IntN(64)
		for first := int64(0); first+width <= size; first += int64(align) {
			base := evaluateIndex(v, first, param) - p.Offsets[0]
			for j, offset := range p.Offsets {
				if got, want := v.Type.Normalise(base+offset), evaluateIndex(v, first+int64(j), param); got != want || p.IsConstant() && base != 0 {
					t.Fatalf("aligned to %d, from %d: lane %d is %d, want %d, with the base %d\n%s", align, first, j, got, want, base, f)
				}
			}
		}
	}
	if found < 2000 {
		t.Errorf("only %d varying values have a pattern", found)
	}
}
