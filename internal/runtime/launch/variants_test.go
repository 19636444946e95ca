package launch

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/runtime/memory"
	"github.com/throng/throng/internal/sys/bound"
)

// The linker panics on a function that does not parse. The second launch shows that no lock is left held.
func TestLinkerBugIsAnError(t *testing.T) {
	saved := program
	defer func() { program = saved }()
	program = func() (*ir.Program, error) {
		return &ir.Program{Funcs: map[string]string{"a/b.blur": "nonsense"}, Sites: map[int][]ir.Instance{1: {{Func: "a/b.blur"}}}}, nil
	}
	e := NewEngine(nil, new(memory.Space), driver.Info{}, nil, slog.Default())
	for range 2 {
		err := e.Launch(&driver.Shape{Size: [3]int{1, 1, 1}}, Func(bound.New(func(int) {}, 1, nil), 1))
		if err == nil || !strings.Contains(err.Error(), "compiling the kernel b.blur:") || !strings.Contains(err.Error(), "please report it") {
			t.Errorf("got %v, want the kernel's name and a request for a report", err)
		}
	}
}
