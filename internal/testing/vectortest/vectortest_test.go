package vectortest

import (
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/irtest"
)

const triple = `func "triple" () {
	root $0 "out" global #0 written alone
	%0:i64 = threadid
	%1:i64 = mul %0 8:i64
	%2:i64 = mul %0 3:i64
	store %1 %2 $0
	return
}`

func TestBlame(t *testing.T) {
	differs := func(want int64) func(Compiler) bool {
		return func(compile Compiler) bool {
			f, out := irtest.Parse(t, triple), make([]int64, 50)
			buffer := backend.Buffer{Data: unsafe.Pointer(&out[0]), Size: 8 * 50}
			_, err := compile(f, analysis.NoFacts(f)).Run(&backend.Launch{Shape: driver.Shape{Size: [3]int{50, 1, 1}}, Buffers: []backend.Buffer{buffer}})
			return err != nil || out[10] != want
		}
	}
	expect := func(want int64, culprit string) {
		if got := Blame(target.Of(target.AVX2), differs(want)); !strings.HasPrefix(got, culprit) {
			t.Errorf("blamed %s, want %s", got, culprit)
		}
	}
	expect(30, "the emitter")
	expect(31, "the vectoriser")

	sound := opt.Specialise
	defer func() { opt.Specialise = sound }()
	opt.Specialise = slices.Insert(slices.Clone(sound), 3, opt.Define("sabotage", func(f *analysis.Func) *ir.Func {
		return irtest.Parse(t, strings.Replace(f.String(), "3:i64", "4:i64", 1))
	}))
	expect(30, "the pass sabotage")
}
