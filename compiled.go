//go:build throng

package throng

// The throng command sets this tag, which brings in the compiler and drivers.

import (
	"github.com/throng/throng/internal/bound"
	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/driver/all"
	"github.com/throng/throng/internal/launch"

	// Rewritten code needs these, so they must be vendored and loaded with it.
	_ "github.com/throng/throng/internal/devlib"
	_ "github.com/throng/throng/internal/devlib/math32"
	_ "github.com/throng/throng/link"
)

// buildError says why this program can use no device but host, if that is so.
func buildError() error {
	if bound.Program == "" {
		return errPlainBuild
	}
	return bound.Check()
}

func discover() []driver.Info {
	devices := all.Devices()
	for i, info := range devices {
		if err := buildError(); err != nil && info.Backend != "host" {
			devices[i].Unusable = err
		}
	}
	return devices
}

type compiledEngine struct{ *launch.Engine }

func newEngine(info driver.Info, o options) (engine, error) {
	device, err := all.Open(info, o.log)
	if err != nil {
		return nil, err
	}
	return compiledEngine{launch.NewEngine(device, info, o.output, o.log)}, nil
}

func (e compiledEngine) launch(shape driver.Shape, b body) error {
	switch {
	case b.for1 != nil:
		return e.Launch(shape, launch.Func(b.for1, 1))
	case b.for2 != nil:
		return e.Launch(shape, launch.Func(b.for2, 2))
	case b.for3 != nil:
		return e.Launch(shape, launch.Func(b.for3, 3))
	}
	return e.Launch(shape, launch.Kernel(b.kernel))
}
