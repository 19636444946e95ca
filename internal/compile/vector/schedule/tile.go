package schedule

// Sharing out rows among a phase's versions. Rows are mostly alike, so the top row of a
// tile finds out which version runs which column, and one call then runs that for all the others.

import (
	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/compile/vector/vectorise"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

// A tile is the same stretch of some rows.
type tile struct {
	*function
	plan.Phase
	end, top, z *ir.Value
	bottom      *ir.Value // nil for a lone row
}

// After patience misses in a row, each doubles what the general version takes, up to maxMisses.
const patience, maxMisses = 3, 10

// run goes from one span to the next. Where the fast versions cannot start they try a little further on, and
// leave that border to the edge version. Failing that, the general one takes a vector; and more each time that it happens again.
func (t *tile) run(from *ir.Value) {
	if t.Wide == nil {
		t.whole("general", t.General, from, t.end)
		return
	}
	misses, border := t.NewCell("misses", t.Int(0)), t.NewCell("border", t.Int(0))
	top := t.NewCell("top", t.top)
	t.Steps(from, t.end, func(x *ir.Value) *ir.Value {
		t.top = top.Get()
		return t.Block([]ir.Type{ir.I64}, func(next *ir.Instr) {
			start := x
			if t.Edge != nil {
				start = t.Op(ir.MinS, t.Op(ir.Add, x, border.Get()), t.end)
			}
			reached := t.span(start)
			t.If(t.Op(ir.Or, t.Op(ir.LtS, start, reached), t.Op(ir.Eq, start, t.end)), func() {
				t.When(t.Op(ir.LtS, x, start), func() { t.whole("edge", t.Edge, x, start) })
				misses.Set(t.Int(0))
				t.Br(next, reached)
			})
			if t.Edge != nil {
				border.Apply(ir.Add, t.Int(1))
				t.BrIf(t.Op(ir.And, t.OpConst(ir.LeS, border.Get(), int64(t.Border)), t.OpConst(ir.Eq, misses.Get(), 0)), next, x)
				border.Set(t.Int(0))
			}
			if t.bottom != nil {
				// After a second miss the top row, or band, is taken to be unlike the others.
				below := t.OpConst(ir.Add, t.top, bandHeight(t.Phase))
				t.If(t.Op(ir.And, t.OpConst(ir.Ne, misses.Get(), 0), t.Op(ir.LtS, below, t.bottom)), func() {
					t.call(t.loneRows(t.Phase), x, t.end, t.top, below, t.z)
					top.Set(below)
					t.Br(next, x)
				})
			}
			misses.Set(t.OpConst(ir.MinS, t.OpConst(ir.Add, misses.Get(), 1), maxMisses))
			some := t.Op(ir.Shl, t.Int(int64(t.Target.Lanes())), t.OpConst(ir.MaxS, t.OpConst(ir.Sub, misses.Get(), patience), 0))
			align := int64(max(t.Wide.Align, 1))
			stop := t.Op(ir.MinS, t.end, t.OpConst(ir.And, t.OpConst(ir.Add, t.Op(ir.Add, x, some), align-1), -align))
			t.whole("general", t.General, x, stop)
			t.Br(next, stop)
		})[0]
	})
}

// span lets each fast version in turn run what it can from x, and gives the first thread that none has.
func (t *tile) span(x *ir.Value) *ir.Value {
	return t.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
		try := func(name string, v *plan.Version) {
			if v == nil || v.Height > 1 && t.bottom == nil {
				return
			}
			fits := t.Op(ir.LeS, t.Int(versioning.Shortest(v.Func, v.Width())), t.Op(ir.Sub, t.end, x))
			if v.Height > 1 {
				fits = t.Op(ir.And, fits, t.Op(ir.LeS, t.Int(int64(v.Height)), t.Op(ir.Sub, t.bottom, t.top)))
			}
			x = t.Choose(fits, []ir.Type{ir.I64}, func() []*ir.Value {
				reached := t.runRows(name, v, x, t.end, t.top, t.OpConst(ir.Add, t.top, int64(v.Height)), t.z)
				t.When(t.Op(ir.LtS, x, reached), func() {
					if t.others(name, v, x, reached); v.Overlap {
						t.Br(done, reached) // it has left nothing of the span
					}
				})
				return []*ir.Value{reached}
			}, func() []*ir.Value { return []*ir.Value{x} })[0]
		}
		try("band", t.Band)
		try("wide", t.Wide)
		try("single", t.Single)
		try("tail", t.Tail)
		t.Br(done, x)
	})[0]
}

