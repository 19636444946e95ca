package scaling

// The shapes, built as package lower would: variables are memory, and every index is checked.

import (
	"fmt"

	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/layout"
)

// A kernel changes x, which starts as an input and ends as the output.
type kernel struct {
	*ir.Builder
	thread *ir.Value
	x      ir.Cell
}

func (k *kernel) element(slice string, i *ir.Value) *ir.Value {
	header := k.Value(ir.Var, ir.Ptr, ir.Attrs{Sym: slice})
	length := k.Field(ir.I64, header, layout.Word)
	k.Check(k.Op(ir.LtU, i, length), ir.FaultIndex, i, length)
	return k.Index(k.Field(ir.Ptr, header, 0), i, ir.I32.Size())
}

func (k *kernel) input(i *ir.Value) *ir.Value { return k.Field(ir.I32, k.element("p.in", i), 0) }

func (k *kernel) index() *ir.Value { return k.Resize(ir.I64, k.x.Get()) }

// stir returns something of v that does not fold, and that differs for each i.
func (k *kernel) stir(v *ir.Value, i int) *ir.Value {
	return k.OpConst(ir.Xor, k.OpConst(ir.Mul, v, 2*int64(i)+3), int64(i)+1)
}

func (k *kernel) mix(i int) { k.x.Set(k.stir(k.x.Get(), i)) }

func (k *kernel) gather() { k.x.Apply(ir.Add, k.input(k.index())) }

func (k *kernel) below(i int) *ir.Value { return k.OpConst(ir.LtS, k.x.Get(), int64(i)) }

func repeat(step func(k *kernel, i int)) func(*kernel, int) {
	return func(k *kernel, n int) {
		for i := range n {
			step(k, i)
		}
	}
}

func looped(build func(*kernel, int)) func(*kernel, int) {
	return func(k *kernel, n int) { k.Times(k.index(), func(*ir.Value) { build(k, n) }) }
}

// Shapes lists them all.
var Shapes = []Shape{
	{"arithmetic", 24_000, repeat((*kernel).mix)},
	{"gathers", 8000, repeat(func(k *kernel, _ int) { k.gather() })},
	{"gathers in a loop", 8000, looped(repeat(func(k *kernel, _ int) { k.gather() }))},
	{"neighbours", 8000, repeat(func(k *kernel, i int) { k.x.Apply(ir.Add, k.input(k.OpConst(ir.Add, k.thread, int64(i)))) })},
	{"stores", 6000, repeat(func(k *kernel, i int) {
		k.SetFields(k.element("p.out", k.OpConst(ir.Add, k.thread, int64(i))), 0, k.stir(k.x.Get(), i))
	})},
	{"checks", 12_000, repeat(func(k *kernel, i int) { k.Check(k.OpConst(ir.Ne, k.stir(k.x.Get(), i), 0), ir.FaultDivide) })},
	{"slices", 8000, repeat(func(k *kernel, i int) {
		k.x.Apply(ir.Add, k.Field(ir.I32, k.element(fmt.Sprint("p.slice", i), k.thread), 0))
	})},
	{"written slices", 8000, repeat(func(k *kernel, i int) {
		p := k.element(fmt.Sprint("p.slice", i), k.thread)
		k.SetFields(p, 0, k.Op(ir.Add, k.Field(ir.I32, p, 0), k.x.Get()))
	})},
	{"prints", 5000, repeat(printLine)},
	{"selects", 12_000, repeat(func(k *kernel, i int) { k.When(k.below(i), func() { k.mix(i) }) })},
	{"ifs", 4000, repeat(func(k *kernel, i int) { k.When(k.below(i), k.gather) })},
	{"returns", 8000, repeat(func(k *kernel, i int) {
		k.If(k.below(i), func() { k.Return() })
		k.mix(i)
	})},
	{"switch", 8000, cases},
	{"loops", 4000, repeat(func(k *kernel, i int) { k.Times(k.index(), func(*ir.Value) { k.mix(i) }) })},
	{"nested ifs", 3600, nestedIfs},
	{"nested loops", 4000, nestedLoops},
	{"variables", 8000, variables},
	{"shift register", 20_000, shiftRegister},
	{"table", 40_000, table},
	{"barriers", 4000, barriers},
	{"switch after a barrier", 8000, func(k *kernel, n int) { barriers(k, 1); cases(k, n) }},
	{"prints in a loop", 5000, looped(repeat(printLine))},
}

