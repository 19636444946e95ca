package schedule

// Running a chunk of a grid that has no groups.

import (
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/ir"
)

// position returns the coordinates of the ith in a box of some width and height.
func (f *function) position(i, width, height *ir.Value) []*ir.Value {
	return f.Choose(f.Op(ir.LtS, i, width), []ir.Type{ir.I64, ir.I64, ir.I64}, func() []*ir.Value {
		return []*ir.Value{i, f.Int(0), f.Int(0)}
	}, func() []*ir.Value {
		row := f.Op(ir.DivU, i, width)
		plane := f.Op(ir.DivU, row, height)
		return []*ir.Value{f.Op(ir.Sub, i, f.Op(ir.Mul, row, width)), f.Op(ir.Sub, row, f.Op(ir.Mul, plane, height)), plane}
	})
}

// threads runs n threads, from the one numbered first. Each step takes part of a row, or whole rows of one plane.
func (f *function) threads(first, n *ir.Value) {
	phase, width, height := f.Phases[0], f.Field(ir.I64, f.launch, abi.Size), f.Field(ir.I64, f.launch, abi.Size+8)
	f.Block(nil, func(done *ir.Instr) {
		f.Loop(append(f.position(first, width, height), n), func(at []*ir.Value) []*ir.Value {
			x, y, z, n := at[0], at[1], at[2], at[3]
			end, rows := f.Op(ir.MinS, width, f.Op(ir.Add, x, n)), f.Int(1)
			if phase.InRectangles() {
				whole := f.OpConst(ir.MaxS, f.Op(ir.MinS, f.Op(ir.DivU, n, width), f.Op(ir.Sub, height, y)), 1)
				rows = f.Op(ir.Select, f.OpConst(ir.Eq, x, 0), whole, rows)
				f.rectangle(phase, x, end, y, f.Op(ir.Add, y, rows), z)
			} else {
				f.row(phase, x, end, y, z)
			}
			n, y = f.Op(ir.Sub, n, f.Op(ir.Mul, rows, f.Op(ir.Sub, end, x))), f.Op(ir.Add, y, rows)
			f.BrIf(f.OpConst(ir.Eq, n, 0), done)
			wraps := f.Op(ir.Eq, y, height)
			return []*ir.Value{f.Int(0), f.Op(ir.Select, wraps, f.Int(0), y), f.Op(ir.Add, z, f.Resize(ir.I64, wraps)), n}
		})
	})
}

// rectangle runs rows a strip at a time. The last strip takes what is left.
func (f *function) rectangle(phase plan.Phase, x, end, top, bottom, z *ir.Value) {
	strip := func(left, right *ir.Value) {
		f.Steps(top, bottom, func(y *ir.Value) *ir.Value { return f.band(phase, left, right, y, bottom, z) })
	}
	if phase.Strip == 0 {
		strip(x, end)
		return
	}
	f.Steps(x, end, func(left *ir.Value) *ir.Value {
		last := f.Op(ir.Or, f.OpConst(ir.LtS, f.Op(ir.Sub, end, left), 2*int64(phase.Strip)), f.OpConst(ir.Eq, f.Op(ir.Sub, bottom, top), 1))
		right := f.Op(ir.Select, last, end, f.OpConst(ir.Add, left, int64(phase.Strip)))
		strip(left, right)
		return right
	})
}

// band runs a band of rows if there are enough before bottom, or else one row, and gives the next.
// What the band's version gives up goes row by row, and twice as much each time.
func (f *function) band(phase plan.Phase, from, end, top, bottom, z *ir.Value) *ir.Value {
	if phase.Band == nil {
		f.row(phase, from, end, top, z)
		return f.OpConst(ir.Add, top, 1)
	}
	below := f.OpConst(ir.Add, top, int64(phase.Band.Height))
	full, some := f.Op(ir.LeS, below, bottom), f.NewCell("some", f.Int(int64(f.Target.Lanes())))
	below = f.Op(ir.Select, full, below, f.OpConst(ir.Add, top, 1))
	f.Steps(from, end, func(x *ir.Value) *ir.Value {
		rest := f.Choose(full, []ir.Type{ir.I64, ir.I64}, func() []*ir.Value {
			x := f.run("band", phase.Band, x, end, top, z)
			stop := f.Op(ir.Select, f.fills(phase.Wide, x, end), f.Op(ir.MinS, end, f.Op(ir.Add, x, some.Get())), end)
			some.Apply(ir.Shl, f.Int(1))
			some.Apply(ir.MinS, end)
			return []*ir.Value{x, stop}
		}, func() []*ir.Value { return []*ir.Value{x, end} })
		f.When(f.Op(ir.LtS, rest[0], rest[1]), func() {
			f.Steps(top, below, func(y *ir.Value) *ir.Value {
				f.row(phase, rest[0], rest[1], y, z)
				return f.OpConst(ir.Add, y, 1)
			})
		})
		return rest[1]
	})
	return below
}

// fills reports whether there are enough threads from x to end for a version's gang.
func (f *function) fills(v *plan.Version, x, end *ir.Value) *ir.Value {
	return f.Op(ir.LeS, f.Int(int64(v.Width())), f.Op(ir.Sub, end, x))
}

// After patience misses in a row, each doubles what the general version takes, up to maxMisses.
const patience, maxMisses = 3, 10

// row runs the threads of a row from one up to end. When the wide version gives a gang up, the
// general one takes a vector of it; and more each time, up to a limit, while that keeps happening.
func (f *function) row(phase plan.Phase, from, end, y, z *ir.Value) {
	if phase.Wide == nil {
		f.run("general", phase.General, from, end, y, z)
		return
	}
	f.Steps(from, end, func(start *ir.Value) *ir.Value {
		x, stop := f.NewCell("x", start), f.NewCell("stop", end)
		f.When(f.fills(phase.Wide, start, end), func() {
			reached := f.run("wide", phase.Wide, start, end, y, z)
			x.Set(reached)
			f.misses.Set(f.Op(ir.Select, f.Op(ir.LtS, start, reached), f.Int(0), f.OpConst(ir.MinS, f.OpConst(ir.Add, f.misses.Get(), 1), maxMisses)))
			f.When(f.fills(phase.Wide, reached, end), func() {
				some := f.Op(ir.Shl, f.Int(int64(f.Target.Lanes())), f.OpConst(ir.MaxS, f.OpConst(ir.Sub, f.misses.Get(), patience), 0))
				align := int64(max(phase.Wide.Align, 1))
				stop.Apply(ir.MinS, f.OpConst(ir.And, f.OpConst(ir.Add, f.Op(ir.Add, reached, some), align-1), -align))
			})
		})
		if phase.Single != nil {
			f.When(f.Op(ir.And, f.Op(ir.Eq, stop.Get(), end), f.fills(phase.Single, x.Get(), end)), func() {
				x.Set(f.run("single", phase.Single, x.Get(), end, y, z))
			})
		}
		f.When(f.Op(ir.LtS, x.Get(), stop.Get()), func() { f.run("general", phase.General, x.Get(), stop.Get(), y, z) })
		return stop.Get()
	})
}
