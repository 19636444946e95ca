package lower

// Functions and their control flow.

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/layout"
)

// A function is the state of lowering one function.
type function struct {
	*Compiler
	*ir.Builder
	fn     *ssa.Function
	graph  *graph
	at     *node
	values map[ssa.Value]value
	// Phis, and values that leave their loops, pass through memory, which
	// opt.Promote then turns into the results of blocks.
	phis    map[*ssa.Phi]*ir.Value
	leaving map[ssa.Value]*ir.Value
	locals  map[*ssa.Alloc]*ir.Value
	spilled map[ssa.Value]*ir.Value // arrays that are in memory too
	forward map[*node]*ir.Instr     // the block that ends where a node starts
	repeat  map[*node]*ir.Instr     // the block that ends where a header's loop continues

	places       map[*ssa.Alloc]int // in their blocks
	initialisers map[*ssa.Alloc]initialiser
	absorbed     map[ssa.Instruction]bool // by those
}

func (c *Compiler) newFunction(name string, origin *ir.Origin, pos token.Pos, results *types.Tuple) *function {
	origin.Pos = c.Position(pos, origin)
	f := &function{Compiler: c, Builder: ir.NewBuilder(name, origin, c.irTypes(results))}
	f.Pos = origin.Pos
	return f
}

func (c *Compiler) lower(fn *ssa.Function) *ir.Func {
	origin := &ir.Origin{Name: TraceName(fn), Flags: c.source.Flags(fn)}
	body := c.substitute(fn)
	if body != nil || fn.Syntax() == nil {
		origin.Flags |= ir.Wrapper
	}
	if packagePath(fn) == "math" && (fn.Name() == "Pow" || fn.Name() == "pow") {
		origin.Flags |= ir.Reenters // Pow(-Inf, y) is Pow(-0, -y)
	}
	f := c.newFunction(c.names[fn], origin, fn.Pos(), fn.Signature.Results())
	f.fn, f.values, f.spilled = fn, map[ssa.Value]value{}, map[ssa.Value]*ir.Value{}
	if len(fn.FreeVars) > 0 {
		origin.Flags |= ir.Closure
		captures := f.Param(ir.Ptr, "captures")
		for i, v := range fn.FreeVars {
			p := f.Load(ir.Ptr, ir.Whole, f.Offset(captures, int64(i)*layout.Word))
			f.values[v] = (value{p})
			if IsBound(fn) {
				f.values[v] = f.view(f.Layout(v.Type()), p)
			}
		}
	}
	params := f.params(fn.Signature)
	if body != nil {
		f.Return(body(f, slices.Concat(params...))...)
		return f.Builder.Finish()
	}
	for i, p := range fn.Params {
		f.values[p] = params[i]
	}
	f.graph = newGraph(fn)
	if f.graph == nil {
		f.Pos = f.Position(gotoPastLabel(fn), origin)
		f.Return(f.Refuse("jump into the middle of a loop: this goto makes control flow irreducible", "give the loop one entry", f.Builder.Func.Results...)...)
		return f.Builder.Finish()
	}
	f.graph.findStatements(fn)
	f.reserve()
	for _, p := range fn.Params {
		f.spillEarly(p, &node{})
	}
	f.tree(f.graph.nodes[0])
	return f.Builder.Finish()
}

// params declares the receiver and parameters of a signature.
func (f *function) params(sig *types.Signature) []value {
	vars := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		vars = slices.Insert(vars, 0, sig.Recv())
	}
	params := make([]value, len(vars))
	for i, v := range vars {
		for _, t := range f.irTypes(v.Type()) {
			params[i] = append(params[i], f.Param(t, v.Name()))
		}
	}
	return params
}

// reserve allocates, at the function's entry, what must be in scope throughout.
func (f *function) reserve() {
	f.phis, f.leaving, f.locals = map[*ssa.Phi]*ir.Value{}, map[ssa.Value]*ir.Value{}, map[*ssa.Alloc]*ir.Value{}
	f.places, f.initialisers, f.absorbed = map[*ssa.Alloc]int{}, map[*ssa.Alloc]initialiser{}, map[ssa.Instruction]bool{}
	f.forward, f.repeat = map[*node]*ir.Instr{}, map[*node]*ir.Instr{}
	for _, n := range f.graph.nodes {
		for i, in := range n.block.Instrs {
			v, ok := in.(ssa.Value)
			if !ok {
				continue
			}
			if variable, ok := v.(*ssa.Alloc); ok {
				f.places[variable] = i
			}
			if phi, ok := v.(*ssa.Phi); ok {
				f.phis[phi] = f.alloc(f.Layout(v.Type()), phi.Comment)
			}
			if local, ok := v.(*ssa.Alloc); ok && !local.Heap && !f.isParameterCopy(local) {
				f.locate(local)
				f.locals[local] = f.alloc(f.Layout(local.Type()).Elem, variableName(local))
			} else if n.loop != nil && slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
				u := f.graph.of[user.Block()]
				return u != nil && !u.within(n.loop)
			}) {
				f.leaving[v] = f.Value(ir.Alloc, ir.Ptr, ir.Attrs{}) // always promoted, so it needs no size
			}
		}
	}
}

