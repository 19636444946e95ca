// Package all knows every back end.
package all

import (
	"fmt"
	"log/slog"

	"github.com/throng/throng/internal/backend"
	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/driver/cpu"
	"github.com/throng/throng/internal/driver/host"
)

// Devices lists this machine's devices, best first.
func Devices() []driver.Info { return []driver.Info{cpu.Info(), host.Info()} }

// Open opens one of them that runs compiled kernels.
func Open(info driver.Info, log *slog.Logger) (backend.Device, error) {
	if info.Backend == "cpu" {
		return cpu.Open(log)
	}
	return nil, fmt.Errorf("no back end is called %q", info.Backend)
}
