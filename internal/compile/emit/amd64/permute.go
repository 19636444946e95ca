package amd64

// The rule for Permute: the cheapest instructions that give a pattern.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// A pattern gives the source of each 32-bit word of a register, among those of two.
type pattern []int

func (p pattern) is(source func(j int) int) bool {
	for j := range p {
		if p[j] != source(j) {
			return false
		}
	}
	return true
}

// pack returns an immediate that has a field of some bits for each of some places.
func pack(fields, bits int, field func(i int) int) arg {
	packed := 0
	for i := range fields {
		packed |= field(i) << (bits * i)
	}
	return number(int64(packed))
}

func (s selector) permute(in *ir.Instr) bool {
	v, x, y := in.Result(), in.Args[0], in.Args[1]
	if v.Type.Bits() < 32 {
		return s.permuteBytes(in)
	}
	words := v.Type.As(ir.I32)
	n, per := words.Lanes(), words.Lanes()/v.Type.Lanes()
	var p pattern
	for _, lane := range in.Pattern() {
		for i := range per {
			p = append(p, lane*per+i)
		}
	}
	if slices.Min(p) < 0 {
		return false
	} else if slices.Min(p) >= n {
		x = y
	}
	if x == y || slices.Max(p) < n {
		s.permuteOne(s.def(v), x, p)
	} else {
		s.permuteTwo(s.def(v), x, y, p)
	}
	return true
}

func (s selector) indices(p pattern, modulus int) arg {
	return s.lanes(ir.I32.Times(len(p)), func(j int) int64 { return int64(p[j] % modulus) }).used()
}

func (s selector) permuteOne(result arg, x *ir.Value, both pattern) {
	p := slices.Clone(both)
	for j := range p {
		p[j] %= len(p)
	}
	switch {
	case len(p) > 4 && slices.Max(p) == 0:
		s.emit("vpbroadcastd", result, s.reg(x).as(16))
	case p.is(func(j int) int { return j&^3 + p[j%4]%4 }):
		s.emit("vpshufd", result, s.rm(x), pack(4, 2, func(i int) int { return p[i] }))
	case len(p) == 8 && p.is(func(j int) int { return p[j&^1]&^1 + j%2 }):
		s.emit("vpermq", result, s.rm(x), pack(4, 2, func(i int) int { return p[2*i] / 2 }))
	default:
		s.emit("vpermd", result, s.indices(p, len(p)), s.rm(x))
	}
}

func (s selector) permuteTwo(result arg, x, y *ir.Value, p pattern) {
	n := len(p)
	fromSecond := func() arg { return pack(n, 1, func(j int) int { return p[j] / n }) }
	switch {
	case p.is(func(j int) int { return j&^3 + j%4/2*n + p[j%4]%4 }):
		s.emit("vshufps", result, s.reg(x), s.rm(y), pack(4, 2, func(i int) int { return p[i] % 4 }))
	case p.is(func(j int) int { return j&^3 + j%2*n + j%4/2 }):
		s.emit("vunpcklps", result, s.reg(x), s.rm(y))
	case p.is(func(j int) int { return j&^3 + j%2*n + j%4/2 + 2 }):
		s.emit("vunpckhps", result, s.reg(x), s.rm(y))
	case s.avx512:
		s.emit("vpermi2d", result.from(s.indices(p, 2*n)), s.reg(x), s.rm(y))
	case p.is(func(j int) int { return p[j]/n*n + j }):
		s.emit("vpblendd", result, s.reg(x), s.rm(y), fromSecond())
	case n == 8 && p.is(func(j int) int { return p[j&^3]&^3 + j%4 }):
		s.emit("vperm2i128", result, s.reg(x), s.rm(y), pack(2, 4, func(i int) int { return p[4*i] / 4 }))
	default:
		first, second := s.temp(x.Type), s.temp(y.Type)
		s.permuteOne(first, x, p)
		s.permuteOne(second, y, p)
		s.emit("vpblendd", result, first.used(), second.used(), fromSecond())
	}
}

// permuteBytes is for those that stay within each 16 of the first operand.
func (s selector) permuteBytes(in *ir.Instr) bool {
	v, lanes := in.Result(), in.Pattern()
	for j, source := range lanes {
		if v.Type.Bits() != 8 || source != ir.ZeroLane && source/16 != j/16 {
			return false
		}
	}
	s.emit("vpshufb", s.def(v), s.reg(in.Args[0]), s.lanes(v.Type, func(j int) int64 { return int64(lanes[j] % 16) }))
	return true
}
