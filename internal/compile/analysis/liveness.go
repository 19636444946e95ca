package analysis

import (
	"slices"
	"sort"

	"github.com/throng/throng/internal/ir"
)

// Liveness tells until when each value is needed, and whether all of it is.
type Liveness struct {
	order    *Order
	lastUse  ir.Table[*ir.Value, int32] // a place in that order
	highUsed ir.Table[*ir.Value, bool]
}

// UsedAfter reports whether v may be used once an instruction has run.
func (l *Liveness) UsedAfter(v *ir.Value, in *ir.Instr) bool {
	return l.lastUse.Get(v) > l.order.spans.Get(in).first
}

// Used reports whether v is an operand anywhere.
func (l *Liveness) Used(v *ir.Value) bool { return l.lastUse.Get(v) > 0 }

// HighUsed reports whether anything depends on more than the low 16 bits of v.
func (l *Liveness) HighUsed(v *ir.Value) bool { return l.highUsed.Get(v) }

func findLiveness(f *Func) *Liveness {
	l := &Liveness{f.Order(), ir.ValueTable[int32](f.Func), ir.ValueTable[bool](f.Func)}
	l.region(f.Body, nil)
	return l
}

// region goes backwards, so that it has seen a value's uses by the time that it gets to its definition.
func (l *Liveness) region(region, loops []*ir.Instr) {
	for _, in := range slices.Backward(region) {
		if in.Op == ir.Loop {
			l.region(in.Body, append(loops, in))
		} else {
			l.region(in.Body, loops)
		}
		for i, a := range in.Args {
			last := l.order.spans.Get(in).first
			// A use in a loop that the value was made before recurs until the loop's end.
			if k := sort.Search(len(loops), func(k int) bool { return l.order.Before(a.Def, loops[k]) }); k < len(loops) {
				last = l.order.spans.Get(loops[k]).last
			}
			l.lastUse.Set(a, max(l.lastUse.Get(a), last))
			if l.usesHigh(in, i) {
				l.highUsed.Set(a, true)
			}
		}
	}
}

func (l *Liveness) usesHigh(in *ir.Instr, operand int) bool {
	switch {
	case in.Op == ir.And && in.Args[1].IsConst && in.Args[1].Unsigned() < 1<<16:
		return false
	case in.Op == ir.Shl && operand == 0 && in.Result().Type == ir.I32 && in.Args[1].IsConst && in.Args[1].Bits&16 != 0:
		return false
	case in.Op.Is(ir.LowBits), in.Op == ir.Shl && operand == 0, in.Op == ir.Select && operand > 0:
		return l.highUsed.Get(in.Result())
	case in.Op == ir.Store || in.Op == ir.StoreFields:
		return operand == 0 || in.Narrow == ir.Whole || in.Imm == ir.InRange
	}
	return true
}
