package opt

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// Promote turns memory into values: each word of an allocation that is only
// ever loaded and stored at constant offsets. A word that a block or loop
// changes becomes one more of its results or parameters.
func Promote(f *ir.Func) *ir.Func {
	p := &promoter{cells: cellTables.Get(), changes: map[*ir.Instr][]*cell{}}
	defer cellTables.Put(p.cells)
	if !p.findCells(f) {
		return f
	}
	p.findChanges(f.Body)
	return ir.Replace(f, p.replace)
}

// A cell is one promoted word.
type cell struct {
	alloc *ir.Instr
	t     ir.Type
	value *ir.Value // at the place being copied; nil before the first store
}

type promoter struct {
	cells   *ir.Table[*ir.Instr, *cell] // of each load and store
	changes map[*ir.Instr][]*cell
}

var cellTables ir.TablePool[*ir.Instr, *cell]

// findCells reports whether there are any.
func (p *promoter) findCells(f *ir.Func) (found bool) {
	type word struct {
		alloc  *ir.Instr
		offset int64
	}
	words := map[word]*cell{}
	var accesses []*ir.Instr
	escapes := map[*ir.Instr]bool{}
	for in := range ir.All(f.Body) {
		for i, a := range in.Args {
			base, offset := ir.Split(a)
			switch {
			case base.Op() != ir.Alloc && base.Op() != ir.Enclose:
			case in.Op == ir.Offset && a == base:
			case i == 0 && (in.Op == ir.Load || in.Op == ir.Store):
				t := in.AccessType()
				c := words[word{base.Def, offset}]
				if c == nil {
					c = &cell{alloc: base.Def, t: t}
					words[word{base.Def, offset}] = c
				}
				p.cells.Set(in, c)
				accesses = append(accesses, in)
				escapes[base.Def] = escapes[base.Def] || c.t != t
			default:
				escapes[base.Def] = true
			}
		}
	}
	for _, in := range accesses {
		if escapes[p.cells.Get(in).alloc] {
			p.cells.Delete(in)
		} else {
			found = true
		}
	}
	return found
}

// findChanges returns the cells that a region stores to and does not allocate.
func (p *promoter) findChanges(region []*ir.Instr) []*cell {
	var changed []*cell
	seen := map[*cell]bool{}
	local := map[*ir.Instr]bool{}
	add := func(cells ...*cell) {
		for _, c := range cells {
			if c != nil && !seen[c] && !local[c.alloc] {
				seen[c] = true
				changed = append(changed, c)
			}
		}
	}
	for _, in := range region {
		switch {
		case in.Op == ir.Alloc || in.Op == ir.Enclose:
			local[in] = true
		case in.Op == ir.Store:
			add(p.cells.Get(in))
		case in.Op.HasBody():
			p.changes[in] = p.findChanges(in.Body)
			add(p.changes[in]...)
		}
	}
	return changed
}

func (c *cell) read(r *ir.Rewriter) *ir.Value {
	if c.value == nil {
		return r.Const(c.t, 0)
	}
	return c.value
}

func (p *promoter) replace(r *ir.Rewriter, in *ir.Instr) bool {
	switch c := p.cells.Get(in); {
	case c != nil && in.Op == ir.Load:
		r.Set(in.Result(), c.read(r))
	case c != nil:
		c.value = r.Get(in.Args[1])
	case in.Op.HasBody() && len(p.changes[in]) > 0:
		carry(r, in, p.changes[in])
	default:
		return false
	}
	return true
}

// carry copies an if, block or loop that changes some cells.
func carry(r *ir.Rewriter, in *ir.Instr, changed []*cell) {
	withCells := func(values []*ir.Value) []*ir.Value {
		values = slices.Clone(values)
		for _, c := range changed {
			values = append(values, c.read(r))
		}
		return values
	}
	bind := func(values []*ir.Value) {
		r.SetAll(in.Results, values)
		for i, c := range changed {
			c.value = values[len(in.Results)+i]
			if c.value.Name == "" && c.value.Def != nil {
				c.value.Name = c.alloc.Sym
			}
		}
	}
	switch in.Op {
	case ir.If:
		before := withCells(nil)
		r.Copy(in)
		bind(before)
	case ir.Block:
		bind(r.Block(ir.Types(withCells(in.Results)), func(label *ir.Instr) {
			r.OnBr(in, func(results []*ir.Value) { r.Br(label, withCells(results)...) })
			r.Region(in.Body)
		}))
	default:
		r.Loop(withCells(r.GetAll(in.Args)), func(params []*ir.Value) []*ir.Value {
			bind(params)
			return withCells(r.Iteration(in))
		})
	}
}
