package loops

// Where each row of threads walks the same memory, as in a matrix product or a table of distances, a gang
// copies its part once and then runs down many rows. This is the packing of panels in a BLAS (Goto and
// van de Geijn, 2008): the copy needs no transposing, is aligned, and fills the cache's sets evenly.

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// maxPanel is the bytes of a thread's copies that leave a gang's in the second cache.
const maxPanel = 8 << 10

func packPanels(f *analysis.Func) *ir.Func {
	if f.Facts.Grouped() || f.Facts.Size[1] == 1 || !analysis.UsesAxis(f.Func, 1) {
		return f.Func
	}
	packed, roots, room := map[*ir.Instr]*cachedLoop{}, f.Roots, int64(maxPanel)
	var visit func(region []*ir.Instr)
	visit = func(region []*ir.Instr) {
		for _, in := range region {
			if in.Op != ir.Loop {
				visit(in.Body)
			} else if c := cacheable(f, in, isPanel); c != nil && c.size() <= room {
				packed[in], room, roots = c, room-c.size(), c.addCopies(roots)
			}
		}
	}
	if visit(f.Body); len(packed) == 0 {
		return f.Func
	}
	for _, root := range roots[len(f.Roots):] {
		root.Agreed = true
	}
	g := ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		if c := packed[in]; c != nil {
			r.When(r.Op(ir.Not, r.Value(ir.Revisits, ir.Bool, ir.Attrs{})), func() { c.fill(r) })
			c.read(r)
		}
		return packed[in] != nil
	})
	g.Roots = roots
	return opt.Sweep(g)
}

// isPanel reports whether all the threads make a load, alike in every row, and it is slow where it is.
func isPanel(c *cachedLoop, load *ir.Instr) bool {
	const farApart, many = 256, 32
	shapes, offset := c.f.Uniformity(), load.Args[0]
	step, _ := c.Step(offset)
	// Narrow elements would take whole lanes in the copy.
	if shapes.Masked[load] || shapes.Of(offset).Uniform() || step == 0 || load.AccessSize() < 4 {
		return false
	}
	return (isGather(c.f, load) || max(step, -step) >= farApart && c.trips >= many) && c.startsAlike(offset, func(v *ir.Value) bool {
		return v.Def == nil || v.Op() == ir.GridSize || (v.Op() == ir.ThreadID || v.Op() == ir.SpanStart) && v.Def.Imm != 1
	})
}
