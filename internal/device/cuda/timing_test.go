// This file tests the timing of kernels.

package cuda

import (
	"testing"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/device/gpu"
)

func TestTimes(t *testing.T) {
	m := newMachine(t)
	d := m.open(0)
	timer := d.(gpu.Timer)
	check(t, timer.StartTiming())
	k, block := must(d.Build(addSource))(t), must(d.Alloc(256))(t)
	defer k.Release()
	defer func() { check(t, d.Free(block)) }()
	start := func() {
		check(t, k.Start(one, [3]int{256, 1, 1}, []driver.Address{at(block, 0), at(block, 0)}, addParams(1)))
	}

	var last gpu.Interval
	for _, starts := range []int{3, 0, 1, 3} {
		for range starts {
			check(t, d.Zero(at(block, 0), 256))
			start()
		}
		check(t, d.Finish())
		times := timer.Times()
		if len(times) != starts {
			t.Fatalf("%d starts have the times %v", starts, times)
		}
		for _, next := range times {
			if next.Start < last.End || next.End <= next.Start {
				t.Errorf("%v follows %v", next, last)
			}
			last = next
		}
	}
	if got := m.count("cuEventCreate"); got != 2+1+2*3 {
		t.Errorf("%d events were made, so they are not used again", got)
	}

	start()
	if times := timer.Times(); times != nil {
		t.Errorf("a kernel that has not run has the times %v", times)
	}
}
