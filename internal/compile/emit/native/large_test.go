package native

// Functions that outgrow the immediates and the reach of short instructions.

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/throng/throng/internal/compile/vector/legalise"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/sys/jit"
	"github.com/throng/throng/internal/testing/irtest"
	"github.com/throng/throng/internal/testing/throngtest"
)

// agree runs a function of some random memory, which build writes, beside the interpreter.
func agree(t *testing.T, unit target.Target, size int, build func(b *ir.Builder, memory *ir.Value)) (imageSize int) {
	t.Helper()
	b := ir.NewBuilder("large", nil, nil)
	b.Func.Vector = true
	build(b, b.Param(ir.Ptr, "memory"))
	b.Return()
	f := b.Finish()
	object := Assemble([]*ir.Func{irtest.Callee(), legalise.Func(f, unit)}, unit.ISA, false)
	if !unit.Runs() {
		return len(object.Image)
	}
	code, err := jit.Load(object.Image, object.Entry, object.Stack)
	if err != nil {
		t.Fatal(err)
	}
	got := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(got) // which never fails
	want := slices.Clone(got)
	irtest.Interpret(t, f, want)
	if code.Call(unsafe.Pointer(&got[0])); !bytes.Equal(got, want) {
		at := 0
		for got[at] == want[at] {
			at++
		}
		t.Errorf("from byte %d got %x, want %x", at, got[at:min(at+16, size)], want[at:min(at+16, size)])
	}
	return len(object.Image)
}

// Spills, arrays and the return address all lie beyond a large variable.
func TestLargeFrames(t *testing.T) {
	eachTarget(t, func(t *testing.T, unit target.Target) {
		for _, size := range []int64{192, 4032, 16 << 10, 32704, 64 << 10, 1<<24 - 64, 1<<24 + 4096 + 64} {
			agree(t, unit, 8192, func(b *ir.Builder, memory *ir.Value) {
				variables := []*ir.Value{b.Value(ir.Alloc, ir.Ptr, ir.Attrs{Imm: size}), b.Value(ir.Alloc, ir.Ptr, ir.Attrs{Imm: 8})}
				var live []*ir.Value
				for i, elem := range slices.Repeat([]ir.Type{ir.I64, ir.I32, unit.Register(ir.I32)}, 16) {
					live = append(live, b.Field(elem, memory, 64*int64(i)))
				}
				array := b.Spill(live[2], live[5], live[8], live[11])
				b.SetFields(variables[0], size-8, live[0])
				b.SetFields(variables[1], 0, b.Call(irtest.Callee().Name, ir.I64, live[3], live[6]))
				live = append(live, b.Field(ir.I64, variables[0], size-8), b.Field(ir.I64, variables[1], 0), b.Extract(array, b.OpConst(ir.And, live[0], 15)))
				b.SetFields(memory, 4096, live...)
			})
		}
	})
}

func TestFarOffsets(t *testing.T) {
	const middle = 1<<24 + 1<<16
	eachTarget(t, func(t *testing.T, unit target.Target) {
		if !unit.Runs() {
			return
		}
		agree(t, unit, 2*middle, func(b *ir.Builder, memory *ir.Value) {
			// The call hides where the pointer is from.
			p := b.Index(memory, b.Call(irtest.Callee().Name, ir.I64, b.Int(middle), b.Int(0)), 1)
			for _, elem := range []ir.Type{ir.I32, ir.I64, unit.Register(ir.I32), ir.I32.Times(2 * unit.Lanes())} {
				for bit := 7; bit <= 24; bit++ {
					for _, step := range []int64{-elem.Size(), -1, 0, 1, 16} {
						offset := 1<<bit + step
						x, y := b.Field(elem, p, offset), b.Field(elem, p, -offset)
						b.SetFields(p, offset, b.Op(ir.Add, x, y))
						b.SetFields(p, -offset, b.Op(ir.Sub, x, y))
					}
				}
			}
		})
	})
}

// awkwardConstant is likely to be one that some instruction has an immediate for, or nearly.
func awkwardConstant(rng *rand.Rand) int64 {
	var n uint64
	switch rng.IntN(5) {
	case 0:
		n = rng.Uint64()
	case 1:
		n = rng.Uint64N(1<<(4+4*rng.IntN(4))) << (4 * rng.IntN(16))
	case 2:
		n = rng.Uint64() & 0x0101010101010101 * 0xff
	case 3:
		n = math.Float64bits(float64(rng.IntN(64)) / 8)
	default:
		n = uint64(math.Float32bits(float32(rng.IntN(64)) / 8))
	}
	period := 8 << rng.IntN(4)
	for n &= 1<<period - 1; period < 64; period *= 2 {
		n |= n << period
	}
	return int64(n) ^ -rng.Int64N(2)
}

// mix combines values with some constants, in a way that does not fold.
func mix(b *ir.Builder, rng *rand.Rand, values []*ir.Value, constants int, constant func(*rand.Rand) int64) []*ir.Value {
	values = slices.Clone(values)
	for range constants / 2 {
		v := &values[rng.IntN(len(values))]
		*v = b.OpConst(ir.Xor, b.OpConst(ir.Add, *v, constant(rng)), constant(rng))
	}
	return values
}

func TestThousandsOfConstants(t *testing.T) {
	eachTarget(t, func(t *testing.T, unit target.Target) {
		agree(t, unit, 512, func(b *ir.Builder, memory *ir.Value) {
			var values []*ir.Value
			for _, elem := range []ir.Type{ir.I32, ir.I64, unit.Register(ir.I16), unit.Register(ir.I32), unit.Register(ir.I64)} {
				values = append(values, b.Field(elem, memory, 0))
			}
			b.SetFields(memory, 64, mix(b, rand.New(rand.NewPCG(1, 1)), values, 5000, awkwardConstant)...)
		})
	})
}

func TestBranchesAndConstantsPastAMebibyte(t *testing.T) {
	throngtest.NeedFull(t)
	eachTarget(t, func(t *testing.T, unit target.Target) {
		if !unit.Runs() {
			return
		}
		rng, vector := rand.New(rand.NewPCG(1, 1)), unit.Register(ir.I64)
		size := agree(t, unit, 512, func(b *ir.Builder, memory *ir.Value) {
			b.Count(4, 1, func(i *ir.Value) {
				b.SetFields(memory, 64, mix(b, rng, []*ir.Value{b.Field(vector, memory, 64)}, 1000, (*rand.Rand).Int64)...)
				b.When(b.OpConst(ir.Ne, i, 2), func() {
					b.SetFields(memory, 0, mix(b, rng, []*ir.Value{b.Field(ir.I64, memory, 0)}, 90_000, (*rand.Rand).Int64)...)
				})
			})
		})
		if size <= 1<<20 {
			t.Errorf("the code has only %d bytes", size)
		}
	})
}
