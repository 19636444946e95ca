package soften

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/throngtest"
)

// soften is Float64, with a check of all that it promises of any kernel.
func soften(t *testing.T, f *ir.Func) (*ir.Func, []*ir.Func) {
	t.Helper()
	before := f.String()
	soft, library := Float64(f)
	if err := ir.Verify(soft); err != nil {
		t.Fatalf("%v\n%s", err, soft)
	}
	if f.String() != before {
		t.Errorf("the original has changed:\n%s", f)
	}
	if strings.Contains(soft.String(), ":f64") || len(soft.Params) != len(f.Params) || !slices.Equal(soft.Roots, f.Roots) {
		t.Errorf("float64 is left, or parameters or roots have changed:\n%s", soft)
	}
	var called, given []string
	for in := range ir.All(soft.Body) {
		if in.Op == ir.Call {
			called = append(called, in.Sym)
		}
		if in.Pos == nil {
			t.Errorf("%s has lost its position", in.Op)
		}
	}
	for _, callee := range library {
		given = append(given, callee.Name)
	}
	if slices.Sort(called); !slices.Equal(slices.Compact(called), given) {
		t.Errorf("the kernel calls %v, and the library is %v", called, given)
	}
	if at := Uses(f); (at != nil) != (library != nil) {
		t.Errorf("Uses gives %v, and the library is %v", at, given)
	}
	return soft, library
}

var notable = []float64{0, 0x1p-1074, 0x1p-1022, 0x1p-149, 0x1p-126, 0.5, 1, 2.5, 0x1p52, 0x1p63, math.MaxFloat32, math.MaxFloat64, math.Inf(1), math.NaN()}

// operand returns random bits for a value of type t.
func operand(rng *rand.Rand, t ir.Type) int64 {
	var x float64
	switch kind := rng.IntN(4); {
	case t == ir.Bool:
		return rng.Int64N(2)
	case kind == 0 || t.IsInt():
		return int64(rng.Uint64()) >> (kind * rng.IntN(22))
	case kind == 1:
		x = math.Ldexp(rng.NormFloat64(), rng.IntN(70)-5)
	default:
		x = math.Copysign(notable[rng.IntN(len(notable))], rng.NormFloat64())
		if kind == 2 {
			x *= float64(rng.IntN(1000)) / 8
		}
	}
	if t == ir.F32 {
		return int64(math.Float32bits(float32(x)))
	}
	return int64(math.Float64bits(x))
}

func same(x, y *ir.Value) bool {
	return x.Bits == y.Bits || x.Type.IsFloat() && math.IsNaN(x.Float()) && math.IsNaN(y.Float())
}

// agree compares f with its soft form, and with that when all of it that can be is interpreted.
func agree(t *testing.T, f *ir.Func, result ir.Type) {
	t.Helper()
	soft, library := soften(t, f)
	runs := 200
	if throngtest.Full() {
		runs = 2000
	}
	compare(t, f, soft, machine{library: library}, result, runs)
	interpreted, tables := interpretWithin(t, soft, library, limits{-1, -1, -1})
	compare(t, f, interpreted, machine{library: library, private: tables}, result, runs/10)
}

// compare runs two kernels on random arguments and memory, and compares their reports and what they leave at offset 0.
func compare(t *testing.T, f, soft *ir.Func, m machine, result ir.Type, runs int) {
	t.Helper()
	rng, compared := rand.New(rand.NewPCG(1, 2)), 0
	for range runs {
		var args []int64
		for _, p := range f.Params {
			args = append(args, operand(rng, p.Type))
		}
		original := machine{memory: make([]byte, 16)}
		original.store(8, constant(ir.F64, operand(rng, ir.F64)))
		softened := m
		softened.memory = slices.Clone(original.memory)
		original.call(f, args...)
		softened.call(soft, args...)
		if original.unfixed {
			continue
		}
		compared++
		if got, want := softened.load(result, 0), original.load(result, 0); softened.unfixed || !same(got, want) {
			t.Fatalf("%#x gives %#x, want %#x\n%s", args, got.Bits, want.Bits, soft)
		}
		if !slices.EqualFunc(softened.reports, original.reports, func(a, b *ir.Instr) bool { return a.Pos == b.Pos && slices.EqualFunc(a.Args, b.Args, same) }) {
			t.Fatalf("%#x gives other reports\n%s", args, soft)
		}
	}
	if compared < runs/4 {
		t.Errorf("only %d of %d runs had a fixed result", compared, runs)
	}
}

// applications returns a kernel for each way in which op can involve float64.
func applications(op ir.Op) (kernels []*ir.Func) {
	for in := range op.Instances() {
		at, root := &ir.Pos{}, &ir.Root{Written: true}
		store := &ir.Instr{Op: ir.Store, Attrs: ir.Attrs{Root: root}, Args: []*ir.Value{constant(ir.I64, 0), in.Result()}, Pos: at}
		if in.Pos = at; involvesFloat64(in) {
			kernels = append(kernels, &ir.Func{Params: in.Args, Roots: []*ir.Root{root}, Body: []*ir.Instr{in, store, {Op: ir.Return, Pos: at}}})
		}
	}
	return kernels
}