// define gives an instruction its value.
func (f *function) define(v ssa.Value, parts value) {
	f.values[v] = parts
	f.spillEarly(v, f.at)
	if slot := f.leaving[v]; slot != nil {
		for i, part := range parts {
			f.Store(ir.Whole, f.Offset(slot, int64(i)*layout.Word), part)
		}
	}
}

// get returns the value of an operand.
func (f *function) get(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.Const:
		return f.constant(v)
	case *ssa.Global:
		return value{f.global(v)}
	case *ssa.Function:
		return value{f.Value(ir.FuncRef, ir.Ptr, ir.Attrs{Sym: f.Compiler.Func(v)})}
	}
	parts, slot := f.values[v], f.leaving[v]
	if slot == nil || f.at.within(f.graph.of[v.(ssa.Instruction).Block()].loop) {
		return parts
	}
	loaded := make(value, len(parts))
	for i, part := range parts {
		loaded[i] = f.Load(part.Type, ir.Whole, f.Offset(slot, int64(i)*layout.Word))
	}
	return loaded
}

// scalar returns the value of an operand that has one part, or its first.
func (f *function) scalar(v ssa.Value) *ir.Value { return f.get(v)[0] }

func (f *function) locate(in ssa.Instruction) {
	if _, debug := in.(*ssa.DebugRef); !debug && in.Pos().IsValid() {
		f.Pos = f.Position(in.Pos(), f.Builder.Func.Origin)
	}
}

// tree lowers a node and all that it dominates.
func (f *function) tree(n *node) {
	if f.Dead() {
		return
	}
	if n.loop != n {
		f.node(n)
		return
	}
	f.followedBy(n.exits, func() {
		if n.statement.IsValid() {
			f.Pos = f.Position(n.statement, f.Builder.Func.Origin)
		}
		f.Loop(nil, func([]*ir.Value) []*ir.Value {
			return f.Block(nil, func(label *ir.Instr) {
				f.repeat[n] = label
				f.node(n)
			})
		})
	})
}

// followedBy builds a block for each of nodes around inner, and that node after it.
func (f *function) followedBy(nodes []*node, inner func()) {
	if len(nodes) == 0 {
		inner()
		return
	}
	last := nodes[len(nodes)-1]
	f.Block(nil, func(label *ir.Instr) {
		f.forward[last] = label
		f.followedBy(nodes[:len(nodes)-1], inner)
	})
	f.tree(last)
}

func (f *function) node(n *node) {
	f.at = n
	instrs := n.block.Instrs
	for _, in := range instrs[:len(instrs)-1] {
		if f.Dead() {
			return
		}
		if f.locate(in); !f.absorbed[in] {
			f.instr(in)
		}
	}
	if f.Dead() {
		return
	}
	f.followedBy(n.merges, func() {
		last := instrs[len(instrs)-1]
		f.locate(last)
		switch last := last.(type) {
		case *ssa.Return:
			f.Return(f.getAll(last.Results)...)
		case *ssa.Panic:
			f.panic(last)
		default:
			f.branch(n, last)
		}
	})
}

func (f *function) getAll(operands []ssa.Value) value {
	var all value
	for _, v := range operands {
		all = append(all, f.get(v)...)
	}
	return all
}

func (f *function) branch(n *node, last ssa.Instruction) {
	if len(n.succs) == 2 {
		nested, rest, condition := n.succs[0], n.succs[1], f.scalar(last.(*ssa.If).Cond)
		if nestingRank(n, rest) < nestingRank(n, nested) {
			nested, rest, condition = rest, nested, f.Op(ir.Not, condition)
		}
		f.If(condition, func() { f.jump(n, nested) })
		f.jump(n, rest)
		return
	}
	f.jump(n, n.succs[0])
}

// nestingRank is lower for the side of a branch that belongs in the if: one
// that leaves the loop, else one that only jumps, else the smaller.
func nestingRank(from, to *node) int {
	switch {
	case !to.within(from.loop):
		return -2
	case to.order <= from.order:
		return 0
	case to.placed:
		return -1
	}
	return to.size
}

func (f *function) jump(from, to *node) {
	if f.Dead() {
		return
	}
	f.at = from
	edge := slices.Index(to.block.Preds, from.block)
	for _, in := range to.block.Instrs {
		if phi, ok := in.(*ssa.Phi); ok {
			f.store(f.Layout(phi.Type()), f.phis[phi], f.get(phi.Edges[edge]))
		}
	}
	switch {
	case to.order <= from.order:
		f.Br(f.repeat[to])
	case to.placed:
		f.Br(f.forward[to])
	default:
		f.tree(to)
	}
}