func printLine(k *kernel, i int) {
	boxed, args := k.local(ir.I32.Size()), k.local(2*layout.Word)
	k.SetFields(boxed, 0, k.stir(k.x.Get(), i))
	k.SetFields(args, 0, k.Value(ir.TypeRef, ir.Ptr, ir.Attrs{Sym: "int32"}), k.Value(ir.Erase, ir.Ptr, ir.Attrs{Sym: "int32"}, boxed))
	linker.Send(k.Builder, ir.Prints, linker.Sprintln, []*ir.Value{k.Const(ir.Ptr, 0), k.Int(0)}, []*ir.Value{args, k.Int(1)})
}

func (k *kernel) local(size int64) *ir.Value { return k.Value(ir.Alloc, ir.Ptr, ir.Attrs{Imm: size}) }

func cases(k *kernel, n int) {
	x := k.x.Get()
	k.Block(nil, func(done *ir.Instr) {
		for i := range n {
			k.If(k.OpConst(ir.Eq, x, int64(i)), func() {
				k.mix(i)
				k.Br(done)
			})
		}
		k.Br(done)
	})
}

func nestedIfs(k *kernel, n int) {
	if n > 0 {
		k.When(k.below(n), func() {
			k.gather()
			nestedIfs(k, n-1)
			k.mix(n)
		})
	}
}

func nestedLoops(k *kernel, n int) {
	if n > 0 {
		k.Times(k.index(), func(*ir.Value) {
			nestedLoops(k, n-1)
			k.mix(n)
		})
	}
}

// variables are all live through a loop, which changes each.
func variables(k *kernel, n int) {
	cells := make([]ir.Cell, n)
	for i := range cells {
		cells[i] = k.NewCell("v", k.stir(k.x.Get(), i))
	}
	k.Times(k.index(), func(*ir.Value) {
		for i, c := range cells {
			c.Apply(ir.Add, cells[(i+1)%n].Get())
		}
	})
	for _, c := range cells {
		k.x.Apply(ir.Xor, c.Get())
	}
}

// shiftRegister takes n iterations to bring x to its first variable.
func shiftRegister(k *kernel, n int) {
	cells := make([]ir.Cell, n, n+1)
	for i := range cells {
		cells[i] = k.NewCell("v", k.Const(ir.I32, 0))
	}
	cells = append(cells, k.x)
	k.Times(k.Resize(ir.I64, k.input(k.Int(0))), func(*ir.Value) {
		for i := range n {
			cells[i].Set(k.OpConst(ir.Add, cells[i+1].Get(), 1))
		}
	})
	k.x.Set(cells[0].Get())
}

// table fills a local array element by element, and indexes it.
func table(k *kernel, n int) {
	array := k.local(int64(n) * ir.I32.Size())
	for i := range int64(n) {
		k.SetFields(array, i*ir.I32.Size(), k.x.Get())
	}
	k.x.Set(k.Field(ir.I32, k.Index(array, k.index(), ir.I32.Size()), 0))
}

func barriers(k *kernel, n int) {
	shared, own := k.Value(ir.Share, ir.Ptr, ir.Attrs{Imm: 4096, Sym: ir.SharedVariable}), k.Value(ir.LocalID, ir.I64, ir.Attrs{})
	for i := range n {
		k.SetFields(k.Index(shared, own, ir.I32.Size()), 0, k.x.Get())
		k.Emit(ir.Barrier, nil, ir.Attrs{})
		k.x.Apply(ir.Add, k.stir(k.Field(ir.I32, k.Index(shared, k.OpConst(ir.Add, own, 1), ir.I32.Size()), 0), i))
	}
}
