package query_test

import (
	"testing"
	"unsafe"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/device/check"
	"github.com/throng/throng/internal/runtime/memory"
	"github.com/throng/throng/internal/runtime/query"
)

func TestHost(t *testing.T) {
	dev, err := throng.Open("host")
	if err != nil {
		t.Fatal(err)
	}
	if d := query.Of(dev); d.Compiles || d.SlowBarriers || !query.Resident(d, make([]int, 1)) {
		t.Errorf("got %+v, or data that has to travel", d)
	}
}

func TestResident(t *testing.T) {
	d, data := query.Device{Space: new(memory.Space)}, make([]int32, 10)
	d.Space.Attach(check.Open(nil), check.Info(), 0)
	if _, err := d.Space.Map([]memory.Item{{Spans: []memory.Span{{Data: unsafe.Pointer(&data[2]), Size: 4 * 4}}}}); err != nil {
		t.Fatal(err)
	}
	for bounds, want := range map[[2]int]bool{{2, 6}: true, {5, 6}: true, {8, 8}: true, {1, 3}: false, {2, 7}: false, {6, 10}: false} {
		if got := query.Resident(d, data[bounds[0]:bounds[1]]); got != want {
			t.Errorf("with [2:6] mapped, %v is resident: %t", bounds, got)
		}
	}
}
