package trace

import (
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/internal/device/driver"
)

func TestTable(t *testing.T) {
	var got strings.Builder
	r := Open(driver.Info{ID: "abacus", Name: "beads"}, quiet, "", &got)
	step, blur := Kernel{"main.step.func1", "/src/step.go", 12}, Kernel{"example.com/image.Blur.Run", "/src/blur.go", 7}
	r.table.charge(Kernel{Function: "Map"}, cost{copying: 1500 * time.Microsecond, toDevice: 3 << 30})
	r.table.charge(step, cost{compiling: 1234567 * time.Microsecond, toDevice: 100, fromDevice: 1536})
	r.Ran(blur, 0, driver.Shape{}, Span{End: time.Second}, false)
	for i := range uintptr(6) {
		r.Ran(step, 0, driver.Shape{}, Span{End: 1001 * time.Nanosecond}, false)
		r.Unmapped(step, "p.now", i%2, 1<<20)
		r.Unmapped(step, "small", 2, 1<<10)
		r.Unmapped(step, "fresh", 3+i, 1<<20)
	}
	r.Close()
	const want = `throng: time by kernel on abacus (beads)
  launches  running  each  compiling  copying  to device  from device  kernel
         1       1s    1s          -        -          -            -  image.Blur.Run (blur.go:7)
         6   6.01µs   1µs      1.23s        -      100 B      1.5 KiB  main.step.func1 (step.go:12)
         0        -     -          -    1.5ms    3.0 GiB            -  Map
throng: "p.now" travelled to the device 6 times for main.step.func1 (step.go:12), 6.0 MiB in all; keep it there with Device.Map
`
	if got.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &got, want)
	}
}
