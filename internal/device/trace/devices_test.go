package trace_test

// Tracing real launches, through the public API.

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/device/trace"
	"github.com/throng/throng/internal/testing/throngtest"
)

func TestDevices(t *testing.T) {
	t.Run("host", func(t *testing.T) { testDevice(t, "host") })
	if throngtest.Compiled {
		t.Run("cpu", func(t *testing.T) { testDevice(t, "cpu") })
		t.Run("check", func(t *testing.T) { testDevice(t, "check") })
		t.Run("PoCL", func(t *testing.T) {
			throngtest.WithOpenCL(t, func() { testDevice(t, throngtest.PoCL.Selector) }, throngtest.PoCL)
		})
	}
	throngtest.Rerun(t)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type größer struct{ values []int32 }

func (k größer) Run(t throng.Thread) { k.values[t.Global().X]++ }

const (
	large  = 1 << 17
	queued = 8
)

func work(t *testing.T, dev *throng.Device) {
	weights, sums := make([]int32, large), make([]int32, 64)
	for range 3 {
		must(t, 合計(dev, sums, weights))
	}
	m, err := dev.Map(throng.ToFrom(sums))
	must(t, err)
	s := dev.NewStream(t.Context())
	for range queued {
		must(t, s.Launch(throng.Threads(len(sums)), &größer{sums}))
	}
	must(t, errors.Join(throng.Pull(s, sums[:1]), s.Wait(), throng.Push(dev, sums[:1]), m.Close()))
	if sums[0] != queued {
		t.Errorf("the kernels gave %d", sums[0])
	}
	if _, ok := errors.AsType[*throng.PanicError](dev.Launch(throng.Threads(2), größer{sums[:1]})); !ok {
		t.Error("a kernel did not fail")
	}
}

// wanted is what work does, but for compiles. Only a device with memory of its own copies.
func wanted(copies bool) []string {
	const sum, add = "trace_test.合計.func1", "trace_test.größer.Run"
	want := slices.Concat(
		slices.Repeat([]string{"device: copy to the device 524544", "device: " + sum, "device: copy from the device 256"}, 3),
		[]string{"mapping b 256", "device: copy to the device 256"},
		slices.Repeat([]string{"stream: " + add}, queued),
		[]string{"stream: copy from the device 4", "device: copy to the device 4", "device: copy from the device 256", "mapping e 256"},
		[]string{"device: copy to the device 4", "device: " + add + " failed"},
	)
	return slices.DeleteFunc(want, func(s string) bool { return !copies && strings.Contains(s, "copy") })
}

func testDevice(t *testing.T, selector string) {
	path := filepath.Join(t.TempDir(), "trace.json")
	t.Setenv("THRONG_TRACE", path)
	t.Setenv("THRONG_DEBUG", "1")
	stderr, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	must(t, err)
	os.Stderr, stderr = stderr, os.Stderr
	dev, err := throng.Open(selector)
	os.Stderr, stderr = stderr, os.Stderr
	must(t, err)
	work(t, dev)
	checkTrace(t, dev.Info(), trace.Read(t, path)) // before the device is closed

	must(t, errors.Join(dev.Close(), stderr.Close()))
	text, err := os.ReadFile(stderr.Name())
	must(t, err)
	log, table, _ := strings.Cut(string(text), "throng: time by kernel on "+dev.Info().ID)
	if got := strings.Count(log, "throng: ran a kernel"); got != 3+queued+1 {
		t.Errorf("%d launches are logged:\n%s", got, log)
	}
	const advice = `throng: "weights" travelled to the device 3 times for trace_test.合計.func1 (a "quoted" name.go:2), 1.5 MiB in all; keep it there with Device.Map`
	if !strings.Contains(table, "  trace_test.größer.Run (devices_test.go:") || strings.Contains(table, advice) != (dev.Info().Memory > 0) || strings.Contains(table, "sums") {
		t.Errorf("the table is:%s", table)
	}
}

func checkTrace(t *testing.T, info throng.DeviceInfo, events []trace.Event) {
	clock := map[bool]string{false: "host", true: "device"}[info.Backend == "opencl"]
	var got []string
	compiled := map[string]bool{}
	var end float64
	for _, e := range events {
		if !strings.HasPrefix(e.Device, info.ID+" (") || e.Ts < end-0.001 || e.Dur < 0 {
			t.Errorf("after %v comes %+v", end, e)
		}
		end = e.Ts + e.Dur
		row, _, _ := strings.Cut(e.Row, " ")
		switch e.Cat {
		case "compile":
			compiled[e.Name], end = e.Row == "compiler", 0 // a stream's kernels run meanwhile
		case "mapping":
			got = append(got, fmt.Sprintf("mapping %s %d", e.Ph, e.Args.Bytes))
		case "transfer":
			got = append(got, fmt.Sprintf("%s: %s %d", row, e.Name, e.Args.Bytes))
		case "kernel":
			got = append(got, row+": "+e.Name+map[bool]string{true: " failed"}[e.Args.Failed])
			if e.Args.Clock != clock || e.Dur == 0 || compiled["compile "+e.Name] != (info.ID != "host") ||
				strings.Contains(e.Name, "合計") != strings.HasSuffix(e.Args.At, `a "quoted" name.go:2`) {
				t.Errorf("after compiling %v comes %+v", compiled, e)
			}
		}
	}
	if want := wanted(info.Memory > 0); !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func BenchmarkWarmLaunch(b *testing.B) {
	for _, traced := range []bool{false, true} {
		b.Run(fmt.Sprint("traced=", traced), func(b *testing.B) {
			if traced {
				b.Setenv("THRONG_TRACE", filepath.Join(b.TempDir(), "trace.json"))
			}
			dev, err := throng.Open("auto", throng.WithLogger(slog.New(slog.DiscardHandler)))
			must(b, err)
			x := make([]int32, 64)
			f := func(i int) { x[i]++ }
			must(b, dev.For(len(x), f))
			b.ReportAllocs()
			for b.Loop() && err == nil {
				err = dev.For(len(x), f)
			}
			must(b, errors.Join(err, dev.Close()))
		})
	}
}

// Go would name an inlined function's closure after the caller.
//
//go:noinline
//line a "quoted" name.go:1
func 合計(dev *throng.Device, sums, weights []int32) error {
	return dev.For(len(sums), func(i int) { sums[i] += weights[i] })
}
