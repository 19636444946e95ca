package arm64

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/compile/vector/legalise"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/irtest"
)

// This covers what is not in the table: branches, and loads from the pool.
func TestListingAssemblesToTheImage(t *testing.T) {
	unit, funcs := target.Of(target.NEON), []*ir.Func{irtest.Callee()}
	for _, e := range irtest.Examples(unit.Lanes(), 2) {
		funcs = append(funcs, legalise.Func(e.Func, unit))
	}
	for _, far := range []bool{false, true} {
		t.Run(fmt.Sprint("far=", far), func(t *testing.T) {
			code := mach.NewCode(true)
			m := New(unit.ISA, code).(*machine)
			code.Far, m.lse = far, far
			object := mach.Assemble(m, code, funcs)
			image := binutils(t, object.Listing)
			if code.OutOfReach || len(image) != len(object.Image) {
				t.Fatalf("the image has %d bytes, and its listing %d", len(object.Image), len(image))
			}
			nop, _ := encode("nop")
			for at := 0; at < len(image); at += 4 {
				// Zeros come before the pool, where the assembler has no-ops.
				if got, want := binary.LittleEndian.Uint32(object.Image[at:]), binary.LittleEndian.Uint32(image[at:]); got != want && (got != 0 || want != nop) {
					t.Fatalf("the word at %#x is %08x, want %08x", at, got, want)
				}
			}
		})
	}
}

func TestReachEndsWhereTheFieldDoes(t *testing.T) {
	const mebibyte = 1 << 20
	for _, distance := range []int{-mebibyte - 4, -mebibyte, mebibyte - 4, mebibyte} {
		a := assembler{mach.NewCode(false)}
		l := a.NewLabel()
		if distance < 0 {
			a.Bind(l)
			a.Bytes = make([]byte, -distance)
		}
		if a.Branch(eq, l); distance > 0 {
			a.Bytes = slices.Concat(a.Bytes, make([]byte, distance-4))
			a.Bind(l)
		}
		if a.Finish(); a.OutOfReach != (distance < -mebibyte || distance >= mebibyte) {
			t.Errorf("for a branch over %d bytes, OutOfReach is %v", distance, a.OutOfReach)
		}
	}
}
