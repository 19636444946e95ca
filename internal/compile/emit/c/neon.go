package c

import (
	"fmt"

	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// instruction returns a rule that names one of the target's, or "" if the compiler is to choose.
func (p *printer) instruction(in *ir.Instr) string {
	switch {
	case p.isa.IsAVX():
		return p.x86(in)
	case p.isa == target.NEON:
		return neon(in)
	}
	return ""
}

var neonMnemonics = map[ir.Op]string{
	ir.FMin: "fmin", ir.FMax: "fmax", ir.Sqrt: "fsqrt", ir.Floor: "frintm", ir.Ceil: "frintp", ir.Trunc: "frintz", ir.RoundEven: "frintn",
	ir.MinS: "smin", ir.MaxS: "smax", ir.MinU: "umin", ir.MaxU: "umax", ir.FToS: "fcvtzs",
}

func neon(in *ir.Instr) string {
	mnemonic := neonMnemonics[in.Op]
	if mnemonic == "" {
		return ""
	}
	t := in.Result().Type
	width := map[int64]string{16: "h", 32: "s", 64: "d"}[t.Bits()]
	register := func(i int) string { return fmt.Sprintf("%%%d.%d%s", i, t.Lanes(), width) }
	switch {
	case t.Bits() != in.Args[0].Type.Bits(), !t.IsVector() && in.Op != ir.FMin && in.Op != ir.FMax:
		return ""
	case !t.IsVector():
		register = func(i int) string { return fmt.Sprintf("%%%s%d", width, i) }
	}
	rule := fmt.Sprintf(`ASM($T, "%s %s", "=w", %s)`, mnemonic, joined(len(in.Args)+1, ", ", register),
		joined(len(in.Args), ", ", func(i int) string { return fmt.Sprintf(`"w"($%d)`, i) }))
	if in.Op == ir.FToS { // which saturates
		return "({ $T fits = ($S)(($T)$0 & ~$least) < -(f$b)$least; (fits & " + rule + ") | (~fits & $least); })"
	}
	return rule
}
