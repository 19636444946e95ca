package interp

// Accesses, each checked against the machine's memory.

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/throng/throng/internal/ir"
)

// junk is what the IR leaves open, so that nothing comes to rely on zeros.
const junk = 0x5a5a5a5a5a5a5a5a

const pageSize = 4096

// Address returns the pointer to some of a Machine's Memory.
func Address(bytes []byte) int64 { return int64(uintptr(unsafe.Pointer(unsafe.SliceData(bytes)))) }

func put(bytes []byte, lane int64) { copy(bytes, binary.LittleEndian.AppendUint64(nil, uint64(lane))) }

func take(bytes []byte) int64 {
	var word [8]byte
	copy(word[:], bytes)
	return int64(binary.LittleEndian.Uint64(word[:]))
}

func (fr *frame) alloc(in *ir.Instr) Value {
	if fr.slots[in] == nil {
		fr.slots[in] = make([]byte, in.Imm)
		fr.Memory = append(fr.Memory, fr.slots[in])
	}
	for i := range fr.slots[in] {
		fr.slots[in][i] = junk & 0xff
	}
	return Value{Address(fr.slots[in])}
}

// find returns nil unless all the bytes are in one piece of memory.
func (m *Machine) find(address, size int64) []byte {
	for _, piece := range m.Memory {
		if offset := address - Address(piece); offset >= 0 && offset <= int64(len(piece))-size {
			return piece[offset:][:size]
		}
	}
	return nil
}

// hasPage reports whether some memory is in an address's page.
func (m *Machine) hasPage(address int64) bool {
	start := address &^ (pageSize - 1)
	return slices.ContainsFunc(m.Memory, func(piece []byte) bool {
		return len(piece) > 0 && Address(piece) < start+pageSize && start < Address(piece)+int64(len(piece))
	})
}

// atomics is held by any machine during an atomic access.
var atomics sync.Mutex

func (m *Machine) access(in *ir.Instr, args []Value) Value {
	t, size, base, last := in.AccessType(), in.AccessSize(), args[0][0], args[len(args)-1]
	at := func(offset int64) []byte {
		bytes := m.find(base+offset, size)
		if bytes == nil {
			panic(&Fault{in, fmt.Sprintf("no memory is at %#x", base+offset)})
		}
		return bytes
	}
	load := func(offset int64) int64 { return t.Normalise(in.Narrow.Extend(take(at(offset)))) }
	if in.Op.IsAtomic() {
		atomics.Lock()
		defer atomics.Unlock()
	}
	result, pattern := make(Value, t.Lanes()), in.Pattern()
	for j := range result {
		result[j] = t.Normalise(junk)
		switch own := int64(j) * size; in.Op {
		case ir.Load, ir.AtomicLoad:
			result[j] = load(own)
		case ir.LoadMasked:
			if last[j] != 0 {
				result[j] = load(own)
			}
		case ir.LoadPage:
			if m.find(base+own, size) != nil {
				result[j] = load(own)
			}
		case ir.LoadStrided:
			result[j] = load(int64(j) * in.Imm)
		case ir.Gather:
			result[j] = load(last[j] * in.Imm)
		case ir.GatherBelow:
			if uint64(args[1][j]) >= uint64(last[0]) {
				panic(&Fault{in, "an index is not below its bound"})
			}
			result[j] = load(args[1][j] * size)
		case ir.Store, ir.StoreStream:
			put(at(own), last[j])
		case ir.StoreMasked:
			if last[j] != 0 {
				put(at(own), args[1][j])
			}
		case ir.StoreFields:
			for k, field := range args[1:] {
				put(at(int64(pattern[j])+int64(k)*size), field[j])
			}
		case ir.AtomicSwap, ir.AtomicCAS:
			if result[j] = load(0); in.Op == ir.AtomicSwap || result[j] == args[1][0] {
				put(at(0), last[0])
			}
		case ir.AtomicAdd, ir.AtomicAnd, ir.AtomicOr:
			result[j] = load(0)
			put(at(0), in.AtomicOp().Apply(t, t, result[j], last[0], 0))
		default:
			panic(lacks(in))
		}
	}
	switch bytes := size * int64(t.Lanes()); {
	case in.Op == ir.LoadPage && (!m.hasPage(base) || !m.hasPage(base+bytes-1)):
		panic(&Fault{in, "it reaches a page that has none of its object"})
	case in.Op == ir.StoreStream && base%min(bytes, 64) != 0:
		panic(&Fault{in, "its address is not aligned"})
	}
	return result
}
