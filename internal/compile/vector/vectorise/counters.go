package vectorise

// A worker's additions to counters wait in a direct-mapped table, until another counter
// needs the place. An entry is a tag and a sum. The tag is the counter's address, plus
// one if it has 64 bits, or 0 if the entry is free.

import (
	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/ir"
)

const pendingTag, pendingSum = 0, 8

func (g *gang) addLater(counter, v *ir.Value) {
	address, size := g.Convert(ir.Bitcast, ir.I64, counter), v.Type.Size()
	place := g.OpConst(ir.RemU, g.OpConst(ir.DivU, address, size), plan.PendingEntries)
	entry, tag := g.Offset(g.Index(g.scratch, place, plan.PendingSize), g.kernel.Scratch.Pending), g.OpConst(ir.Add, address, size/8)
	g.When(g.Op(ir.Unlikely, g.Op(ir.Ne, g.Field(ir.I64, entry, pendingTag), tag)), func() {
		flush(g.Builder, entry)
		g.SetFields(entry, pendingTag, tag, g.Int(0))
	})
	g.SetFields(entry, pendingSum, g.Op(ir.Add, g.Field(ir.I64, entry, pendingSum), g.Resize(ir.I64, v)))
}

// flush makes the addition that an entry holds, if any, and frees it.
func flush(b *ir.Builder, entry *ir.Value) {
	tag := b.Field(ir.I64, entry, pendingTag)
	b.When(b.OpConst(ir.Ne, tag, 0), func() {
		add := func(t ir.Type) func() {
			return func() {
				counter := b.Convert(ir.Bitcast, ir.Ptr, b.OpConst(ir.And, tag, ^1))
				b.Value(ir.AtomicAdd, t, ir.Attrs{}, counter, b.Resize(t, b.Field(ir.I64, entry, pendingSum)))
			}
		}
		b.IfElse(b.OpConst(ir.Eq, b.OpConst(ir.And, tag, 1), 0), add(ir.I32), add(ir.I64))
		b.SetFields(entry, pendingTag, b.Int(0))
	})
}

// Leave builds what a worker does last: it makes all that it has written visible.
func (k *Kernel) Leave(b *ir.Builder, scratch *ir.Value) {
	if len(k.Scratch.Counters) > 0 {
		b.Count(plan.PendingEntries*plan.PendingSize, plan.PendingSize, func(at *ir.Value) {
			flush(b, b.Offset(b.Index(scratch, at, 1), k.Scratch.Pending))
		})
	}
	for v := range k.Versions() {
		if v.Streams != nil {
			b.Emit(ir.Fence, nil, ir.Attrs{})
			return
		}
	}
}
