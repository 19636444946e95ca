package combine

// Dot products of bytes or 16-bit integers, as an unrolled loop has them. Two products of
// one sum whose factors are pairs are one instruction, which also adds them.

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// findDots notes that the later of two such products is to give their sum, and the earlier zero.
func (p *pairer) findDots() {
	const reach = 4 // products that are two bytes apart may have others between them
	uses, sumOf := analysis.CountUses(p.f.Func), map[*ir.Value]*ir.Value{}
	ir.EachRegion(p.f.Func, func(region []*ir.Instr) {
		clear(sumOf)
		for i := len(region) - 1; i >= 0; i-- {
			if in := region[i]; in.Op == ir.Add {
				if sumOf[in.Result()] == nil {
					sumOf[in.Result()] = in.Result()
				}
				for _, term := range in.Args {
					if !term.IsConst && uses.Get(term) == 1 {
						sumOf[term] = sumOf[in.Result()]
					}
				}
			}
		}
		open := map[*ir.Value][]*ir.Instr{}
		for _, in := range region {
			if in.Op != ir.Mul || sumOf[in.Result()] == nil || p.paired[sumOf[in.Result()]] || !p.isShortProduct(in) {
				continue
			}
			sum, paired := sumOf[in.Result()], false
			p.dotted[sum] = true
			for _, earlier := range open[sum][max(len(open[sum])-reach, 0):] {
				_, taken := p.dots[earlier]
				paired = paired || !taken && p.adoptDot(earlier, in)
			}
			if !paired {
				open[sum] = append(open[sum], in)
			}
		}
	})
}

// isShortProduct reports whether a product has factors of 16 bits, and two like it would not overflow 32.
func (p *pairer) isShortProduct(in *ir.Instr) bool {
	x, y := p.f.Ranges().Operands(in)
	fits := in.Result().Type == ir.I32 || x.Lo > signed16.Lo || y.Lo > signed16.Lo
	return fits && x.Union(y).In(signed16) && p.f.Uniformity().Of(in.Result()).Varying
}

func (p *pairer) adoptDot(first, second *ir.Instr) bool {
	for _, products := range [][2]*ir.Instr{{first, second}, {second, first}} {
		for side := range 2 {
			low, high := products[0].Args, products[1].Args
			if factors := []pair{pairOf(low[0], high[side]), pairOf(low[1], high[1-side])}; p.adopt(factors...) {
				p.dots[first], p.dots[second] = nil, factors
				return true
			}
		}
	}
	return false
}

// dot replaces such a product, and reports whether in is one.
func (p *pairer) dot(r *ir.Rewriter, in *ir.Instr) bool {
	factors, ok := p.dots[in]
	if factors != nil {
		r.Set(in.Result(), r.Resize(in.Result().Type, r.Op(ir.DotHalves, p.get(r, factors[0]), p.get(r, factors[1]))))
	} else if ok {
		r.Set(in.Result(), r.Const(in.Result().Type, 0))
	}
	return ok
}
