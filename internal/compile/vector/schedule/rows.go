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
			if phase.HasRows {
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
	if phase.Strip == 0 {
		f.strip(phase, x, end, top, bottom, z)
		return
	}
	f.Steps(x, end, func(left *ir.Value) *ir.Value {
		if phase.Packs {
			return f.panel(phase, x, left, end, top, bottom, z)
		}
		last := f.Op(ir.Or, f.OpConst(ir.LtS, f.Op(ir.Sub, end, left), 2*int64(phase.Strip)), f.OpConst(ir.Eq, f.Op(ir.Sub, bottom, top), 1))
		right := f.Op(ir.Select, last, end, f.OpConst(ir.Add, left, int64(phase.Strip)))
		f.strip(phase, left, right, top, bottom, z)
		return right
	})
}

// panel runs a strip of one gang, and returns its end. Past the last that fits, one overlaps it, or else each vector is a strip.
func (f *function) panel(phase plan.Phase, x, left, end, top, bottom, z *ir.Value) *ir.Value {
	strip := int64(phase.Strip)
	if phase.Wide.Overlap {
		last := f.OpConst(ir.Sub, end, strip)
		left = f.Op(ir.Select, f.Op(ir.LeS, x, last), f.Op(ir.MinS, left, last), left)
	}
	fits := f.Op(ir.LeS, f.Int(strip), f.Op(ir.Sub, end, left))
	right := f.Op(ir.MinS, end, f.Op(ir.Add, left, f.Op(ir.Select, fits, f.Int(strip), f.Int(int64(phase.Wide.Lanes)))))
	f.strip(phase, left, right, top, bottom, z)
	return right
}

// tileThreads is few enough that the data of a tile's columns stays in the cache from one to the next.
const tileThreads = 8192

// strip runs rows a tile at a time. A tile is whole bands, or less than one.
func (f *function) strip(phase plan.Phase, x, end, top, bottom, z *ir.Value) {
	band := bandHeight(phase)
	most := f.OpConst(ir.MaxS, f.Op(ir.DivU, f.Int(tileThreads), f.Op(ir.Sub, end, x)), band)
	if phase.Packs {
		most = f.Op(ir.Sub, bottom, top) // it has one column, and each tile packs anew
	}
	f.Steps(top, bottom, func(y *ir.Value) *ir.Value {
		rows := f.Op(ir.MinS, most, f.Op(ir.Sub, bottom, y))
		below := f.Op(ir.Add, y, f.Op(ir.Select, f.OpConst(ir.LtS, rows, band), rows, f.OpConst(ir.And, rows, -band)))
		(&tile{function: f, Phase: phase, end: end, top: y, bottom: below, z: z}).run(x)
		return below
	})
}

func bandHeight(phase plan.Phase) int64 {
	if phase.Band == nil {
		return 1
	}
	return int64(phase.Band.Height)
}

// row runs the threads of a lone row from x up to end.
func (f *function) row(phase plan.Phase, x, end, y, z *ir.Value) {
	(&tile{function: f, Phase: phase, end: end, top: y, z: z}).run(x)
}
