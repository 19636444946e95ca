package throng_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/throng/throng"
)

//go:noinline
func loop(w, h int, f1 func(int), f2 func(int, int)) {
	if f1 != nil {
		for i := range w {
			f1(i)
		}
		return
	}
	for y := range h {
		for x := range w {
			f2(x, y)
		}
	}
}

// BenchmarkHost sets a launch beside a loop that calls the same func value. The
// aim is an excess, over 1.1 times the loop, of at most 500 ns.
func BenchmarkHost(b *testing.B) {
	dev, err := throng.Open("host")
	if err != nil {
		b.Fatal(err)
	}
	compare := func(name string, n int, plain func(), launch func() error) {
		b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
			// The two take turns, so that they see the same machine.
			repeats := max(1<<16/n, 1)
			var looping, launching time.Duration
			for b.Loop() {
				start := time.Now()
				for range repeats {
					plain()
				}
				middle := time.Now()
				for range repeats {
					if err := launch(); err != nil {
						b.Fatal(err)
					}
				}
				looping, launching = looping+middle.Sub(start), launching+time.Since(middle)
			}
			each := func(d time.Duration) float64 { return float64(d) / float64(b.N*repeats) }
			b.ReportMetric(each(launching), "ns/op")
			b.ReportMetric(each(looping), "loop-ns")
			b.ReportMetric(each(launching)-1.1*each(looping), "excess-ns")
		})
	}
	for n := 16; n <= 1<<20; n *= 4 {
		x, y := make([]float32, n), make([]float32, n)
		saxpy := func(i int) { y[i] += 2 * x[i] }
		compare("For", n, func() { loop(n, 1, saxpy, nil) }, func() error { return dev.For(n, saxpy) })
		const w = 16
		rows := func(col, row int) { y[row*w+col] += 2 * x[row*w+col] }
		compare("For2", n, func() { loop(w, n/w, nil, rows) }, func() error { return dev.For2(w, n/w, rows) })
	}
}
