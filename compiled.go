//go:build throng

package throng

import (
	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/driver/all"
)

var errBuild error

func discover() []driver.Info { return all.Devices() }

func newEngine(driver.Info, options) (engine, error) { return nil, ErrNotCompiled }
