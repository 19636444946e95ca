package amd64

// Two operations that are one instruction of AVX-512.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

func isLogic(in *ir.Instr) bool {
	return (in.Op == ir.And || in.Op == ir.Or || in.Op == ir.Xor) && rotation(in) == nil
}

// ternary does two bitwise operations by their truth table, and reports whether it could.
func (s selector) ternary(in *ir.Instr) bool {
	i := slices.IndexFunc(in.Args, func(v *ir.Value) bool { return s.Spent(v) && isLogic(v.Def) })
	if !isLogic(in) || i < 0 {
		return false
	}
	inner := in.Args[i].Def
	operands := []*ir.Value{inner.Args[0], inner.Args[1], in.Args[1-i]}
	// The first place is overwritten, and the last may be memory.
	places := []int{0, 1, 2}
	rank := func(k int) int {
		switch v := operands[k]; {
		case s.folds(v) || v.IsConst:
			return 2
		case s.Spent(v):
			return 0
		}
		return 1
	}
	slices.SortStableFunc(places, func(a, b int) int { return rank(a) - rank(b) })
	var columns [3]int64
	for place, k := range places {
		columns[k] = [...]int64{0xf0, 0xcc, 0xaa}[place]
	}
	table := in.Op.Apply(ir.I32, ir.I32, inner.Op.Apply(ir.I32, ir.I32, columns[0], columns[1], 0), columns[2], 0)
	s.emit("vpternlogd", s.def(in.Result()).from(s.reg(operands[places[0]])), s.reg(operands[places[1]]), s.rm(operands[places[2]]), number(table))
	return true
}

// underMask does the quick operation that a select chooses in just those lanes, and reports whether there is one.
func (s selector) underMask(in *ir.Instr) bool {
	then := in.Args[1]
	if !s.Spent(then) {
		return false
	}
	var name string
	switch op := then.Op(); {
	case op == ir.FAdd, op == ir.FSub, op == ir.FMul:
		name = floatArithmetic[op] + floatSuffix(then.Type)
	case op == ir.Add, op == ir.Sub, op.Is(ir.Extreme):
		name = mnemonic(vectorBinary[op], then.Def)
	default:
		return false
	}
	x, y := s.ordered(then.Def)
	s.emit(name, s.def(in.Result()).from(s.reg(in.Args[2])), s.reg(x), s.rm(y), under(s.reg(in.Args[0]), false))
	return true
}
