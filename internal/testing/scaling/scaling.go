// Package scaling builds kernels of any size, in each of the ways in which a kernel can be
// large, and compiles them from link to machine code. Its tests show that this takes linear time.
package scaling

import (
	"reflect"

	"github.com/throng/throng/internal/compile/emit/native"
	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/layout"
)

// A Shape is a way to be large.
type Shape struct {
	Name string
	// Most is a size at which it has tens of thousands of operations, and no more than linker.MaxOperations.
	Most  int
	build func(k *kernel, n int)
}

const kernelName = "p.kernel"

// Program returns one that holds the shape at some size, as the body of a For.
func (s Shape) Program(n int) *ir.Program {
	origin := &ir.Origin{Name: kernelName, Pos: &ir.Pos{File: "kernel.go"}}
	k := &kernel{Builder: ir.NewBuilder(kernelName, origin, nil)}
	k.Pos, k.thread = origin.Pos, k.Param(ir.I64, "i")
	k.x = k.NewCell("x", k.input(k.thread))
	s.build(k, n)
	k.Store(ir.Whole, k.element("p.out", k.thread), k.x.Get())
	k.Return()
	p := &ir.Program{Funcs: map[string]string{kernelName: k.Finish().String()}, Layouts: &layout.Table{}}
	p.Types = map[string]*ir.TypeInfo{"int32": {Layout: p.Layouts.Add(layout.Of(reflect.TypeFor[int32]()))}}
	return p
}

// Compile links such a program and makes its machine code. It returns how many operations the kernel has.
func Compile(p *ir.Program, unit target.Target) (operations int, err error) {
	k, err := linker.Link(linker.Request{Program: p, Host: host{}, Indices: 1})
	if err != nil {
		return 0, err
	}
	m := vector.Compile(k.Func, unit, opt.NewPipeline(k.TypicalFacts(), opt.Settings{}))
	native.Assemble(m.Funcs, m.Target.ISA, false)
	return ir.Count(k.Func.Body, linker.MaxOperations), nil
}

// A host has a slice of every name.
type host struct{}

func (host) Var(string) *layout.Type { return layout.Of(reflect.TypeFor[[]int32]()) }

func (host) Dynamic(*linker.Edge) []linker.Dynamic { return []linker.Dynamic{{Func: kernelName}} }
