package versioning

// What a span need not work out again for each row. A version runs a column of rows at a time.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A SpanStart along y gives the top row of the column or, with this Sym, the last.
const LastRow = "last"

// ByRow divides a version's body into what its rows need only once, and the rest.
func ByRow(f *ir.Func) (once, each []*ir.Instr) {
	span, shared := max(SpanOf(f), 0), ir.InstrTable[bool](f)
	ofRow := func(v *ir.Value) bool { return v.Def != nil && !shared.Get(v.Def) }
	for i, outer := range f.Body[:span] {
		same := true
		for in := range ir.All(f.Body[i : i+1]) {
			shared.Set(in, true)
			// A load may be safe only after the guards of its row.
			same = same && !isRow(in) && (in.Op != ir.Load || in.Root.Space != ir.Global) && !slices.ContainsFunc(in.Args, ofRow)
		}
		if shared.Set(outer, same); same {
			once = append(once, outer)
		} else {
			each = append(each, outer)
		}
	}
	return once, append(each, f.Body[span:]...)
}

func isRow(in *ir.Instr) bool { return in.Op == ir.ThreadID && in.Imm == 1 }

// isOfRow reports whether a fixed value depends on y.
func (s *splitter) isOfRow(v *ir.Value) bool {
	of, known := s.ofRow[v]
	if !known && v.Def != nil {
		of = isRow(v.Def) || slices.ContainsFunc(v.Def.Args, s.isOfRow)
		s.ofRow[v] = of
	}
	return of
}

// rowsLast orders fixed values so that those which all rows share come first.
func (s *splitter) rowsLast(a, b *ir.Value) int {
	rank := map[bool]int{true: 1}
	return rank[s.isOfRow(a)] - rank[s.isOfRow(b)]
}

// proveForRows is prove with a test that is the same for all the rows of the column.
func (s *splitter) proveForRows(check *ir.Instr, at place) bool {
	if s.f.Facts.Group[1] == 1 || len(at.conditions) > 0 || s.isOfRow(at.reached) {
		return false
	}
	row := func(which string) *ir.Value { return s.Value(ir.SpanStart, ir.I64, ir.Attrs{Imm: 1, Sym: which}) }
	s.allRows = &bounds{lo: row(""), hi: row(LastRow), size: float64(s.f.Facts.Size[1]), used: rowBit}
	defer func() { s.allRows = nil }()
	return s.prove(check, at)
}

// divided bounds a quotient or remainder of something that depends on y alone. A remainder may be anything below its divisor.
func (s *splitter) divided(v *ir.Value, at place) (bounds, bool) {
	n, ok := s.bound(v.Arg(0), at)
	dividend, divisor := s.f.Ranges().Operands(v.Def)
	d := s.fix(v.Arg(1))
	if !ok || n.stride != 0 || n.used != rowBit || n.lo == nil || n.hi == nil || d == nil || s.isOfRow(d) || !dividend.Union(divisor).In(naturals) {
		return bounds{}, false
	}
	if d = s.long(d); d.IsConst {
		d = s.Int(Period(v.Def))
	}
	if IsRemainder(v.Op()) {
		return bounds{lo: s.Int(0), hi: s.Op(ir.MinS, n.hi, s.OpConst(ir.MaxS, s.OpConst(ir.Sub, d, 1), 0)), size: n.size}, true
	}
	n.lo, n.hi = s.Op(ir.DivS, n.lo, d), s.Op(ir.DivS, n.hi, d)
	return n, true
}

var naturals = analysis.Interval{Hi: maxSize}
