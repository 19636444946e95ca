package legalise

// Operations on long vectors that need no lane to leave its part.

import "github.com/throng/throng/internal/ir"

// movesParts reports whether an instruction halves, joins or permutes vectors that take several registers.
// Such a Permute must give each part lanes from the same part of its operands.
func (s *splitter) movesParts(in *ir.Instr) bool {
	several := func(v *ir.Value) bool { return !v.Type.IsBool() && s.count(v.Type, ir.Void) > 1 }
	return in.Op == ir.Half && several(in.Args[0]) || (in.Op == ir.Concat || in.Op == ir.Permute) && several(in.Result())
}

func (s *splitter) movedPart(in *ir.Instr, k int) *ir.Value {
	all, n := in.Args[0].Type.Lanes(), s.count(in.Args[0].Type, ir.Void)
	switch in.Op {
	case ir.Half:
		return s.part(in.Args[0], int(in.Imm)*n/2+k)
	case ir.Concat:
		return s.part(in.Args[k/n], k%n)
	}
	lanes := all / n
	pattern := in.Pattern()[k*lanes:]
	return s.Permute(s.part(in.Args[0], k), s.part(in.Args[1], k), func(j int) int { return pattern[j]/all*lanes + pattern[j]%lanes })
}

func (s *splitter) matchBytes(in *ir.Instr) *ir.Value {
	bits := s.Int(0)
	for k := range s.count(in.Args[0].Type, ir.Void) {
		x, y := s.part(in.Args[0], k), s.part(in.Args[1], k)
		bits = s.Op(ir.Or, bits, s.OpConst(ir.Shl, s.Value(in.Op, ir.I64, in.Attrs, x, y), int64(k*x.Type.Lanes())))
	}
	return bits
}