// whole runs a column by a version that never gives up.
func (t *tile) whole(name string, v *plan.Version, left, right *ir.Value) {
	switch {
	case t.Dead():
	case t.bottom == nil:
		t.runRows(name, v, left, right, t.top, t.OpConst(ir.Add, t.top, 1), t.z)
	default:
		t.runRows(name, v, left, right, t.top, t.bottom, t.z)
	}
}

// others runs the rest of a column whose top a version has run. Where that stops short, a row is finished by itself.
func (t *tile) others(name string, v *plan.Version, left, right *ir.Value) {
	if t.bottom == nil {
		return
	}
	height := int64(v.Height)
	t.Block(nil, func(done *ir.Instr) {
		t.Loop([]*ir.Value{t.top}, func(last []*ir.Value) []*ir.Value {
			y := t.OpConst(ir.Add, last[0], height)
			t.BrIf(t.Op(ir.LeS, t.bottom, y), done)
			ran, width := t.Op(ir.Sub, t.runRows(name, v, left, right, y, t.bottom, t.z), left), t.Op(ir.Sub, right, left)
			t.BrIf(t.Op(ir.Eq, ran, vectorise.Area(t.Builder, left, right, y, t.bottom, height)), done)
			y = t.Op(ir.Add, y, t.OpConst(ir.Mul, t.Op(ir.DivU, ran, width), height))
			t.call(t.loneRows(t.Phase), t.Op(ir.Add, left, t.Op(ir.RemU, ran, width)), right, y, t.OpConst(ir.Add, y, height), t.z)
			return []*ir.Value{y}
		})
	})
}

// loneRows defines the function that runs rows one by one.
func (m *module) loneRows(phase plan.Phase) string {
	if m.lone[phase.Wide] == "" {
		m.lone[phase.Wide] = m.define("rows", rectangleParams, func(f *function, a []*ir.Value) *ir.Value {
			return f.untilFailure(func() {
				f.Steps(a[2], a[3], func(y *ir.Value) *ir.Value {
					f.row(phase, a[0], a[1], y, a[4])
					return f.OpConst(ir.Add, y, 1)
				})
			})
		})
	}
	return m.lone[phase.Wide]
}

var rectangleParams = []string{"x", "end", "top", "bottom", "z"}

// runRows calls a version, as vectorise.Instance.Rows. Unless it has rows it is given only one.
func (t *tile) runRows(name string, v *plan.Version, x, end, top, bottom, z *ir.Value) *ir.Value {
	if !t.HasRows {
		return t.runRow(name, v, x, end, top, z)
	}
	if t.names[v] == "" {
		t.names[v] = t.define(name, rectangleParams, func(f *function, a []*ir.Value) *ir.Value {
			instance := f.Enter(f.Builder, v, f.launch, f.scratch)
			if v != t.Edge {
				return instance.Rows(a[0], a[1], a[2], a[3], a[4])
			}
			// A border is narrow, so it runs down each of its columns.
			return f.untilFailure(func() {
				f.Steps(a[0], a[1], func(x *ir.Value) *ir.Value {
					next := f.OpConst(ir.Add, x, 1)
					f.stopIfFailed(instance.Rows(x, next, a[2], a[3], a[4]))
					return next
				})
			})
		})
	}
	return t.call(t.names[v], x, end, top, bottom, z)
}
