// This file measures what each of cpu's optimisations is worth, on a kernel that it applies to.
//
//	go tool throng test -run=NONE -bench=Passes -benchtime=100x -cpu=1 .

package main

import (
	"image/color"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/f32"
)

func named(name string) func() kernels.Problem {
	k := kernels.All[slices.IndexFunc(kernels.All, func(k kernels.Kernel) bool { return k.Name == name })]
	return func() kernels.Problem { return k.New(k.Size) }
}

const few = 1 << 16 // elements that stay in the cache

func fade() kernels.Problem {
	a, b, out := make([]uint8, few), make([]uint8, few), make([]uint8, few)
	return kernels.Problem{N: few, For: func(i int) { out[i] = uint8((int32(a[i])*77 + int32(b[i])*178) / 255) }}
}

func tint() kernels.Problem {
	pix, out := make([]color.RGBA, few), make([]color.RGBA, few)
	return kernels.Problem{N: few, For: func(i int) { out[i] = color.RGBA{pix[i].B, pix[i].G / 2, ^pix[i].R, pix[i].A} }}
}

func fixedPoint() kernels.Problem {
	a, b, out := make([]int32, few), make([]int32, few), make([]int32, few)
	return kernels.Problem{N: few, For: func(i int) { out[i] = int32(int64(a[i]) * int64(b[i]) >> 32) }}
}

func points() kernels.Problem {
	t, out := make([]float32, few), make([]struct{ x, y, z float32 }, few)
	return kernels.Problem{N: few, For: func(i int) { out[i].x, out[i].y, out[i].z = t[i], 2*t[i], t[i]*t[i] }}
}

func upsample() kernels.Problem {
	in, out := make([]float32, few), make([]float32, few)
	return kernels.Problem{N: few, For: func(i int) { out[i] = f32.Sqrt(in[i/2]) }}
}

func transpose() kernels.Problem {
	n := 1024
	in, out := make([]float32, n*n), make([]float32, n*n)
	return kernels.Problem{Width: n, N: n, For2: func(x, y int) { out[y*n+x] = in[x*n+y] }}
}

func rowsOfLength(w int) func() kernels.Problem {
	return func() kernels.Problem {
		in, out := make([]float32, few), make([]float32, few)
		return kernels.Problem{Width: w, N: few / w, For2: func(x, y int) {
			out[y*w+x] = in[y*w+x] + in[max(y-1, 0)*w+x] + in[min(y+1, few/w-1)*w+x]
		}}
	}
}

func histogram() kernels.Problem {
	in, bins := make([]uint8, few), make([]int32, 256)
	for i := range in {
		in[i] = uint8(i * i >> 3)
	}
	return kernels.Problem{N: few, For: func(i int) { throng.AtomicAdd(&bins[in[i]], 1) }}
}

func groupSums() kernels.Problem {
	const size = 256
	in, sums := make([]float32, few), make([]float32, few/size)
	return kernels.Problem{Width: len(sums), N: 1, Group: [2]int{size, 1}, Thread: func(t throng.Thread) {
		if sum := throng.GroupReduce(t, in[t.Global().X], func(a, b float32) float32 { return a + b }); t.Local().X == 0 {
			sums[t.Group().X] = sum
		}
	}}
}

var passCases = []struct {
	pass, kernel string
	problem      func() kernels.Problem
}{
	{"split-rows", "filter", named("filter")},
	{"guard-loops", "spmv", named("spmv")},
	{"guard-clusters", "warp", named("warp")},
	{"guard-checks", "search", named("search")},
	{"speculate-ints", "warp", named("warp")},
	{"merge-gathers", "warp", named("warp")},
	{"interleave", "mandelbrot", named("mandelbrot")},
	{"jam-rows", "matmul", named("matmul")},
	{"stay-scalar", "spmv", named("spmv")},
	{"stream-stores", "stencil", named("stencil")},
	{"pair-channels", "blur", named("blur")},
	{"demote", "fade", fade},
	{"merge-bytes", "tint", tint},
	{"reduce-strength", "fixed point", fixedPoint},
	{"group-fields", "points", points},
	{"nearby-gathers", "upsample", upsample},
	{"strip-mine", "transpose", transpose},
	{"overlap-gangs", "rows of 100", rowsOfLength(100)},
	{"single-vector", "rows of 30", rowsOfLength(30)},
	{"privatise-counters", "histogram", histogram},
	{"skip-idle", "group sums", groupSums},
}

// BenchmarkPasses reports how many times as long a launch takes without each. The two take turns, and each has its best time.
func BenchmarkPasses(b *testing.B) {
	for _, c := range passCases {
		b.Run(c.pass+"/"+c.kernel, func(b *testing.B) {
			p, best := c.problem(), [2]time.Duration{math.MaxInt64, math.MaxInt64}
			var devices [2]*throng.Device
			run := func(i int) {
				start := time.Now()
				if err := launch(devices[i], p); err != nil {
					b.Fatal(err)
				}
				best[i] = min(best[i], time.Since(start))
			}
			for i, off := range []string{"", c.pass} {
				b.Setenv("THRONG_PASSES_OFF", off)
				dev, err := throng.Open("cpu")
				if err != nil {
					b.Skip(err)
				}
				defer dev.Close() //nolint:errcheck // it has nothing queued
				devices[i] = dev
				run(i)
			}
			for b.Loop() {
				run(0)
				run(1)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(best[1].Seconds()/best[0].Seconds(), "x")
		})
	}
}
