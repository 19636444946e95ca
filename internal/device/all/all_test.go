package all

import (
	"testing"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/sys/bound"
)

func TestUnfit(t *testing.T) {
	saved := bound.Needs
	defer func() { bound.Needs = saved }()
	mac, card := driver.Info{GPU: true}, driver.Info{GPU: true, Atomic64: true}
	for _, needs := range []bool{false, true} {
		bound.Needs.Float64, bound.Needs.Atomic64 = true, needs
		if (Unfit(mac) != nil) != needs || Unfit(card) != nil {
			t.Errorf("if 64-bit atomics are needed is %t: got %v without them, and %v with them", needs, Unfit(mac), Unfit(card))
		}
	}
}
