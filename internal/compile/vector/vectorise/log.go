package vectorise

// Additions that wait in a worker's log: see abi.Logged. Each is still made by itself, so a sum
// of floats is rounded as it is in some order of the threads.

import (
	"slices"

	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/ir"
)

// A log is a count, the addresses, and the addends.
const logAddresses, logAddends = abi.CacheLine, abi.CacheLine + 8*plan.LogEntries

// appendToLog adds to a log what fill puts there, which is at most a gang's worth. fill takes and returns the count.
func (g *gang) appendToLog(t ir.Type, fill func(log, count *ir.Value) *ir.Value) {
	log := g.Offset(g.scratch, g.kernel.Scratch.LogOf(t))
	isFull := g.Op(ir.LtS, g.Int(int64(plan.LogEntries-g.width)), g.Field(ir.I64, log, 0))
	g.When(g.Op(ir.Unlikely, isFull), func() { g.kernel.flush(g.Builder, t, g.launch, log) })
	g.SetFields(log, 0, fill(log, g.Field(ir.I64, log, 0)))
}

// writeEntries takes scalars or vectors, and returns the new count.
func (g *gang) writeEntries(log, count, addresses, addends *ir.Value) *ir.Value {
	g.SetFields(g.Index(log, count, 8), logAddresses, addresses)
	g.SetFields(g.Index(log, count, addends.Type.Elem().Size()), logAddends, addends)
	return g.OpConst(ir.Add, count, addresses.Type.Size()/8)
}

func (g *gang) addLater(a atomicAccess) {
	g.appendToLog(a.t, func(log, count *ir.Value) *ir.Value {
		if g.mask == nil && a.index != nil {
			addresses := g.Op(ir.Add, g.Splat(g.Convert(ir.Bitcast, ir.I64, a.base), g.width), g.OpConst(ir.Mul, g.Resize(ir.I64, a.index), a.scale))
			return g.writeEntries(log, count, addresses, g.vector(a.Args[1]))
		}
		next := g.NewCell("count", count)
		g.eachUpdate(a, func(_, p *ir.Value, operands []*ir.Value) {
			next.Set(g.writeEntries(log, next.Get(), g.Convert(ir.Bitcast, ir.I64, p), operands[0]))
		})
		return next.Get()
	})
}

// flush builds a call that empties the log of a type.
func (k *Kernel) flush(b *ir.Builder, t ir.Type, launch, log *ir.Value) {
	name := "flush_" + t.String()
	k.needHelper(name, func() *ir.Func { return flusher(name, t) })
	b.Call(name, ir.I64, launch, log)
}

func (k *Kernel) needHelper(name string, build func() *ir.Func) {
	if !slices.ContainsFunc(k.Helpers, func(f *ir.Func) bool { return f.Name == name }) {
		k.Helpers = append(k.Helpers, build())
	}
}

func flusher(name string, t ir.Type) *ir.Func {
	b := ir.NewBuilder(name, nil, []ir.Type{ir.I64})
	b.Func.Vector = true
	lock, log, add := b.Offset(b.Param(ir.Ptr, "launch"), abi.Lock), b.Param(ir.Ptr, "log"), ir.Add
	if t.IsFloat() {
		add = ir.FAdd
	}
	b.Forever(func(held *ir.Instr) {
		b.When(b.OpConst(ir.Eq, b.Value(ir.AtomicLoad, ir.I64, ir.Attrs{}, lock), 0), func() {
			b.BrIf(b.OpConst(ir.Eq, b.Value(ir.AtomicSwap, ir.I64, ir.Attrs{}, lock, b.Int(1)), 0), held)
		})
	})
	b.Emit(ir.Fence, nil, ir.Attrs{})
	b.Steps(b.Int(0), b.Field(ir.I64, log, 0), func(i *ir.Value) *ir.Value {
		p := b.Field(ir.Ptr, b.Index(log, i, 8), logAddresses)
		b.SetFields(p, 0, b.Op(add, b.Field(t, p, 0), b.Field(t, b.Index(log, i, t.Size()), logAddends)))
		return b.OpConst(ir.Add, i, 1)
	})
	b.Emit(ir.Fence, nil, ir.Attrs{})
	b.Value(ir.AtomicSwap, ir.I64, ir.Attrs{}, lock, b.Int(0))
	b.SetFields(log, 0, b.Int(0))
	b.Return(b.Int(0))
	return b.Finish()
}

// Leave builds what a worker does last: it makes all that it has written visible.
func (k *Kernel) Leave(b *ir.Builder, launch, scratch *ir.Value) {
	for _, t := range k.Scratch.Logs {
		log := b.Offset(scratch, k.Scratch.LogOf(t))
		b.When(b.OpConst(ir.Ne, b.Field(ir.I64, log, 0), 0), func() { k.flush(b, t, launch, log) })
	}
	for v := range k.Versions() {
		if v.Streams != nil {
			b.Emit(ir.Fence, nil, ir.Attrs{})
			return
		}
	}
}
