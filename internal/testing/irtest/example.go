package irtest

// Small functions in ir.VectorForm that between them use every operation. Whatever
// runs or rewrites vector code is tested by comparing it with the interpreter on these.

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/interp"
)

// The memory of an Example is a page of operands, each in a slot, and then a page for its result.
const (
	slot       = 512
	page       = 4096
	MemorySize = 2 * page
)

// An Example is a function of a pointer to MemorySize bytes that start a page.
type Example struct {
	*ir.Func
	Title string
	// HasConstant says that another example is the same, but for a constant operand.
	HasConstant bool
	operands    []ir.Type
	result      ir.Type
}

// Callee is the function that examples call.
func Callee() *ir.Func {
	b := ir.NewBuilder("callee", nil, []ir.Type{ir.I64})
	b.Func.Vector = true
	b.Return(b.Op(ir.Sub, b.Param(ir.I64, ""), b.Param(ir.I64, "")))
	return b.Finish()
}

// An example is one that is being built.
type example struct {
	*ir.Builder
	memory   *ir.Value
	operands []ir.Type
}

// operand loads the next.
func (e *example) operand(t ir.Type) *ir.Value {
	e.operands = append(e.operands, t)
	at := slot * int64(len(e.operands)-1)
	if t.IsBool() {
		return e.OpConst(ir.LtS, e.Field(t.Int(), e.memory, at), 0)
	}
	return e.Field(t, e.memory, at)
}

type examples []Example

// add builds one. What build returns, unless that is nil, is its result.
func (list *examples) add(title string, build func(e *example) *ir.Value) {
	e := &example{Builder: ir.NewBuilder(fmt.Sprint("example", len(*list)), nil, nil)}
	e.Func.Vector, e.memory = true, e.Param(ir.Ptr, "memory")
	t := ir.Void
	if v := build(e); v != nil {
		if t = v.Type; t.IsBool() {
			v = e.Resize(ir.I32, v)
		}
		e.SetFields(e.memory, page, v)
	}
	e.Return()
	*list = append(*list, Example{Func: e.Finish(), Title: title, operands: e.operands, result: t})
}

// Examples returns those for scalars, and for gangs of some registers that each have so many 32-bit lanes.
func Examples(lanes int, registers ...int) []Example {
	var list examples
	list.arithmetic(1)
	list.scalars()
	list.permutations(lanes)
	list.add("mask bits of shorts", func(e *example) *ir.Value {
		return e.Convert(ir.MaskBits, ir.I64, e.OpConst(ir.LtS, e.operand(ir.I16.Times(4*lanes)), 9))
	})
	for _, n := range registers {
		list.arithmetic(lanes * n)
		list.lanes(lanes * n)
		list.accesses(ir.I32, lanes*n)
		if n%2 == 0 {
			list.shorts(lanes * n)
			list.accesses(ir.I16, lanes*n)
		}
	}
	return list
}

// ByteExamples returns those for a register of so many bytes.
func ByteExamples(lanes int) []Example {
	var list examples
	list.bytes(lanes)
	return list
}

// Memory returns memory for an example, on the heap.
func Memory() []byte {
	bytes := make([]byte, MemorySize+page)
	return bytes[-uintptr(unsafe.Pointer(&bytes[0]))%page:][:MemorySize]
}

var floatEdges = []float64{
	0, 0.49999997, 0.49999999999999994, 0.5, 1, 1.5, 2.5, 3, 1e-40, 1e-310, 0x1p23 + 1, 0x1p31 - 128, 0x1p31 - 0.5, 0x1p31,
	0x1p32, 0x1p52 + 1, 0x1p63, 0x1p63 + 0x1p40, 0x1p64, math.MaxFloat32, math.Inf(1), math.NaN(),
}

// fill gives the operands awkward values, or in some rounds only plain ones.
func (e Example) fill(memory []byte, round uint64) {
	rng := rand.New(rand.NewPCG(round, 0))
	for at := 0; at < len(memory); at += 8 {
		binary.LittleEndian.PutUint64(memory[at:], rng.Uint64())
	}
	for i, t := range e.operands {
		edges, size := Edges(t.Int().Elem()), int(t.Int().Elem().Size())
		for j := range t.Lanes() {
			bits, x := edges[rng.IntN(len(edges))], math.Copysign(floatEdges[rng.IntN(len(floatEdges))], rng.NormFloat64())
			switch {
			case round%4 == 0 || rng.IntN(3) == 0:
				bits, x = rng.Int64()>>(13+rng.IntN(50)), rng.NormFloat64()*1000
			case round%4 == 1 && t.IsBool():
				bits = -1
			case rng.IntN(3) == 0:
				bits = int64(rng.Uint64())
			}
			if t.Elem() == ir.F32 {
				bits = int64(math.Float32bits(float32(x)))
			} else if t.Elem() == ir.F64 {
				bits = int64(math.Float64bits(x))
			}
			copy(memory[i*slot+j*size:][:size], binary.LittleEndian.AppendUint64(nil, uint64(bits)))
			if i > 0 && t == e.operands[i-1] && rng.IntN(6) == 0 { // so that comparisons tie
				copy(memory[i*slot+j*size:][:size], memory[(i-1)*slot+j*size:])
			}
		}
	}
}

// Interpret runs an example, or what a pass has made of one.
func Interpret(t testing.TB, f *ir.Func, memory []byte) {
	t.Helper()
	m := interp.Machine{Funcs: []*ir.Func{Callee()}, Memory: [][]byte{memory}}
	if _, err := m.Call(f, interp.Value{interp.Address(memory)}); err != nil {
		t.Fatalf("%v\n%s", err, f)
	}
}

// Compare reports whether run does to memory what the interpreter does, in some rounds. Any NaN is as good as another.
func (e Example) Compare(t testing.TB, memory []byte, rounds uint64, run func()) bool {
	t.Helper()
	for round := range rounds {
		e.fill(memory, round)
		Interpret(t, e.Func, memory)
		want := e.words(memory)
		e.fill(memory, round)
		run()
		for i, got := range e.words(memory) {
			if got != want[i] {
				at := 4 * i % slot &^ 7
				t.Errorf("%s, round %d: at byte %d got %#x, want %#x; operands there %x %x", e.Title, round, 4*i-page, got, want[i], memory[at:][:8], memory[slot+at:][:8])
				return false
			}
		}
	}
	return true
}

func (e Example) words(memory []byte) []uint32 {
	words := slices.Clone(unsafe.Slice((*uint32)(unsafe.Pointer(&memory[0])), len(memory)/4))
	for j := range e.result.Lanes() {
		switch lane := words[page/4+j*int(e.result.Elem().Size()/4):]; {
		case e.result.Elem() == ir.F32 && lane[0]<<1 > 0xff<<24:
			lane[0] = 1
		case e.result.Elem() == ir.F64 && math.IsNaN(math.Float64frombits(uint64(lane[1])<<32|uint64(lane[0]))):
			lane[0], lane[1] = 1, 1
		}
	}
	return words
}

// Dispatcher returns a function that is given two words, the number of an example and its memory, and calls that.
func Dispatcher(name string, list []Example) *ir.Func {
	b := ir.NewBuilder(name, nil, nil)
	b.Func.Vector = true
	call := b.Param(ir.Ptr, "call")
	number, memory := b.Field(ir.I64, call, 0), b.Field(ir.Ptr, call, 8)
	for i, e := range list {
		b.When(b.OpConst(ir.Eq, number, int64(i)), func() { b.Emit(ir.Call, nil, ir.Attrs{Sym: e.Name}, memory) })
	}
	b.Return()
	return b.Finish()
}
