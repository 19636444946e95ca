package simt

// Where a thread is. The device counts only within one start of the kernel, which may be a piece of the grid.

import (
	"math"

	"github.com/throng/throng/internal/ir"
)

var axisNames = [...]string{"x", "y", "z"}

// lowerGrid works a thread's index out from the device's. Without groups of the user's,
// the grid is rounded up to groups of the runtime's, and the threads past its end return.
func (l *lowering) lowerGrid(f *ir.Func) *ir.Func {
	// A compiler that knows of a row of one takes every lane for its first, and so finds none without a thread.
	if !l.has(RunsIdleLanes) {
		l.Group = l.facts.Group
	}
	var index [3]*ir.Value
	return withPrologue(f, func(r *ir.Rewriter, leave func()) {
		b, outside := r.Builder, r.Bool(false)
		for axis := range index {
			if index[axis] = b.Int(0); axis >= l.Axes {
				continue
			}
			at := l.threadIndex(b, axis)
			if !l.facts.Grouped() {
				outside = b.Op(ir.Or, outside, b.Op(ir.LeU, resized(b, at.Type, l.gridSize(b, axis)), at))
			}
			index[axis] = b.Word(at)
			index[axis].Name = axisNames[axis]
		}
		if l.has(RunsIdleLanes) && ir.Contains(f.Body, ir.Loop) {
			width := l.field(b, Field{Kind: GroupWidth}, ir.I32, "group_width")
			outside = b.Op(ir.Or, outside, b.Op(ir.LeU, b.Word(width), position(b, ir.LocalID, 0)))
		}
		b.If(outside, leave)
	}, func(r *ir.Rewriter, in *ir.Instr) bool {
		switch {
		case in.Op == ir.ThreadID:
			r.Set(in.Result(), index[in.Imm])
		case in.Op == ir.GridSize:
			r.Set(in.Result(), l.gridSize(r.Builder, int(in.Imm)))
		case in.Op == ir.GroupID && l.Split:
			r.Set(in.Result(), r.OpConst(ir.DivU, index[in.Imm], l.facts.Group[in.Imm]))
		default:
			return false
		}
		return true
	})
}

// threadIndex builds it in 32 bits, if those are enough and cost less.
func (l *lowering) threadIndex(b *ir.Builder, axis int) *ir.Value {
	t := ir.I64
	if l.facts.Size[axis] <= math.MaxInt32 && !l.Processor {
		t = ir.I32
	}
	at := resized(b, t, position(b, ir.ThreadID, axis))
	if l.facts.Grouped() {
		first := b.OpConst(ir.Mul, resized(b, t, position(b, ir.GroupID, axis)), l.facts.Group[axis])
		at = b.Op(ir.Add, first, resized(b, t, position(b, ir.LocalID, axis)))
	}
	if l.Split {
		at = b.Op(ir.Add, at, resized(b, t, l.field(b, Field{Kind: PieceStart, Index: axis}, ir.I64, "start_"+axisNames[axis])))
	}
	return at
}

func resized(b *ir.Builder, t ir.Type, v *ir.Value) *ir.Value {
	if t == v.Type {
		return v
	}
	return b.Convert(ir.Wrap, t, v)
}

func (l *lowering) gridSize(b *ir.Builder, axis int) *ir.Value {
	return l.field(b, Field{Kind: GridSize, Index: axis}, ir.I64, "size_"+axisNames[axis])
}
