package arm64

import (
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/compile/vector/legalise"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// selected returns the mnemonics of a function that stores what build makes, without its entry and exit.
func selected(build func(b *ir.Builder, p *ir.Value) *ir.Value) string {
	b, unit := ir.NewBuilder("f", nil, nil), target.Of(target.NEON)
	b.Func.Vector = true
	p := b.Param(ir.Ptr, "p")
	b.SetFields(p, 0, build(b, p))
	b.Return()
	code := mach.NewCode(true)
	var mnemonics []string
	for line := range strings.Lines(mach.Assemble(New(unit.ISA, code), code, []*ir.Func{legalise.Func(b.Finish(), unit)}).Listing) {
		if line[0] == '\t' && line[1] != '.' {
			mnemonics = append(mnemonics, strings.Fields(line)[0])
		}
	}
	return strings.Join(mnemonics[2:slices.Index(mnemonics, "ret")-2], " ")
}

func TestSelection(t *testing.T) {
	words := ir.I32.Times(4)
	for _, c := range []struct {
		name, want string
		build      func(b *ir.Builder, p *ir.Value) *ir.Value
	}{
		// A second load could give a racing program an index that was never checked.
		{"an index is loaded once", "ldrsw ldr add str", func(b *ir.Builder, p *ir.Value) *ir.Value {
			i := b.Convert(ir.SExt, ir.I64, b.Field(ir.I32, p, 0))
			return b.Op(ir.Add, i, b.Field(ir.I64, b.Index(p, i, 8), 0))
		}},
		{"a bit field", "ldr ubfx str", func(b *ir.Builder, p *ir.Value) *ir.Value {
			return b.OpConst(ir.And, b.OpConst(ir.ShrU, b.Field(ir.I32, p, 0), 5), 63)
		}},
		{"a logical immediate", "ldr eor str", func(b *ir.Builder, p *ir.Value) *ir.Value {
			return b.OpConst(ir.Xor, b.Field(ir.I64, p, 0), 0x00ff00ff00ff00ff)
		}},
		{"a product and a sum", "ldr ldr madd str", func(b *ir.Builder, p *ir.Value) *ir.Value {
			x, y := b.Field(ir.I64, p, 0), b.Field(ir.I64, p, 8)
			return b.Op(ir.Add, b.Op(ir.Mul, x, y), x)
		}},
		{"pairs of registers", "ldp mul mul stp", func(b *ir.Builder, p *ir.Value) *ir.Value {
			x := b.Field(words.Times(8), p, 0)
			return b.Op(ir.Mul, x, x)
		}},
		{"bytes are widened a register at a time", "ldr uxtl uxtl uxtl2 stp", func(b *ir.Builder, p *ir.Value) *ir.Value {
			return b.Load(words.Times(8), ir.U8, p)
		}},
		{"a product with a scalar", "ldr ldr fmul str", func(b *ir.Builder, p *ir.Value) *ir.Value {
			return b.Op(ir.FMul, b.Field(words.Float(), p, 0), b.Splat(b.Field(ir.F32, p, 20), 4))
		}},
		{"any lane", "ldr cmlt umaxp fmov cmp cset str", func(b *ir.Builder, p *ir.Value) *ir.Value {
			return b.Resize(ir.I32, b.Any(b.OpConst(ir.LtS, b.Field(words, p, 0), 0)))
		}},
		{"a shuffle needs no table", "ldp trn2 str", func(b *ir.Builder, p *ir.Value) *ir.Value {
			return b.Permute(b.Field(words, p, 0), b.Field(words, p, 16), func(j int) int { return []int{5, 1, 7, 3}[j] })
		}},
	} {
		if got := selected(c.build); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
