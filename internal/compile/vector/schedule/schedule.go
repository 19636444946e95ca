// Package schedule builds the code that takes a worker through a launch: from chunks
// to rows, or to groups and their phases, and from each row to the version that suits it.
package schedule

import (
	"fmt"

	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/compile/vector/vectorise"
	"github.com/throng/throng/internal/ir"
)

// A module is the functions that have been built so far.
type module struct {
	*vectorise.Kernel
	funcs   []*ir.Func
	names   map[*plan.Version]string
	lone    map[*plan.Version]string // see loneRows; by the wide version
	defined int
}

// A function is one that is being built.
type function struct {
	*ir.Builder
	*module
	worker          *ir.Value
	launch, scratch *ir.Value
	stop            *ir.Instr // where to go once the launch has ended
}

// Build returns a kernel's functions, each after those that it calls. The last is abi.Entry.
func Build(k *vectorise.Kernel) []*ir.Func {
	f := (&module{Kernel: k, names: map[*plan.Version]string{}, lone: map[*plan.Version]string{}}).newFunction(abi.Entry)
	if k.Facts.Grouped() {
		f.eachChunk(f.Field(ir.I64, f.worker, abi.WorkerSeat), f.groups)
	} else {
		f.eachChunk(f.Field(ir.I64, f.worker, abi.WorkerSeat), f.threads)
	}
	k.Leave(f.Builder, f.launch, f.scratch)
	f.Return()
	return append(append(k.Helpers, f.funcs...), f.Finish())
}

// newFunction starts one whose first parameter is the abi.Worker.
func (m *module) newFunction(name string, results ...ir.Type) *function {
	b := ir.NewBuilder(name, nil, results)
	b.Func.Vector = true
	f := &function{Builder: b, module: m, worker: b.Param(ir.Ptr, "worker")}
	f.launch, f.scratch = f.Field(ir.Ptr, f.worker, abi.WorkerLaunch), f.Field(ir.Ptr, f.worker, abi.WorkerScratch)
	f.launch.Name, f.scratch.Name = "launch", "scratch"
	return f
}

// eachChunk takes chunks of a worker's own part and then of the others, until none is left or the launch has ended.
func (f *function) eachChunk(first *ir.Value, run func(start, n *ir.Value)) {
	workers := f.Field(ir.I64, f.launch, abi.Workers)
	seat, left := f.NewCell("seat", first), f.NewCell("left", workers)
	f.Forever(func(stop *ir.Instr) {
		f.stop = stop
		f.BrIf(vectorise.Ended(f.Builder, f.launch), stop)
		part := f.Index(f.Field(ir.Ptr, f.launch, abi.Parts), seat.Get(), abi.PartSize)
		next, end, chunk := f.Offset(part, abi.PartNext), f.Field(ir.I64, part, abi.PartEnd), f.Field(ir.I64, f.launch, abi.Chunk)
		start := f.NewCell("start", f.Value(ir.AtomicLoad, ir.I64, ir.Attrs{}, next))
		f.When(f.Op(ir.LtS, start.Get(), end), func() { start.Set(f.Value(ir.AtomicAdd, ir.I64, ir.Attrs{}, next, chunk)) })
		f.IfElse(f.Op(ir.LtS, start.Get(), end), func() {
			run(start.Get(), f.Op(ir.MinS, chunk, f.Op(ir.Sub, end, start.Get())))
		}, func() {
			left.Apply(ir.Sub, f.Int(1))
			f.BrIf(f.OpConst(ir.Eq, left.Get(), 0), stop)
			following := f.OpConst(ir.Add, seat.Get(), 1)
			seat.Set(f.Op(ir.Select, f.Op(ir.LtS, following, workers), following, f.Int(0)))
		})
	})
}

// define builds a function that is given the worker and some positions, and returns one.
func (m *module) define(name string, positions []string, body func(f *function, args []*ir.Value) *ir.Value) string {
	m.defined++
	f := m.newFunction(fmt.Sprint(name, m.defined), ir.I64)
	for _, name := range positions {
		f.Param(ir.I64, name)
	}
	f.Return(body(f, f.Func.Params[1:]))
	m.funcs = append(m.funcs, f.Finish())
	return f.Func.Name
}

// call calls a function that define has built, and stops if the launch has ended.
func (f *function) call(name string, positions ...*ir.Value) *ir.Value {
	reached := f.Call(name, ir.I64, append([]*ir.Value{f.worker}, positions...)...)
	f.stopIfFailed(reached)
	return reached
}

func (f *function) stopIfFailed(reached *ir.Value) {
	f.BrIf(f.Op(ir.Unlikely, f.OpConst(ir.Eq, reached, vectorise.Failed)), f.stop)
}

// untilFailure builds the body of a function that gives vectorise.Failed if the launch has ended.
func (f *function) untilFailure(body func()) *ir.Value {
	f.Block(nil, func(stop *ir.Instr) {
		f.stop = stop
		body()
		f.Return(f.Int(0))
	})
	return f.Int(vectorise.Failed)
}

// runRow has a version run threads from x up to end, and gives the first that it has not.
func (f *function) runRow(name string, v *plan.Version, x, end, y, z *ir.Value) *ir.Value {
	if f.names[v] == "" {
		f.names[v] = f.define(name, []string{"x", "end", "y", "z"}, func(f *function, a []*ir.Value) *ir.Value {
			return f.Enter(f.Builder, v, f.launch, f.scratch).Row(a[0], a[1], a[2], a[3])
		})
	}
	return f.call(f.names[v], x, end, y, z)
}
