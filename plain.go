//go:build !throng

package throng

// A plain build leaves the compiler and drivers out, and so stays small and static.

import (
	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/driver/host"
)

func buildError() error { return errPlainBuild }

func discover() []driver.Info {
	return []driver.Info{{ID: "cpu", Backend: "cpu", Name: "vector units", Unusable: errPlainBuild}, host.Info()}
}

func newEngine(driver.Info, options) (engine, error) { return nil, errPlainBuild }
