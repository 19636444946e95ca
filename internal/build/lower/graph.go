package lower

// The shape of a function's control flow, for turning it into nested regions
// as in Ramsey, "Beyond Relooper" (2022). Unlike there, a loop's exits are
// placed after it, so that its threads rejoin before they run them.

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A node is a basic block that can be reached.
type node struct {
	block        *ssa.BasicBlock
	order        int // in reverse postorder
	preds, succs []*node
	idom         *node
	size         int // of the subtree that it dominates

	loop      *node     // the header of the innermost loop that holds it; itself, if a header
	parent    *node     // of a header: the header of the next loop out
	statement token.Pos // of a header: where its loop is written, if that is known

	placed bool    // it is in one of the lists below, and not inlined at its one predecessor
	merges []*node // what follows its own code, in order
	exits  []*node // what follows its loop, in order
}

type graph struct {
	nodes []*node // in order
	of    map[*ssa.BasicBlock]*node
}

// findStatements pairs headers with for statements, which go/ssa keeps no positions of, but makes blocks for in order.
func (g *graph) findStatements(fn *ssa.Function) {
	headers := slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool { return n.loop != n })
	if len(headers) == 0 || fn.Syntax() == nil {
		return
	}
	var statements []token.Pos
	ast.Inspect(fn.Syntax(), func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			statements = append(statements, n.Pos())
		case *ast.FuncLit:
			return n == fn.Syntax()
		}
		return true
	})
	if len(statements) == len(headers) {
		slices.SortFunc(headers, func(a, b *node) int { return a.block.Index - b.block.Index })
		for i, n := range headers {
			n.statement = statements[i]
		}
	}
}

// successors leaves out the side of a constant condition that is not taken.
func successors(b *ssa.BasicBlock) []*ssa.BasicBlock {
	branch, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If)
	if !ok {
		return b.Succs
	}
	c, ok := branch.Cond.(*ssa.Const)
	switch {
	case !ok:
		return b.Succs
	case constant.BoolVal(c.Value) && !callsAssembly(b.Succs[0]):
		return b.Succs[:1]
	}
	return b.Succs[1:]
}

// callsAssembly recognises the "if haveArchExp { return archExp(x) }" of
// package math, which is followed by portable Go.
func callsAssembly(b *ssa.BasicBlock) bool {
	call, ok := b.Instrs[0].(*ssa.Call)
	if !ok {
		return false
	}
	callee := call.Call.StaticCallee()
	return callee != nil && packagePath(callee) == "math" && strings.HasPrefix(callee.Name(), "arch")
}

// gotoPastLabel finds the likely cause of irreducible control flow: only a goto
// that skips a label can enter a loop in the middle.
func gotoPastLabel(fn *ssa.Function) token.Pos {
	pending := map[string]token.Pos{} // the first goto to each label that is yet to come
	var skipping []token.Pos
	passed := map[string]bool{}
	ast.Inspect(fn.Syntax(), func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return n == fn.Syntax()
		case *ast.BranchStmt:
			if n.Tok == token.GOTO && !passed[n.Label.Name] {
				pending[n.Label.Name] = cmp.Or(pending[n.Label.Name], n.Pos())
			}
		case *ast.LabeledStmt:
			passed[n.Label.Name] = true
			delete(pending, n.Label.Name)
			skipping = slices.AppendSeq(skipping, maps.Values(pending))
		}
		return true
	})
	if len(skipping) == 0 {
		return fn.Pos()
	}
	return slices.Min(skipping)
}

// newGraph analyses fn. It returns nil if that is irreducible.
func newGraph(fn *ssa.Function) *graph {
	g := &graph{of: map[*ssa.BasicBlock]*node{}}
	g.visit(fn.Blocks[0])
	slices.Reverse(g.nodes)
	for i, n := range g.nodes {
		n.order = i
	}
	g.findDominators()
	// Inner loops have later headers.
	for _, header := range slices.Backward(g.nodes) {
		header.size += len(header.block.Instrs)
		if header.order > 0 {
			header.idom.size += header.size
		}
		for _, latch := range header.preds {
			if latch.order < header.order {
				continue
			}
			if commonDominator(header, latch) != header {
				return nil
			}
			header.loop = header
			header.enclose(latch)
		}
	}
	for _, n := range g.nodes[1:] {
		n.place()
	}
	return g
}

func (g *graph) visit(b *ssa.BasicBlock) *node {
	if n := g.of[b]; n != nil {
		return n
	}
	n := &node{block: b}
	g.of[b] = n
	// Backwards, so that the order follows the source.
	for _, s := range slices.Backward(successors(b)) {
		succ := g.visit(s)
		n.succs, succ.preds = append([]*node{succ}, n.succs...), append(succ.preds, n)
	}
	g.nodes = append(g.nodes, n)
	return n
}

// findDominators is Cooper, Harvey and Kennedy's "A simple, fast dominance algorithm" (2001).
func (g *graph) findDominators() {
	g.nodes[0].idom = g.nodes[0]
	for changed := true; changed; {
		changed = false
		for _, n := range g.nodes[1:] {
			var idom *node
			for _, p := range n.preds {
				if p.idom != nil && idom == nil {
					idom = p
				} else if p.idom != nil {
					idom = commonDominator(idom, p)
				}
			}
			changed = changed || idom != n.idom
			n.idom = idom
		}
	}
}

func commonDominator(a, b *node) *node {
	for a != b {
		if a.order > b.order {
			a = a.idom
		} else {
			b = b.idom
		}
	}
	return a
}

// enclose adds to a header's loop all that leads to n without passing the header.
func (n *node) enclose(member *node) {
	if member.loop == nil {
		member.loop = n
	} else {
		member = member.loop
		for member.parent != nil {
			member = member.parent
		}
		if member == n {
			return
		}
		member.parent = n
	}
	for _, p := range member.preds {
		n.enclose(p)
	}
}

// within reports whether n is in the loop of a header. All nodes are within nil.
func (n *node) within(header *node) bool {
	loop := n.loop
	for loop != nil && loop != header {
		loop = loop.parent
	}
	return loop == header
}

func (n *node) place() {
	var left *node
	for loop := n.idom.loop; loop != nil && !n.within(loop); loop = loop.parent {
		left = loop
	}
	entries := 0
	for _, p := range n.preds {
		if p.order < n.order {
			entries++
		}
	}
	switch {
	case left != nil && (entries > 1 || !n.isSlight()):
		left.exits, n.placed = append(left.exits, n), true
	case entries > 1:
		n.idom.merges, n.placed = append(n.idom.merges, n), true
	}
}

// isSlight reports whether n is not worth rejoining threads for: it only
// jumps, returns or panics.
func (n *node) isSlight() bool {
	instrs := n.block.Instrs
	if _, panics := instrs[len(instrs)-1].(*ssa.Panic); panics {
		return true
	}
	return n.size == len(instrs) && n.loop != n && len(n.succs) < 2 && !slices.ContainsFunc(instrs[:len(instrs)-1], func(in ssa.Instruction) bool {
		_, debug := in.(*ssa.DebugRef)
		return !debug
	})
}
