//go:build !throng

package throng

// A plain build leaves the compiler and drivers out, and so stays small and static.

import (
	"iter"
	"slices"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/runtime/memory"
)

func buildError() error { return errPlainBuild }

func listDevices() []driver.Info { return hostOnly(errPlainBuild) }

func hasGPU() bool { return false }

func unfit(driver.Info) error { return nil }

func searchDevices(string, int, func(driver.Info) bool) iter.Seq[driver.Info] {
	return slices.Values(listDevices())
}

func newEngine(driver.Info, *memory.Space, options) (engine, error) { return nil, errPlainBuild }
