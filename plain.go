//go:build !throng

package throng

// A plain build leaves the compiler and drivers out, and so stays small and static.

import (
	"fmt"

	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/driver/host"
)

// errBuild says why this program can use no device but host.
var errBuild = fmt.Errorf(`%w: this program was built by the plain go command; use "go tool throng run", "build", "test" or "install"`, ErrNotCompiled)

func discover() []driver.Info {
	return []driver.Info{{ID: "cpu", Backend: "cpu", Name: "vector units", Unusable: errBuild}, host.Info()}
}

func newEngine(driver.Info, options) (engine, error) { return nil, errBuild }
