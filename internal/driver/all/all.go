// Package all knows every back end.
package all

import (
	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/driver/host"
)

// Devices lists this machine's devices, best first.
func Devices() []driver.Info { return []driver.Info{host.Info()} }
