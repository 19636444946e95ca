package combine

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// A gather costs a load and an insertion for each lane, whatever its width. So
// two 32-bit neighbours, such as the fields of a struct or the ends of an
// interpolation, are gathered as one 64-bit value.

// Neighbours are two loads, in program order. One load replaces them, in the place of at.
type neighbours struct {
	first, second, at *ir.Instr
	distance          int64 // from the first's address to the second's
}

func mergeGathers(f *analysis.Func) *ir.Func {
	shapes, merged := f.Uniformity(), map[*ir.Instr]*neighbours{}
	isGather := func(in *ir.Instr) bool {
		if in.Op != ir.Load || !in.Root.Stable || in.Narrow.Size(in.Result().Type) != 4 || in.Sym == ir.Piece || merged[in] != nil {
			return false
		}
		s := shapes.Of(in.Args[0])
		return s.Varying || max(s.Stride, -s.Stride) > 12
	}
	ir.EachRegion(f.Func, func(region []*ir.Instr) {
		for i, in := range region {
			if !isGather(in) {
				continue
			}
			if c := neighboursFrom(region[i:], isGather); c != nil {
				merged[c.first], merged[c.second] = c, c
			}
		}
	})
	if len(merged) == 0 {
		return f.Func
	}
	return opt.Sweep(ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		c := merged[in]
		if c != nil && in == c.at {
			both := r.Value(ir.Load, ir.I64, ir.Attrs{Root: in.Root}, r.OpConst(ir.Add, r.Get(c.first.Args[0]), min(c.distance, 0)))
			halves := []*ir.Value{both, r.OpConst(ir.ShrU, both, 32)}
			if c.distance < 0 {
				slices.Reverse(halves)
			}
			for k, load := range []*ir.Instr{c.first, c.second} {
				v := r.Convert(ir.Wrap, ir.I32, halves[k])
				if t := load.Result().Type; t.IsFloat() {
					v = r.Convert(ir.Bitcast, t, v)
				}
				r.Set(load.Result(), v)
			}
		}
		return c != nil
	}))
}

// neighboursFrom finds the neighbour of the load that starts a region. The second may
// move up if nothing guards it, and the first may move down if nothing uses it.
func neighboursFrom(region []*ir.Instr, isGather func(*ir.Instr) bool) *neighbours {
	const maxDistance = 60
	first, start := region[0], analysis.AffineOf(region[0].Args[0])
	guarded, used := false, false
	for _, in := range region[1:min(len(region), maxDistance)] {
		used = used || slices.Contains(in.Args, first.Result())
		if guarded = guarded || !in.Removable() && in.Op != ir.Assume; in.Op.HasBody() || used && guarded {
			return nil
		}
		if !isGather(in) || in.Root != first.Root {
			continue
		}
		if distance, near := start.DistanceTo(analysis.AffineOf(in.Args[0])); near && (distance == 4 || distance == -4) {
			c := &neighbours{first, in, first, distance}
			if guarded {
				c.at = in
			}
			return c
		}
	}
	return nil
}
