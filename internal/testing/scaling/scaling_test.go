package scaling

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/throng/throng/internal/compile/emit/native"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/testing/throngtest"
)

// A kernel that is growth times as large may cost up to allowed times as much.
const growth, allowed = 10, 15

type cost struct {
	operations  int
	time, bytes float64
}

// measure starts with no memory that an earlier compile has left for the next, as a first launch does.
func measure(t testing.TB, s Shape, n int) cost {
	t.Helper()
	if !native.Supports(target.Native().ISA) {
		t.Skip("throng makes no machine code for this processor")
	}
	program := s.Program(n)
	runtime.GC()
	runtime.GC() // which empties the pools
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	operations, err := Compile(program, target.Native())
	elapsed := time.Since(start)
	if runtime.ReadMemStats(&after); err != nil {
		t.Fatal(err)
	}
	return cost{operations, float64(elapsed), float64(after.TotalAlloc - before.TotalAlloc)}
}

func TestMemoryIsLinear(t *testing.T) {
	shares := []int{40} // of the limit: kernels that small are compiled in several versions
	if throngtest.Full() {
		shares = append(shares, 2)
	}
	for _, s := range Shapes {
		t.Run(s.Name, func(t *testing.T) {
			for _, share := range shares {
				small, large := measure(t, s, s.Most/share/growth), measure(t, s, s.Most/share)
				if large.operations < small.operations*growth/2 {
					t.Errorf("the kernels have %d and %d operations", small.operations, large.operations)
				}
				if large.bytes > allowed*small.bytes {
					t.Errorf("%d operations take %.0f bytes, and %d take %.0f", small.operations, small.bytes, large.operations, large.bytes)
				}
			}
		})
	}
}

// BenchmarkGrowth reports how many times as long each shape takes at its largest as at a tenth of that.
func BenchmarkGrowth(b *testing.B) {
	for _, s := range Shapes {
		b.Run(s.Name, func(b *testing.B) {
			var small, large, operations float64
			for b.Loop() {
				small += measure(b, s, s.Most/growth).time
				c := measure(b, s, s.Most)
				large, operations = large+c.time, operations+float64(c.operations)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large/small, "times")
			b.ReportMetric(large/operations, "ns/operation")
		})
	}
}
