package algo

import (
	"sync"

	"github.com/throng/throng"
)

var chosen sync.Map // of bool, by *throng.Device

func init() {
	usual := wantsGroups
	wantsGroups = func(dev *throng.Device) bool {
		if grouped, ok := chosen.Load(dev); ok {
			return grouped.(bool)
		}
		return usual(dev)
	}
}

// UseGroups chooses between the kernels for GPUs and those for CPUs on one device.
func UseGroups(dev *throng.Device, grouped bool) { chosen.Store(dev, grouped) }
