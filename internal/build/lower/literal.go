package lower

// Arrays and structs of constants. Package ssa fills a variable element by element. Here it starts
// as a copy of data instead, and the linker drops the copy if it finds that nothing changes it.

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"go/constant"
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/layout"
)

// An initialiser is the constants that are stored in a variable before anything looks at it.
type initialiser struct {
	image []byte // nil if the variable starts as zero
	// load, if set, is all else that uses the variable, which then needs no memory.
	load *ssa.UnOp
}

// A piece is a store of a constant.
type piece struct {
	store        *ssa.Store
	offset, size int64
	image        []byte // nil for zero
}

// An image is not worth its size if it has more than smallImage bytes, and maxSparseness for each that is stored.
const smallImage, maxSparseness = 4096, 16

// initialiserOf also notes as absorbed the instructions that its result stands for.
func (f *function) initialiserOf(v *ssa.Alloc) initialiser {
	init, known := f.initialisers[v]
	t := f.Layout(v.Type()).Elem
	if known || t.Kind != reflect.Array && t.Kind != reflect.Struct || t.HasPointers() {
		return init
	}
	f.initialisers[v] = init // it may be assigned its own value
	pieces, addresses, next := f.findPieces(v)
	var stored int64
	for _, p := range pieces {
		stored += int64(len(p.image))
	}
	if stored > 0 && t.Size <= max(smallImage, maxSparseness*stored) {
		init.image = make([]byte, t.Size)
		for _, p := range pieces {
			clear(init.image[p.offset:][:p.size])
			copy(init.image[p.offset:], p.image)
			f.absorbed[p.store] = true
			if load, ok := p.store.Val.(*ssa.UnOp); ok && len(Users(load)) == 1 {
				f.absorbed[load] = true
			}
		}
		if load, ok := next.(*ssa.UnOp); ok && load.X == v && f.isOnlyInitialised(addresses, load) {
			init.load = load
			for p := range addresses {
				f.absorbed[p.(ssa.Instruction)] = true
			}
		}
	}
	f.initialisers[v] = init
	return init
}

// findPieces follows a variable from its declaration up to the next instruction that may
// read it. It also returns the addresses in it that it has met, with their offsets.
func (f *function) findPieces(v *ssa.Alloc) (pieces []piece, addresses map[ssa.Value]int64, next ssa.Instruction) {
	addresses = map[ssa.Value]int64{v: 0}
	isInside := func(p *ssa.Value) bool { _, ok := addresses[*p]; return ok }
	var computed int64 // the end of all else that has been stored, which a piece must not overtake
	var operands []*ssa.Value
	for _, in := range v.Block().Instrs[f.places[v]+1:] {
		if operands = in.Operands(operands[:0]); !slices.ContainsFunc(operands, isInside) {
			continue
		}
		switch in := in.(type) {
		case *ssa.DebugRef:
		case *ssa.FieldAddr:
			addresses[in] = addresses[in.X] + f.Layout(in.X.Type()).Elem.Fields[in.Field].Offset
		case *ssa.IndexAddr:
			array := f.Layout(in.X.Type()).Elem
			i, ok := in.Index.(*ssa.Const)
			if !ok || i.Uint64() >= uint64(array.Len) {
				return pieces, addresses, in
			}
			addresses[in] = addresses[in.X] + i.Int64()*array.Elem.Size
		case *ssa.Store:
			if isInside(&in.Val) {
				return pieces, addresses, in
			}
			offset, size := addresses[in.Addr], f.Layout(in.Val.Type()).Size
			if image, ok := f.imageOf(in.Val); ok && offset >= computed {
				pieces = append(pieces, piece{in, offset, size, image})
			} else {
				computed = max(computed, offset+size)
			}
		default:
			return pieces, addresses, in
		}
	}
	return pieces, addresses, nil
}

func (f *function) isOnlyInitialised(addresses map[ssa.Value]int64, load *ssa.UnOp) bool {
	for p := range addresses {
		for _, user := range Users(p) {
			address, _ := user.(ssa.Value)
			if _, inside := addresses[address]; !inside && !f.absorbed[user] && user != load {
				return false
			}
		}
	}
	return true
}

// imageOf returns the bytes of a value without pointers, if it is a constant or a literal of those.
func (f *function) imageOf(v ssa.Value) (image []byte, ok bool) {
	switch v := v.(type) {
	case *ssa.Const:
		if t := f.Layout(v.Type()); v.Value != nil {
			image = make([]byte, t.Size)
			putConstant(image, t, v.Value)
		}
		return image, true
	case *ssa.UnOp:
		if variable, ok := v.X.(*ssa.Alloc); ok && v.Op == token.MUL {
			init := f.initialiserOf(variable)
			return init.image, init.load == v
		}
	}
	return nil, false
}

// literal returns the value that has some bytes.
func (f *function) literal(t *layout.Type, image []byte) (v value) {
	if isBig(t) {
		name := fmt.Sprintf("literal#%.16x", sha256.Sum256(image))
		f.Program.Constants[name] = &ir.Constant{Data: image}
		return value{f.Value(ir.Var, ir.Ptr, ir.Attrs{Sym: name})}
	}
	for _, l := range leavesOf(t) {
		var bits [8]byte
		copy(bits[:l.narrow.Size(l.t)], image[l.offset:])
		v = append(v, f.Const(l.t, l.narrow.Extend(int64(binary.LittleEndian.Uint64(bits[:])))))
	}
	return v
}

// putConstant writes a number or a bool as memory has it.
func putConstant(to []byte, t *layout.Type, c constant.Value) {
	parts := constantBits(t, c)
	size := t.Size / int64(len(parts))
	for i, bits := range parts {
		copy(to[int64(i)*size:][:size], binary.LittleEndian.AppendUint64(nil, uint64(bits)))
	}
}
