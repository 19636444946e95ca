package simd

// Checks, guards and records.

import (
	"slices"
	"strings"

	"github.com/throng/throng/internal/ir"
)

func (w *writer) check(in *ir.Instr) {
	c := w.get(in.Args[0])
	failed, lane := "!"+c.name, w.endLane(0)
	if c.shape.Varying {
		m := w.where(c, false, c.long)
		failed, lane = w.any(m), "__builtin_ctzll("+w.bits(m)+")"
	} else if in.Args[0].Def != nil && slices.ContainsFunc(in.Args[0].Def.Args, func(v *ir.Value) bool { return v.Op() == ir.Lane && v.Def.Imm == 1 }) {
		lane = w.endLane(1)
	}
	if in.Op == ir.Guard {
		w.printf("if (UNLIKELY(%s)) return x;", failed)
		return
	}
	w.open("if (UNLIKELY(%s))", failed)
	w.printf("int j = %s;", lane)
	mentioned := []string{"0", "0"}
	for i, a := range in.Args[1:] {
		mentioned[i] = w.atLane(w.get(a), "j")
	}
	w.printf("return fail(launch, %d, x + j, y, z, %s);", len(w.code.Checks), strings.Join(mentioned, ", "))
	w.code.Checks = append(w.code.Checks, in)
	w.close()
}

func (w *writer) record(in *ir.Instr) {
	var words []string
	for _, a := range in.Args[1:] {
		words = append(words, w.atLane(w.get(a), "j"))
	}
	w.eachLane()
	w.printf("record(launch, %s, %d, x + j, y, z, %d, (i64[]){%s});", w.get(in.Args[0]).name, in.Imm, len(words), strings.Join(words, ", "))
	w.close()
}
