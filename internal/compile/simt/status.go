package simt

// What a thread tells the host: that it has failed, and its records.

import (
	"slices"
	"unsafe"

	"github.com/throng/throng/internal/ir"
)

// Places in a Status, in words of 32 bits.
const (
	statusWords  = int64(unsafe.Sizeof(Status{}) / 4)
	failedWord   = int64(unsafe.Offsetof(Status{}.Failed) / 4)
	usedWord     = int64(unsafe.Offsetof(Status{}.Used) / 4)
	messagesWord = int64(unsafe.Offsetof(Status{}.Messages) / 4)
)

// buffer returns the place of accesses, in elements, to one of the runtime's buffers.
func (l *lowering) buffer(b *ir.Builder, buffer Buffer, name string) ir.Attrs {
	for root, other := range l.given {
		if other == buffer {
			return ir.Attrs{Root: root, Scaled: true}
		}
	}
	root := &ir.Root{Name: name, Written: true}
	l.given[root], b.Func.Roots = buffer, append(slices.Clip(b.Func.Roots), root)
	return ir.Attrs{Root: root, Scaled: true}
}

func (l *lowering) statuses(b *ir.Builder) ir.Attrs {
	return l.buffer(b, Buffer{Kind: Statuses}, "statuses")
}

// ownStatus returns the position of the launch's Status.
func (l *lowering) ownStatus(b *ir.Builder) *ir.Value {
	l.Reports = true
	return l.field(b, Field{Kind: OwnStatus}, ir.I32, "own_status")
}

func statusWord(b *ir.Builder, status *ir.Value, word int64) *ir.Value {
	return exact(b, ir.Add, exact(b, ir.Mul, b.Word(status), b.Int(statusWords)), b.Int(word))
}

// updateStatus applies an atomic to a word of the launch's Status.
func (l *lowering) updateStatus(b *ir.Builder, op ir.Op, word int64, operand int64) *ir.Value {
	return b.Value(op, ir.I32, l.statuses(b), statusWord(b, l.ownStatus(b), word), b.Const(ir.I32, operand))
}

func position(b *ir.Builder, op ir.Op, axis int) *ir.Value {
	return b.Value(op, ir.I64, ir.Attrs{Imm: int64(axis)})
}

// lowerReports numbers the checks, and gives each Report the operands that Module lists.
func (l *lowering) lowerReports(f *ir.Func) *ir.Func {
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if in.Op != ir.Report {
			return false
		}
		b := r.Builder
		mentioned := []*ir.Value{b.Int(0), b.Int(0)}
		for i, v := range in.Args {
			mentioned[i] = b.Word(r.Get(v))
		}
		l.Checks = append(l.Checks, in)
		b.Emit(ir.Report, nil, ir.Attrs{Imm: int64(len(l.Checks)), Root: l.statuses(b).Root},
			l.ownStatus(b), position(b, ir.ThreadID, 0), position(b, ir.ThreadID, 1), position(b, ir.ThreadID, 2), mentioned[0], mentioned[1])
		return true
	})
}

// lowerRecords writes each as backend.Channel describes: a thread, a count and that many words.
func (l *lowering) lowerRecords(f *ir.Func) *ir.Func {
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if in.Op != ir.Record {
			return false
		}
		channel := ir.Channel(in.Args[0].Bits)
		if in.Imm == 1 && channel == ir.Prints {
			carries := r.OpConst(ir.Eq, l.updateStatus(r.Builder, ir.AtomicAdd, messagesWord, 1), -1)
			when(r.Builder, carries, func() { l.updateStatus(r.Builder, ir.AtomicAdd, messagesWord+1, 1) })
		}
		l.record(r.Builder, channel, r.GetAll(in.Args[1:]))
		return true
	})
}

func (l *lowering) record(b *ir.Builder, channel ir.Channel, words []*ir.Value) {
	name, n := [...]string{ir.Prints: "prints", ir.Panics: "panics"}[channel], int64(len(words))
	records := l.buffer(b, Buffer{Kind: Records, Index: int(channel)}, name)
	capacity := l.field(b, Field{Kind: Capacity, Index: int(channel)}, ir.I32, name+"_capacity")
	at := l.updateStatus(b, ir.AtomicAdd, usedWord+int64(channel), 2+n)
	room, first := b.Op(ir.Sub, capacity, at), b.Word(at)
	store := func(i int64, v *ir.Value) { b.Emit(ir.Store, nil, records, exact(b, ir.Add, first, b.Int(i)), v) }
	b.Block(nil, func(done *ir.Instr) {
		b.If(b.OpConst(ir.LtS, room, 2+n), func() {
			// The count is held down, so that it never wraps.
			least := l.statuses(b)
			least.Imm = int64(ir.MinS)
			b.Value(ir.AtomicUpdate, ir.I32, least, statusWord(b, l.ownStatus(b), usedWord+int64(channel)), b.OpConst(ir.Add, capacity, 1))
			b.If(b.OpConst(ir.LtS, room, 2), func() { b.Br(done) })
			store(1, b.Int(0))
			b.Br(done)
		})
		thread := position(b, ir.ThreadID, 2)
		for _, axis := range []int{1, 0} {
			thread = b.Op(ir.Add, b.Op(ir.Mul, thread, position(b, ir.GridSize, axis)), position(b, ir.ThreadID, axis))
		}
		for i, v := range append([]*ir.Value{thread, b.Int(n)}, words...) {
			store(int64(i), b.Word(v))
		}
		b.Br(done)
	})
}

// probeLoops is for CutsLoops. A thread ends with a loop of its own, which is cut short
// if any other has been. That outranks a failed check, which it may have caused.
func (l *lowering) probeLoops(f *ir.Func) *ir.Func {
	if !ir.Contains(f.Body, ir.Loop, ir.Call, ir.AtomicUpdate) {
		return f
	}
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if in.Op == ir.Return {
			r.Pos = nil
			trips := opaque(r.Builder, ir.I32, 3)
			power := r.Block([]ir.Type{ir.I32}, func(done *ir.Instr) {
				r.Loop([]*ir.Value{r.Const(ir.I32, 0), r.Const(ir.I32, 1)}, func(p []*ir.Value) []*ir.Value {
					r.If(r.Op(ir.LeU, trips, p[0]), func() { r.Br(done, p[1]) })
					return []*ir.Value{r.OpConst(ir.Add, p[0], 1), r.OpConst(ir.Mul, p[1], 3)}
				})
			})[0]
			when(r.Builder, r.OpConst(ir.Ne, power, 3*3*3), func() { l.updateStatus(r.Builder, ir.AtomicSwap, failedWord, CutShort) })
		}
		return false
	})
}

// skipAfterFailure has the kernel do nothing if the launch before it has failed, but pass that on.
func (l *lowering) skipAfterFailure(f *ir.Func) *ir.Func {
	return withPrologue(f, func(r *ir.Rewriter, leave func()) {
		b := r.Builder
		last := l.field(b, Field{Kind: LastStatus}, ir.I32, "last_status")
		when(b, b.Op(ir.LeS, b.Const(ir.I32, 0), last), func() {
			b.If(b.OpConst(ir.Ne, b.Value(ir.Load, ir.I32, l.statuses(b), statusWord(b, last, failedWord)), 0), func() {
				if l.Reports {
					l.updateStatus(b, ir.AtomicSwap, failedWord, Skipped)
				}
				leave()
			})
		})
	}, nil)
}
