package algo

import (
	"testing"

	"github.com/throng/throng"
)

// UseGroups chooses between the kernels for GPUs and those for CPUs on one device, until the test ends.
func UseGroups(t testing.TB, dev *throng.Device, grouped bool) {
	old := wantsGroups
	wantsGroups = func(d *throng.Device) bool { return d == dev && grouped || d != dev && old(d) }
	t.Cleanup(func() { wantsGroups = old })
}
