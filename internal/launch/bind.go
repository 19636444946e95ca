package launch

// Following a linked kernel's nodes through the values of one launch.

import (
	"encoding/binary"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/throng/throng/internal/backend"
	"github.com/throng/throng/internal/layout"
	"github.com/throng/throng/internal/linker"
)

// A plan is a linked kernel, with what is needed to bind launches to it.
type plan struct {
	*linker.Kernel
	aliasing   linker.Aliasing
	identities []identity
	fixed      []object // by node: package variables and constants
}

func newPlan(k *linker.Kernel, h *host, aliasing linker.Aliasing) *plan {
	p := &plan{Kernel: k, aliasing: aliasing, identities: h.identities, fixed: make([]object, len(k.Nodes))}
	for i, n := range k.Nodes {
		switch n.Kind {
		case linker.Var:
			p.fixed[i] = object{data: h.vars[n.Name], size: n.Type.Size}
		case linker.Constant:
			p.fixed[i] = object{data: unsafe.Pointer(unsafe.SliceData(n.Data)), size: int64(len(n.Data))}
		}
	}
	return p
}

// An object is a piece of the host's memory.
type object struct {
	data   unsafe.Pointer
	size   int64
	offset int64 // in its node's buffer
}

// A reference is a pointer, slice, string, func or interface in a packed node.
type reference struct {
	edge          *linker.Edge
	held          *linker.Case
	offset        int64
	parent, child int // indices of objects; child is -1 if there is none
}

// A binding is one launch. It is reused, so that a warm launch allocates nothing here.
type binding struct {
	backend.Launch
	body       [2]unsafe.Pointer
	plan       *plan
	objects    [][]object // by node
	spans      []object   // by node: from its lowest object to the end of its highest
	packed     [][]byte   // by node
	references []reference
}

var bindings = sync.Pool{New: func() any { return new(binding) }}

// nothing stands for the memory of a nil pointer or slice.
var nothing [8]int64

func (b *binding) release() {
	b.closeChannels()
	b.reset(0)
	clear(b.Buffers)
	b.body, b.plan = [2]unsafe.Pointer{}, nil
	bindings.Put(b)
}

func (b *binding) reset(nodes int) {
	for i, objects := range b.objects {
		clear(objects)
		b.objects[i] = objects[:0]
	}
	clear(b.spans)
	clear(b.packed)
	b.objects = slices.Grow(b.objects[:0], nodes)[:nodes]
	b.spans = slices.Grow(b.spans[:0], nodes)[:nodes]
	b.packed = slices.Grow(b.packed[:0], nodes)[:nodes]
	b.references = b.references[:0]
}

// bind fills in the launch's parameters and buffers. It reports false if a func
// or interface holds something that the plan was not linked for.
func (b *binding) bind(p *plan) bool {
	b.plan = p
	b.reset(len(p.Nodes))
	b.objects[0] = append(b.objects[0], object{data: unsafe.Pointer(&b.body), size: p.Nodes[0].Type.Size})
	for i, n := range p.Nodes {
		if p.fixed[i].data != nil {
			b.objects[i] = append(b.objects[i], p.fixed[i])
		}
		b.place(n)
		for _, e := range n.Edges {
			if !b.follow(e) {
				return false
			}
		}
	}
	b.pack()
	b.Params, b.Buffers = b.Params[:0], b.Buffers[:0]
	for _, param := range p.Params {
		b.Params = append(b.Params, b.param(param))
	}
	for _, n := range p.Buffers {
		b.Buffers = append(b.Buffers, b.buffer(n))
	}
	return true
}

func (b *binding) follow(e *linker.Edge) bool {
	fits := true
	for parent, o := range b.objects[e.Node.Index] {
		eachPlace(e, o, func(p unsafe.Pointer, offset int64) {
			for _, c := range e.Cases {
				id := identityOf(b.plan.identities, e, c)
				if id != nil && !id.matches(p) {
					continue
				}
				ref := reference{e, c, offset, parent, -1}
				if c.Node != nil {
					if o := child(p, c.Node, id); o.data != nil {
						ref.child = len(b.objects[c.Node.Index])
						b.objects[c.Node.Index] = append(b.objects[c.Node.Index], o)
					}
				}
				if e.Spread && e.Node.Packed {
					b.references = append(b.references, ref)
				}
				return
			}
			fits = false
		})
	}
	return fits
}

func isPacked(n *linker.Node) bool { return n.Packed && n.Kind != linker.Constant }

// place gives a node's objects their offsets in its buffer.
func (b *binding) place(n *linker.Node) {
	objects, span := b.objects[n.Index], &b.spans[n.Index]
	for _, o := range objects {
		if span.data == nil || uintptr(o.data) < uintptr(span.data) {
			span.data = o.data
		}
	}
	var packed int64
	for i, o := range objects {
		objects[i].offset = int64(uintptr(o.data) - uintptr(span.data))
		span.size = max(span.size, objects[i].offset+o.size)
		if isPacked(n) {
			objects[i].offset, packed = packed, packed+(o.size+7)&^7
		}
	}
	if isPacked(n) {
		b.packed[n.Index] = make([]byte, packed+layout.Word)
	}
}

// pack copies the nodes that a kernel loads pointers from, and makes those tags and offsets.
func (b *binding) pack() {
	for i, n := range b.plan.Nodes {
		if isPacked(n) && n.Kind != linker.Captures {
			for _, o := range b.objects[i] {
				copy(b.packed[i][o.offset:], unsafe.Slice((*byte)(o.data), o.size))
			}
		}
	}
	for _, ref := range b.references {
		from := ref.edge.Node.Index
		words := b.packed[from][b.objects[from][ref.parent].offset+ref.offset:]
		var pointer int64
		if to := ref.held.Node; ref.child >= 0 {
			pointer = to.Tag() + b.objects[to.Index][ref.child].offset
		} else if ref.edge.Type.Kind == reflect.Func {
			pointer = ref.held.Tag
		}
		switch ref.edge.Type.Kind {
		case reflect.Interface:
			binary.LittleEndian.PutUint64(words, uint64(ref.held.Tag))
			words = words[layout.Word:]
		case reflect.Slice:
			copy(words[2*layout.Word:][:layout.Word], words[layout.Word:]) // only the length travels
		}
		binary.LittleEndian.PutUint64(words, uint64(pointer))
	}
}

func (b *binding) param(p linker.Param) int64 {
	span := b.spans[p.Node.Index]
	switch {
	case p.Kind == linker.Address:
		return int64(uintptr(span.data))
	case p.Kind == linker.Extent || span.data == nil:
		return span.size
	}
	switch at := unsafe.Add(span.data, p.Offset); p.Narrow.Size(p.Type) {
	case 1:
		return p.Narrow.Extend(int64(*(*uint8)(at)))
	case 2:
		return p.Narrow.Extend(int64(*(*uint16)(at)))
	case 4:
		return int64(*(*int32)(at))
	default:
		return *(*int64)(at)
	}
}

func (b *binding) buffer(n *linker.Node) backend.Buffer {
	switch {
	case n == nil || b.spans[n.Index].data == nil:
		return backend.Buffer{Data: unsafe.Pointer(&nothing)}
	case isPacked(n):
		return backend.Buffer{Data: unsafe.Pointer(&b.packed[n.Index][0]), Size: int64(len(b.packed[n.Index]))}
	}
	return backend.Buffer{Data: b.spans[n.Index].data, Size: b.spans[n.Index].size}
}
