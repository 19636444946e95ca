package combine

// Weighted sums of a pixel's channels, or of a stereo sample's. One instruction multiplies both halves of a word and adds the products.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// A field is some of a word's bits: a byte without sign, or a half with one.
type field struct {
	word       *ir.Value
	from, bits int64
}

// fieldOf recognises what word.load makes.
func fieldOf(v *ir.Value) (f field, ok bool) {
	by := func(v *ir.Value, op ir.Op, counts ...int64) bool {
		return v.Op() == op && v.Arg(1).IsConst && slices.Contains(counts, v.Arg(1).Bits)
	}
	switch {
	case by(v, ir.And, 0xff) && by(v.Arg(0), ir.ShrU, 8, 16):
		f = field{v.Arg(0).Arg(0), v.Arg(0).Arg(1).Bits, 8}
	case by(v, ir.And, 0xff):
		f = field{v.Arg(0), 0, 8}
	case by(v, ir.ShrU, 24):
		f = field{v.Arg(0), 24, 8}
	case by(v, ir.ShrS, 16) && by(v.Arg(0), ir.Shl, 16):
		f = field{v.Arg(0).Arg(0), 0, 16}
	case by(v, ir.ShrS, 16):
		f = field{v.Arg(0), 16, 16}
	}
	return f, f.word != nil && f.word.Op() == ir.Load && f.word.Def.Narrow == ir.Whole
}

// halves returns the word that has the field in one half, and the one 16 bits from it in the other.
func (f field) halves(r *ir.Rewriter) *ir.Value {
	switch w := r.Get(f.word); {
	case f.bits == 16:
		return w
	case f.from%16 == 0:
		return r.OpConst(ir.And, w, 0x00ff00ff)
	default:
		return shiftHalves(r, ir.ShrU, w, 8)
	}
}

// weights are those of the two halves, by the field in the low one.
type weights struct {
	low   field
	pair  int64
	count int
}

// weigh takes a sum apart into fields and the rest, and reports whether two fields share a word's halves.
func weigh(sum *ir.Value) (fields []weights, rest analysis.Affine, shared bool) {
	form := analysis.AffineOf(sum)
	rest.Constant = form.Constant
	for _, t := range form.Terms {
		f, ok := fieldOf(t.Value)
		low, shift := field{f.word, f.from % 16, f.bits}, f.from&16
		i := slices.IndexFunc(fields, func(w weights) bool { return w.low == low })
		if !ok || !signed16.Has(t.Scale) || i >= 0 && fields[i].pair>>shift&0xffff != 0 {
			rest.Terms = append(rest.Terms, t)
			continue
		} else if i < 0 {
			i, fields = len(fields), append(fields, weights{low: low})
		}
		fields[i].pair |= t.Scale & 0xffff << shift
		fields[i].count++
		shared = shared || fields[i].count == 2
	}
	return fields, rest, shared
}

// sumFields rewrites the sums that have both halves of a word. Those that were only parts of others are then unused.
func sumFields(f *analysis.Func) *ir.Func {
	seen := false // a field, without which no sum is worth taking apart
	picks := func(in *ir.Instr) bool {
		if in.Op.Is(ir.Lanewise) && !seen {
			_, seen = fieldOf(in.Result())
		}
		if !seen || in.Op != ir.Add && in.Op != ir.Sub || in.Result().Type != ir.I32 || !f.Uniformity().Of(in.Result()).Varying {
			return false
		}
		_, _, shared := weigh(in.Result())
		return shared
	}
	return opt.Sweep(ir.ReplaceSome(f.Func, picks, func(r *ir.Rewriter, in *ir.Instr) bool {
		fields, rest, _ := weigh(in.Result())
		sum := r.Const(ir.I32, 0)
		for _, w := range fields {
			sum = r.Op(ir.Add, sum, r.Op(ir.DotHalves, w.low.halves(r), r.Const(ir.I32, w.pair)))
		}
		for _, t := range rest.Terms {
			if t.Scale == -1 {
				sum = r.Op(ir.Sub, sum, r.Get(t.Value))
			} else {
				sum = r.Op(ir.Add, sum, r.OpConst(ir.Mul, r.Get(t.Value), t.Scale))
			}
		}
		r.Set(in.Result(), r.OpConst(ir.Add, sum, rest.Constant))
		return true
	}))
}
