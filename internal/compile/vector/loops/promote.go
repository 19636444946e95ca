package loops

// Scalar promotion: y[i] += ... in a loop works on a variable, which is stored when the loop ends.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// A promotion is a loop's accesses to one element, of a root that it has no other use for.
type promotion struct {
	load *ir.Instr // the first
	cell ir.Cell
}

// A promoting loop starts with a prefix that ends with the last of those loads, and has no other effect than their stores.
type promoting struct {
	*analysis.Evolution
	promotions []*promotion
	prefix     []*ir.Instr
	exit       *ir.Instr // the block that it leaves
}

func (p *promoting) of(in *ir.Instr) *promotion {
	if i := slices.IndexFunc(p.promotions, func(m *promotion) bool { return m.load.Root == in.Root }); i >= 0 {
		return p.promotions[i]
	}
	return nil
}

func promoteScalars(f *analysis.Func) *ir.Func {
	found := map[*ir.Instr]*promoting{}
	for in := range ir.All(f.Body) {
		if in.Op == ir.Loop && in.Last().Op == ir.Continue && ir.Count(in.Body, maxBody) < maxBody && ir.Contains(in.Body, ir.Store) && !ir.Contains(in.Body, ir.Loop) {
			if p := findPromotions(f, in); p != nil {
				found[in] = p
			}
		}
	}
	if len(found) == 0 {
		return f.Func
	}
	var open *promoting
	return opt.Run(ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch {
		case found[in] != nil:
			open = found[in]
			open.build(r)
			open = nil
		case open == nil || !in.Op.IsAccess() || open.of(in) == nil:
			return false
		case in.Op == ir.Load:
			r.Set(in.Result(), open.of(in).cell.Get())
		default:
			open.of(in).cell.Set(r.Get(in.Args[1]))
		}
		return true
	}), opt.Promote, opt.Sweep)
}

func findPromotions(f *analysis.Func, loop *ir.Instr) *promoting {
	exits := f.Order().Exits(loop)
	if len(exits) == 0 || slices.ContainsFunc(exits, func(br *ir.Instr) bool { return br.Op != ir.Br || br.Target != exits[0].Target }) {
		return nil
	}
	p := &promoting{Evolution: f.Evolution(loop), exit: exits[0].Target}
	for i, in := range loop.Body {
		switch {
		case in.Op == ir.Load && p.of(in) == nil && p.isPromotable(f, loop.Body[i:]):
			p.promotions, p.prefix = append(p.promotions, &promotion{load: in}), loop.Body[:i+1]
		case in.Removable(), in.Op == ir.Check, in.Op == ir.Store && p.of(in) != nil:
		case in.Op != ir.If || len(in.Body) > 1 || len(p.promotions) > 0:
			return p.ifAny()
		}
	}
	return p.ifAny()
}

func (p *promoting) ifAny() *promoting {
	if len(p.promotions) == 0 {
		return nil
	}
	return p
}

// isPromotable looks at the load that starts the rest of the loop. The element must be stored before
// any exit, since a thread may not write what it would not have.
func (p *promoting) isPromotable(f *analysis.Func, rest []*ir.Instr) bool {
	load := rest[0]
	if load.Root.Space == ir.Global && !load.Root.Alone || load.Narrow != ir.Whole || !p.IsInvariant(load.Args[0]) {
		return false
	}
	for in := range ir.All(p.Loop.Body) {
		if in.Root == load.Root && (in.Op != ir.Load && in.Op != ir.Store || in.Args[0] != load.Args[0] ||
			in.AccessType() != load.AccessType() || in.Narrow != ir.Whole || f.Order().Before(in, load)) {
			return false
		}
	}
	stored := slices.IndexFunc(rest, func(in *ir.Instr) bool { return in.Op == ir.Store && in.Root == load.Root })
	return stored >= 0 && !slices.ContainsFunc(rest[:stored], func(in *ir.Instr) bool { return len(f.Order().Exits(in)) > 0 })
}

// build runs the prefix once for nothing, so that each element is loaded only where the loop would have.
func (p *promoting) build(r *ir.Rewriter) {
	loop := p.Loop
	r.SetAll(loop.Results, r.GetAll(loop.Args))
	var offsets []*ir.Value
	for i, in := range p.prefix {
		if m := p.of(in); m != nil && m.load == in {
			r.Locate(in)
			offsets = append(offsets, r.Get(in.Args[0]))
			m.cell = r.NewCell(in.Root.Name, r.Value(ir.Load, in.AccessType(), in.Attrs, r.Get(in.Args[0])))
		}
		if in.Op != ir.Store {
			r.Region(p.prefix[i : i+1])
		}
	}
	leave := r.Branch(p.exit)
	results := r.Block(ir.Types(p.exit.Results), func(label *ir.Instr) {
		r.OnBr(p.exit, func(results []*ir.Value) { r.Br(label, results...) })
		r.Locate(loop)
		r.Copy(loop)
	})
	for i, m := range p.promotions {
		if !r.Dead() {
			r.Locate(m.load)
			r.Emit(ir.Store, nil, m.load.Attrs, offsets[i], m.cell.Get())
		}
	}
	r.OnBr(p.exit, leave)
	leave(results)
}