func TestEveryOperation(t *testing.T) {
	called := map[string]bool{}
	for op := range ir.Ops(ir.KernelForm) {
		for _, f := range applications(op) {
			result := f.Body[0].Result().Type
			t.Run(fmt.Sprintf("%s%v%s", op, ir.Types(f.Params), result), func(t *testing.T) { agree(t, f, result) })
			_, library := Float64(f)
			for _, callee := range library {
				called[callee.Name] = true
			}
		}
	}
	for _, name := range libraryNames(t) {
		if !called[name] {
			t.Errorf("no operation calls %s", name)
		}
	}
}

func TestControlFlowAndMemory(t *testing.T) {
	agree(t, kernel(t, "%x:f64 %n:i32 %y:f64", `
		%first:f64 = load 8:i64 $0
		%rounds:i32 = and %n 3:i32
		%sum:f64 = block ^0 {
			%i:i32 %acc:f64 = loop 0:i32 %first {
				%done:bool = les %rounds %i
				if %done {
					br ^0 %acc
				}
				%small:bool = flt %acc %y
				if %small {
					br ^0 -0:f64
				}
				%scaled:f64 = fmul %acc 0.1:f64
				%next:f64 = fsub %scaled %x
				%j:i32 = add %i 1:i32
				continue %j %next
			}
		}
		store 0:i64 %sum $0`), ir.F64)
}

func TestMovingNeedsNoLibrary(t *testing.T) {
	f := kernel(t, "%x:f64 %unused:f64", `
		%y:f64 = load 8:i64 $0
		%minus:f64 = fneg %y
		%z:f64 = copysign %x %minus
		store 0:i64 %z $0`)
	agree(t, f, ir.I64)
	if at := Uses(f); at != nil {
		t.Errorf("Uses gives %s", at)
	}
}

func TestKernelWithoutFloat64IsUntouched(t *testing.T) {
	f := kernel(t, "%x:f32 %n:i64", fmt.Sprintf(`
		%%y:f32 = fadd %%x %%x
		%%bits:i32 = bitcast %%y
		%%a:i32 = atomicupdate 0:i64 %%bits #%d $0
		%%b:i64 = atomicupdate 8:i64 %%n #%d $0`, ir.FAdd, ir.MinS))
	if soft, library := soften(t, f); soft != f || library != nil {
		t.Errorf("got %d functions and\n%s", len(library), soft)
	}
}

func TestAtomicUpdate(t *testing.T) {
	for _, op := range []ir.Op{ir.FAdd, ir.FMin, ir.FMax} {
		update := fmt.Sprintf("%%bits:i64 = bitcast %%x\n%%old:i64 = atomicupdate 8:i64 %%bits #%d $0\n", op)
		agree(t, kernel(t, "%x:f64", update+"store 0:i64 %old $0"), ir.I64)
		agree(t, kernel(t, "%x:f64", update+"%new:f64 = load 8:i64 $0\nstore 0:i64 %new $0"), ir.F64)
	}
}

func TestAtomicUpdateRetries(t *testing.T) {
	number := func(x float64) *ir.Value { return constant(ir.F64, int64(math.Float64bits(x))) }
	// No value has the type f64 here.
	soft, library := soften(t, kernel(t, "%bits:i64", fmt.Sprintf("%%old:i64 = atomicupdate 8:i64 %%bits #%d $0\nstore 0:i64 %%old $0", ir.FAdd)))
	m, rivals := &machine{library: library, memory: make([]byte, 16)}, 3
	m.beforeAtomic = func(in *ir.Instr) {
		if in.Op == ir.AtomicCAS && rivals > 0 {
			rivals--
			m.store(8, number(m.load(ir.F64, 8).Float()+10))
		}
	}
	m.call(soft, number(0.5).Bits)
	if old, sum := m.load(ir.F64, 0).Float(), m.load(ir.F64, 8).Float(); old != 30 || sum != 30.5 {
		t.Errorf("went from %v to %v, want 30 and 30.5", old, sum)
	}
}

// insideLibrary makes it seem that in was inlined from a library's function.
func insideLibrary(in *ir.Instr) {
	in.Pos = &ir.Pos{File: "library.go", Func: &ir.Origin{Name: "library.F", Flags: ir.Library}, Caller: in.Pos}
}

func TestUsesNamesTheUsersLine(t *testing.T) {
	f := kernel(t, "%x:f64", `
		%a:f64 = fabs %x @2:1
		%b:f64 = sqrt %a @3:7
		%c:f64 = floor %b @4:1
		store 0:i64 %c $0`)
	insideLibrary(f.Body[1])
	if at := Uses(f); at.String() != "k.go:3:7" {
		t.Errorf("got %s", at)
	}
}
