package launch

// Following a linked kernel's nodes through the values of one launch.

import (
	"encoding/binary"
	"reflect"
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
	if b.engine.accelerator != nil {
		_ = b.stage.Reset() // a launch that has succeeded has done this already
	}
	b.claim.Release()
	b.closeChannels()
	b.forget()
	for i := range b.Buffers {
		b.Buffers[i].Data = nil
	}
	b.queue, b.body, b.loaded = nil, [2]unsafe.Pointer{}, false
	bindings.Put(b)
}

// forget lets go of the program's data. Lists are short, so loops are quicker than clear.
func (b *binding) forget() {
	for i, objects := range b.objects {
		for k := range objects {
			objects[k].Data = nil
		}
		b.objects[i], b.spans[i] = b.objects[i][:0], memory.Span{}
	}
	if len(b.packed) > 0 {
		clear(b.packed)
	}
	if b.list = b.list[:cap(b.list)]; len(b.list) > 0 && b.list[0].Data != nil {
		clear(b.list)
	}
	b.objects, b.packed, b.references = b.objects[:0], b.packed[:0], b.references[:0]
}

// bind finds the objects of each node. It reports false if a func or interface
// holds something that the plan was not linked for.
func (b *binding) bind(p *plan) bool {
	b.forget()
	nodes := len(p.Nodes)
	if b.plan = p; nodes > cap(b.objects) {
		b.objects, b.spans, b.packed = make([][]object, nodes), make([]memory.Span, nodes), make([][]byte, 0, nodes)
	}
	if b.objects = b.objects[:nodes]; p.packs {
		b.packed = b.packed[:nodes]
	}
	b.objects[0] = append(b.objects[0], objectAt(unsafe.Pointer(&b.body), p.Nodes[0].Type.Size))
	for i, n := range p.Nodes {
		if p.fixed[i].Data != nil {
			b.objects[i] = append(b.objects[i], p.fixed[i])
		}
		objects := b.objects[i]
		if len(objects) == 1 && !n.Packed {
			b.spans[i] = objects[0].Span
		} else {
			b.place(n)
		}
		for _, e := range n.Edges {
			if len(objects) == 1 && !e.Spread {
				if !b.followAt(e, 0, placeOf(e, objects[0]), e.Offset) {
					return false
				}
			} else if !b.follow(e) {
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
	if b.plan.packs {
		b.pack()
	}
	for _, n := range b.plan.Buffers {
		b.Buffers = append(b.Buffers, b.buffer(n))
	}
	return nil
}

func (b *binding) follow(e *linker.Edge) bool {
	fits := true
	for parent, o := range b.objects[e.Node.Index] {
		eachPlace(e, o, func(p unsafe.Pointer, offset int64) { fits = b.followAt(e, parent, p, offset) && fits })
	}
	return fits
}

// followAt follows an edge from one place, which is at an offset in a parent object.
func (b *binding) followAt(e *linker.Edge, parent int, p unsafe.Pointer, offset int64) bool {
	for _, c := range e.Cases {
		id := identityOf(b.plan.identities, e, c)
		if id != nil && !id.matches(p) {
			continue
		}
		index := -1
		if c.Node != nil {
			if o := child(p, c.Node, id); o.Data != nil {
				objects := &b.objects[c.Node.Index]
				index, *objects = len(*objects), append(*objects, o)
			}
		}
		if e.Spread && e.Node.Packed {
			b.references = append(b.references, reference{e, c, offset, parent, index})
		}
		return true
	}
	return false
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
