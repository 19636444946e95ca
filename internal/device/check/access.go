package check

// The memory behind roots, and loads, stores and atomics.

import (
	"slices"
	"unsafe"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/ir"
)

// An area is the memory of a root.
type area struct {
	start  int64 // in the device's locals, unless it is global
	stride int64 // between the lanes' copies, if it is private
	shadow *shadow

	// These are set for each launch.
	bytes  []byte
	origin int64 // the address in the shadow of its first byte
}

// layOut makes the areas. Shared ones come first, so that they are cleared together.
func (p *interpreter) layOut() {
	p.areas = make([]*area, len(p.f.Roots))
	for _, space := range []ir.Space{ir.Global, ir.Shared, ir.Private} {
		p.sharedBytes = p.localBytes
		for i, root := range p.f.Roots {
			if root.Space != space {
				continue
			}
			p.areas[i] = &area{start: p.localBytes}
			size := (root.Size + 7) &^ 7
			if space == ir.Private {
				p.areas[i].stride = size
			}
			if space == ir.Private || root.PerThread {
				size *= int64(len(p.lanes))
			}
			p.localBytes += size
		}
	}
	p.castShadows()
}

func (p *interpreter) areaOf(root *ir.Root) *area { return p.areas[slices.Index(p.f.Roots, root)] }

// bind points the areas at a launch's memory.
func (p *interpreter) bind() {
	if int64(len(p.locals)) < p.localBytes {
		p.locals = make([]byte, p.localBytes)
	}
	// Roots that may overlap have one shadow, in which their blocks lie end to end.
	starts, end := map[driver.Block]int64{}, int64(0)
	for i, root := range p.f.Roots {
		a, at := p.areas[i], p.launch.Buffers[i].Address
		if root.Space != ir.Global {
			a.bytes = p.locals[a.start:]
			continue
		}
		if a.bytes = p.from(at); mayOverlap(root) {
			if _, ok := starts[at.Block]; !ok {
				starts[at.Block], end = end, end+int64(len(p.blocks[at.Block]))
			}
			a.origin = starts[at.Block] + at.Offset
		}
	}
}

func (p *interpreter) unbind() {
	for _, a := range p.areas {
		a.bytes = nil
	}
	for _, s := range p.shadows {
		s.release()
	}
	p.launch = nil
}

type stored interface {
	uint8 | int8 | uint16 | int16 | int32 | int64
}

func at[M stored](bytes []byte, offset int64) *M { return (*M)(unsafe.Pointer(&bytes[offset])) }

func (c *compiler) access(in *ir.Instr) step {
	switch size := in.AccessSize(); {
	case size == 8:
		return accessAs[int64, int64](c, in)
	case size == 4:
		return accessAs[int32, int32](c, in)
	case in.Narrow == ir.S16:
		return accessAs[int16, int32](c, in)
	case in.Narrow == ir.U16:
		return accessAs[uint16, int32](c, in)
	case in.Narrow == ir.S8:
		return accessAs[int8, int32](c, in)
	}
	return accessAs[uint8, int32](c, in)
}

// accessAs compiles an access to what is an M in memory, and a V in a column.
func accessAs[M stored, V int32 | int64](c *compiler, in *ir.Instr) step {
	a, offsets, operand := c.areaOf(in.Root), c.of(in.Args[0]), view[V](c.of(in.Args[len(in.Args)-1]))
	if in.Op == ir.Store {
		return func(active []lane) []lane {
			bytes, stride := a.bytes, a.stride
			for _, i := range active {
				*at[M](bytes, int64(i)*stride+offsets[i]) = M(operand[i])
			}
			return active
		}
	}
	d := view[V](c.of(in.Result()))
	if !in.Op.IsWrite() {
		return func(active []lane) []lane {
			bytes, stride := a.bytes, a.stride
			for _, i := range active {
				d[i] = V(*at[M](bytes, int64(i)*stride+offsets[i]))
			}
			return active
		}
	}
	expected, update := view[V](c.of(in.Args[1])), updater(in)
	return func(active []lane) []lane {
		for _, i := range active {
			word := at[M](a.bytes, int64(i)*a.stride+offsets[i])
			if d[i] = V(*word); in.Op != ir.AtomicCAS || d[i] == expected[i] {
				*word = M(update(int64(*word), int64(operand[i])))
			}
		}
		return active
	}
}

// updater returns what an atomic makes of the bits of the old value and of its last operand.
func updater(in *ir.Instr) func(old, operand int64) int64 {
	op, t := in.AtomicOp(), in.Result().Type
	if !op.Is(ir.Lanewise) {
		return func(_, operand int64) int64 { return operand }
	} else if op.Is(ir.FloatArith) {
		t = t.Float()
	}
	return func(old, operand int64) int64 { return op.Apply(t, t, old, operand, 0) }
}
