package cpu

// The route through throng's own emitters. It is quicker than a cache would be, so it has none.

import (
	"errors"
	"log/slog"
	"os"
	"sync"

	"github.com/throng/throng/internal/compile/emit/native"
	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/sys/jit"
	"github.com/throng/throng/internal/sys/profile"
)

const nativeVersion = "throng's own code"

func nativeRoute() (route, error) {
	return route{
		identity: nativeVersion, version: nativeVersion, load: loadNative,
		remedy: "please report this, and set THRONG_CC to gcc or clang meanwhile",
	}, withRemedy(jit.Check())
}

func withRemedy(err error) error {
	if errors.Is(err, jit.ErrForbidden) {
		return driver.WithRemedy(err, "allow it for this program, or set THRONG_CC to gcc or clang")
	}
	return driver.WithRemedy(err, "")
}

func loadNative(kernel *ir.Func, m *vector.Module, log *slog.Logger) (callable, bool, error) {
	object := native.Assemble(m.Funcs, m.Target.ISA, backend.Dumping())
	backend.Dump(kernel, ".s", object.Listing, log)
	code, err := jit.Load(object.Image, object.Entry, object.Stack)
	if err != nil {
		return nil, false, withRemedy(err)
	}
	if os.Getenv("THRONG_PERF_MAP") == "1" {
		tellPerf(code, len(object.Image), backend.Traced(kernel).String(), log)
	}
	return code, false, nil
}

// inPerfMap keeps code loaded, lest another kernel take its addresses and its samples.
var inPerfMap sync.Map

func tellPerf(code *jit.Code, size int, name string, log *slog.Logger) {
	inPerfMap.Store(code, nil)
	if err := profile.AddToPerfMap(code.Address(), size, name); err != nil {
		log.Warn("throng: cannot write the map for THRONG_PERF_MAP", "error", err)
	}
}
