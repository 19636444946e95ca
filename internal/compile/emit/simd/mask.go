package simd

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// The mask: which of a gang's threads are here.

func (w *writer) defineMask(long bool, part func(k int) string) *variable {
	m := variable{name: w.name("m", ""), t: ir.Bool, shape: analysis.Shape{Varying: true}, long: long}
	w.declare(m, part)
	return &m
}

// active returns part k of the mask.
func (w *writer) active(long bool, k int) string {
	if w.mask == nil {
		return w.maskPart(variable{name: "1"}, long, k)
	}
	return w.maskPart(*w.mask, long, k)
}

// where returns the threads that are here and for which c is truth.
func (w *writer) where(c variable, truth bool, long bool) *variable {
	return w.defineMask(long, func(k int) string {
		part := w.maskPart(c, long, k)
		if !truth {
			part = "~" + part
		}
		if w.mask == nil {
			return part
		}
		return w.active(long, k) + " & " + part
	})
}

func (w *writer) any(m *variable) string {
	parts := make([]string, w.parts(m.long))
	for k := range parts {
		parts[k] = m.part(k)
	}
	return fmt.Sprintf("any((vi32)(%s))", strings.Join(parts, " | "))
}

// bits returns a mask as an integer with a bit for each thread.
func (w *writer) bits(m *variable) string {
	w.flush()
	if m == nil {
		return fmt.Sprintf("%#xull", uint64(1)<<w.width()-1)
	}
	parts := make([]string, w.parts(m.long))
	for k := range parts {
		parts[k] = fmt.Sprintf("bits_%s(%s) << %d", m.laneType(), m.part(k), k*w.width()/len(parts))
	}
	return "(" + strings.Join(parts, " | ") + ")"
}

// endLane numbers the first (0) or last (1) of the threads that are here.
func (w *writer) endLane(which int64) string {
	switch {
	case w.mask == nil:
		return fmt.Sprint(which * int64(w.width()-1))
	case which == 0:
		return "__builtin_ctzll(" + w.bits(w.mask) + ")"
	}
	return "(63 - __builtin_clzll(" + w.bits(w.mask) + "))"
}

// eachLane opens a loop over the threads that are here, numbered j.
func (w *writer) eachLane() {
	if w.mask == nil {
		w.open("for (int j = 0; j < %d; j++)", w.width())
		return
	}
	w.open("for (u64 left = %s; left; left &= left - 1)", w.bits(w.mask))
	w.printf("int j = __builtin_ctzll(left);")
}
