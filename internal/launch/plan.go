package launch

import (
	"slices"
	"unsafe"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/linker"
)

// A plan is a linked kernel, with what is needed to bind launches to it.
type plan struct {
	*linker.Kernel
	aliasing   linker.Aliasing
	identities []identity
	fixed      []object // by node: package variables and constants

	data    []*linker.Node // its buffers
	scalars []linker.Param // those that a kernel could write
	// compared are the nodes whose addresses it uses, if one of them is rows; else nil.
	compared []*linker.Node
	channels [2]bool
	packs    bool // it has packed nodes

	builds variants[*build]
}

func newPlan(k *linker.Kernel, h *host, aliasing linker.Aliasing) *plan {
	p := &plan{Kernel: k, aliasing: aliasing, identities: h.identities, fixed: make([]object, len(k.Nodes))}
	for i, n := range k.Nodes {
		switch n.Kind {
		case linker.Var:
			p.fixed[i] = objectAt(h.vars[n.Name], n.Type.Size)
		case linker.Constant:
			p.fixed[i] = objectAt(unsafe.Pointer(unsafe.SliceData(n.Data)), int64(len(n.Data)))
		}
	}
	p.packs = slices.ContainsFunc(k.Nodes, isPacked)
	p.data = slices.DeleteFunc(slices.Clone(k.Buffers), func(n *linker.Node) bool { return n == nil })
	for _, param := range k.Params {
		if param.Kind == linker.Scalar && !param.Header && !neverChanges(param.Node) {
			p.scalars = append(p.scalars, param)
		} else if param.Kind == linker.Address {
			p.compared = append(p.compared, param.Node)
		}
	}
	if !slices.ContainsFunc(p.compared, func(n *linker.Node) bool { return n.Many && !n.Packed }) {
		p.compared = nil
	}
	for in := range ir.All(k.Func.Body) {
		if in.Op == ir.Record {
			p.channels[in.Args[0].Bits] = true
		}
	}
	return p
}
