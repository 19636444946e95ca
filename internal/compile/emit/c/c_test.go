package c

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/throng/throng/internal/compile/vector/legalise"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/interp"
	"github.com/throng/throng/internal/sys/dl"
	"github.com/throng/throng/internal/testing/irtest"
	"github.com/throng/throng/internal/testing/throngtest"
)

func printExamples(list []irtest.Example, unit target.Target) string {
	funcs := []*ir.Func{irtest.Callee()}
	for _, e := range list {
		funcs = append(funcs, legalise.Func(e.Func, unit))
	}
	return Print("examples", append(funcs, irtest.Dispatcher("run", list)), unit.ISA)
}

// Print panics at an operation that it has no rule for.
func TestEveryOperationHasARule(t *testing.T) {
	for _, unit := range target.All {
		if source := printExamples(irtest.Examples(unit.Lanes(), 2), unit); strings.Contains(source, "%!") || !strings.Contains(source, "EXPORTED void run(") {
			t.Errorf("%v: the source is misprinted", unit)
		}
	}
}

func TestRulesKeepTheirMeaning(t *testing.T) {
	throngtest.NeedCompiler(t)
	for _, unit := range target.All {
		if !unit.Runs() || !throngtest.Full() && unit != target.Native() {
			continue
		}
		t.Run(fmt.Sprint(unit.ISA, "/", unit.Bytes), func(t *testing.T) {
			t.Parallel()
			list := irtest.Examples(unit.Lanes(), 1, 2)
			if !throngtest.Full() {
				list = slices.DeleteFunc(irtest.Examples(unit.Lanes(), 1), func(e irtest.Example) bool { return e.HasConstant })
			}
			run, memory := build(t, printExamples(list, unit), unit.ISA), irtest.Memory()
			for i, e := range list {
				e.Compare(t, memory, 12, func() { dl.CallWith(run, unsafe.Pointer(&[2]int64{int64(i), interp.Address(memory)})) })
			}
		})
	}
}

func build(t *testing.T, source string, isa target.ISA) uintptr {
	path := filepath.Join(t.TempDir(), "examples.so")
	args := slices.Concat(strings.Fields(cmp.Or(os.Getenv("THRONG_CC"), "cc")), Flags(isa), []string{"-O1", "-w", "-shared", "-fPIC", "-o", path, "-x", "c", "-", "-lm"})
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Stdin = strings.NewReader(source)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%.3000s", err, out)
	}
	library, err := dl.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	run, err := library.Lookup("run")
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestUsersTextStaysText(t *testing.T) {
	f := irtest.Parse(t, "func \"run\" (%0:ptr) vector {\n\tstore %0 1:i32 @\"é */\\n.go\":3:1\n\treturn\n}")
	f.Params[0].Name = "naïve"
	source := Print("k\n#error", []*ir.Func{f}, target.Portable)
	for _, want := range []string{`// Kernel "k\n#error" for`, `// "\n.go":3`, "v0_na_ve"} {
		if !strings.Contains(source, want) {
			t.Errorf("%s is missing from\n%s", want, source)
		}
	}
}
