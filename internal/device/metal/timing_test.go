package metal

import (
	"testing"

	"github.com/throng/throng/internal/device/gpu"
)

func TestTimes(t *testing.T) {
	r := newRig(t)
	timer := r.Driver.(gpu.Timer)
	r.must(timer.StartTiming())
	k, to, from := r.build(stepSource), r.alloc(256), r.alloc(256)
	var last gpu.Interval
	for _, starts := range []int{1, 0, 2 * maxFlight} {
		for range starts {
			r.must(step(k, to, from, 1))
			r.must(r.Zero(from, 256)) // a blit, since the block is in use
		}
		r.must(r.Finish())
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
}
