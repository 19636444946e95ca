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
	"github.com/throng/throng/internal/memory"
)

// An object is a piece of the host's memory.
type object struct {
	memory.Span
	offset int64 // in its node's buffer
}

func objectAt(data unsafe.Pointer, size int64) object {
	return object{Span: memory.Span{Data: data, Size: size}}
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
	engine  *Engine
	queue   *Queue // nil unless it is a stream's
	body    [2]unsafe.Pointer
	plan    *plan
	program backend.Program
	loaded  bool

	objects    [][]object    // by node
	spans      []memory.Span // by node: from its lowest object to the end of its highest
	packed     [][]byte      // by node
	references []reference
	list       []memory.Span

	table     *memory.Table
	claim     memory.Claim
	presences []memory.Presence // by the plan's data
	stage     memory.Stage
	pieces    []int   // by the stage's root: the number of its first span
	places    []place // by the plan's data
}

var bindings = sync.Pool{New: func() any { return new(binding) }}

// nothing stands for the memory of a nil pointer or slice.
var nothing [8]int64

// Drop ends the launch, whether it has run or not.
func (b *binding) Drop() {
	_ = b.stage.Reset() // a launch that has succeeded has done this already
	b.claim.Release()
	b.closeChannels()
	b.reset(0)
	clear(b.Buffers)
	clear(b.list[:cap(b.list)])
	b.engine, b.queue, b.body, b.plan, b.program, b.loaded, b.table = nil, nil, [2]unsafe.Pointer{}, nil, nil, false, nil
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

// bind finds the objects of each node. It reports false if a func or interface
// holds something that the plan was not linked for.
func (b *binding) bind(p *plan) bool {
	b.plan = p
	b.reset(len(p.Nodes))
	b.objects[0] = append(b.objects[0], objectAt(unsafe.Pointer(&b.body), p.Nodes[0].Type.Size))
	for i, n := range p.Nodes {
		if p.fixed[i].Data != nil {
			b.objects[i] = append(b.objects[i], p.fixed[i])
		}
		b.place(n)
		for _, e := range n.Edges {
			if !b.follow(e) {
				return false
			}
		}
	}
	return true
}

// read fills in the launch's parameters and buffers.
func (b *binding) read() error {
	b.Params, b.Buffers = b.Params[:0], b.Buffers[:0]
	for _, param := range b.plan.Params {
		b.Params = append(b.Params, b.param(param))
	}
	if b.engine.accelerator != nil {
		if err := b.arrange(); err != nil {
			return err
		}
	}
	b.pack()
	for _, n := range b.plan.Buffers {
		b.Buffers = append(b.Buffers, b.buffer(n))
	}
	return nil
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
					if o := child(p, c.Node, id); o.Data != nil {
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
		*span = span.Join(o.Span)
	}
	var packed int64
	for i, o := range objects {
		objects[i].offset = int64(uintptr(o.Data) - uintptr(span.Data))
		if isPacked(n) {
			objects[i].offset, packed = packed, packed+(o.Size+7)&^7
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
				copy(b.packed[i][o.offset:], o.Bytes())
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
		return int64(uintptr(span.Data))
	case p.Kind == linker.Extent || span.Data == nil:
		return span.Size
	}
	switch at := unsafe.Add(span.Data, p.Offset); p.Narrow.Size(p.Type) {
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

// scalar returns where a parameter of that kind is read from.
func (b *binding) scalar(p linker.Param) memory.Span {
	if span := b.spans[p.Node.Index]; span.Data != nil {
		return span.Part(p.Offset, p.Narrow.Size(p.Type))
	}
	return memory.Span{}
}

func (b *binding) packedSpan(n *linker.Node) memory.Span {
	return memory.Span{Data: unsafe.Pointer(&b.packed[n.Index][0]), Size: int64(len(b.packed[n.Index]))}
}

func (b *binding) buffer(n *linker.Node) backend.Buffer {
	var span memory.Span
	switch {
	case n == nil || b.spans[n.Index].Data == nil:
		span.Data = unsafe.Pointer(&nothing)
	case isPacked(n):
		span = b.packedSpan(n)
	case n.Many:
		span = b.spans[n.Index]
	default:
		span = b.objects[n.Index][0].Span // which may be a snapshot
	}
	return backend.Buffer{Data: span.Data, Size: span.Size}
}
