package schedule

// Running a chunk of groups. All of a group's threads run one phase before any runs the next.

import (
	"cmp"

	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/ir"
)

// groups runs n groups, from the one numbered first.
func (f *function) groups(first, n *ir.Value) {
	size := f.Facts.Group
	count := func(axis int64) *ir.Value {
		return f.OpConst(ir.DivU, f.Field(ir.I64, f.launch, abi.Size+8*axis), size[axis])
	}
	width, height := count(0), count(1)
	f.Steps(first, f.Op(ir.Add, first, n), func(i *ir.Value) *ir.Value {
		f.Count(f.Scratch.Zeroed-abi.CacheLine, abi.CacheLine, func(at *ir.Value) {
			f.SetFields(f.Index(f.scratch, at, 1), abi.CacheLine, f.Const(ir.I32.Times(abi.CacheLine/4), 0))
		})
		group := f.position(i, width, height)
		f.SetFields(f.scratch, 0, group...)
		f.phases(f.OpConst(ir.Mul, group[0], size[0]), f.OpConst(ir.Mul, group[1], size[1]), f.OpConst(ir.Mul, group[2], size[2]))
		return f.OpConst(ir.Add, i, 1)
	})
}

// phases runs the group that starts at a thread. Each phase leaves the number of the next in the next state.
func (f *function) phases(x, top, front *ir.Value) {
	if len(f.Phases) == 1 {
		f.phase(f.Phases[0], x, top, front)
		return
	}
	state, next := f.Scratch.Offset(f.Scratch.State, 1), f.Scratch.Offset(f.Scratch.Next, 1)
	f.Block(nil, func(done *ir.Instr) {
		f.Loop([]*ir.Value{f.Int(0)}, func(number []*ir.Value) []*ir.Value {
			f.SetFields(f.scratch, next, f.Int(0))
			f.Block(nil, func(ran *ir.Instr) {
				for i, phase := range f.Phases {
					f.If(f.OpConst(ir.Eq, number[0], int64(i)), func() {
						f.phase(phase, x, top, front)
						f.Br(ran)
					})
				}
			})
			following := f.Field(ir.I64, f.scratch, next)
			f.BrIf(f.OpConst(ir.Eq, following, 0), done)
			for at := int64(8); at < f.Scratch.State.Size; at += 8 {
				f.SetFields(f.scratch, state+at, f.Field(ir.I64, f.scratch, next+at))
			}
			return []*ir.Value{following}
		})
	})
}

// eachRow goes through a group's rows, some at a time.
func (f *function) eachRow(top, front *ir.Value, height int, body func(y, z *ir.Value)) {
	f.Count(f.Facts.Group[2], 1, func(z *ir.Value) {
		f.Count(f.Facts.Group[1], int64(height), func(y *ir.Value) { body(f.Op(ir.Add, top, y), f.Op(ir.Add, front, z)) })
	})
}

func (f *function) phase(phase plan.Phase, x, top, front *ir.Value) {
	if phase.Wide != nil && f.Facts.Group[0] <= plan.ShortRow {
		f.call(f.shortRows(phase), x, top, front)
		return
	}
	f.eachRow(top, front, 1, func(y, z *ir.Value) { f.row(phase, x, f.OpConst(ir.Add, x, f.Facts.Group[0]), y, z) })
}

// shortRows defines a function in which the fast version is inlined, so that what is the same for all rows is done once.
func (m *module) shortRows(phase plan.Phase) string {
	fast := cmp.Or(phase.Band, phase.Wide)
	return m.define("rows", []string{"x", "top", "front"}, func(f *function, a []*ir.Value) *ir.Value {
		x, end := a[0], f.OpConst(ir.Add, a[0], f.Facts.Group[0])
		instance := f.Enter(f.Builder, fast, f.launch, f.scratch)
		return f.untilFailure(func() {
			f.eachRow(a[1], a[2], fast.Height, func(y, z *ir.Value) {
				reached := instance.Row(x, end, y, z)
				f.When(f.Op(ir.Unlikely, f.Op(ir.Ne, reached, end)), func() {
					f.stopIfFailed(reached)
					f.Count(int64(fast.Height), 1, func(row *ir.Value) { f.runRow("general", phase.General, reached, end, f.Op(ir.Add, y, row), z) })
				})
			})
		})
	})
}
