package throng_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/throngtest"
)

func TestCompiled(t *testing.T) {
	if throngtest.Compiled {
		t.Run("Recompiles", testRecompiles)
		t.Run("PrintOverflow", testPrintOverflow)
		t.Run("PromisedPrints", testPromisedPrints)
		t.Run("HugeGrid", testHugeGrid)
		t.Run("HugeOutput", testHugeOutput)
		t.Run("Unsafe", testUnsafe)
		t.Run("Fast", testFast)
		t.Run("Relaxed", testRelaxed)
		t.Run("Float32Math", testFloat32Math)
	}
	throngtest.Rerun(t)
}

func testRecompiles(t *testing.T) {
	throngtest.NeedFull(t)
	t.Setenv("THRONG_CACHE", filepath.Join(t.TempDir(), "cache")) // Stats leaves out what is cached
	dev := open(t, "cpu")
	run := func(n, scale, bias int, factor float64) {
		out := make([]float64, n)
		err := dev.For(n, func(i int) { out[i] = factor * float64(i*scale+bias) })
		if want := factor * float64((n-1)*scale+bias); err != nil || out[n-1] != want {
			t.Fatalf("%v * (%d*%d + %d) = %v with error %v, want %v", factor, n-1, scale, bias, out[n-1], err, want)
		}
	}
	for i, n := range []int{1, 2, 33, 1000, 100_000, 7} {
		run(n, i*i*1000, 99-i, math.Pow(-1e20, float64(i)))
	}
	if got := dev.Stats().Compiles; got != 1 {
		t.Errorf("modest changes took %d compiles, want 1", got)
	}
	for shift := range 64 {
		run(40, 1<<shift, 1, 1)
		run(40, -1<<shift, 1, 1)
		run(40, 1, 1<<shift, 1)
		run(40, 1, -1<<shift, 1)
	}
	if got := dev.Stats().Compiles; got > 6 {
		t.Errorf("all magnitudes took %d compiles, want at most 6", got)
	}
}

func testHugeGrid(t *testing.T) {
	throngtest.NeedFull(t)
	const step = 1 << 20
	n := math.MaxUint32 + 3*step
	marks := make([]int, n/step+1)
	err := open(t, "cpu").For(n, func(i int) {
		if i%step == 5 {
			marks[i/step] += i
		}
	})
	for k, mark := range marks {
		if err != nil || mark != k*step+5 {
			t.Fatalf("thread %d left %d, with error %v", k*step+5, mark, err)
		}
	}
}

// Output that is larger than the cache goes round it, from wherever it is aligned.
func testHugeOutput(t *testing.T) {
	throngtest.NeedFull(t)
	const n = 20<<20 + 13
	dev, ints, floats := open(t, "cpu"), make([]int32, n+8), make([]float64, n+8)
	for _, skew := range []int{0, 3} {
		first, second := ints[1+skew:][:n], floats[1:][:n]
		err := dev.For(n, func(i int) { first[i], second[i] = int32(i+skew), float64(i-skew) })
		for i := range n {
			if err != nil || first[i] != int32(i+skew) || second[i] != float64(i-skew) {
				t.Fatalf("element %d is %d and %v, with error %v", i, first[i], second[i], err)
			}
		}
		if ints[0] != 0 || ints[1+skew+n] != 0 || floats[0] != 0 || floats[1+n] != 0 {
			t.Fatal("a neighbour has changed")
		}
	}
}

func testPrintOverflow(t *testing.T) {
	throngtest.NeedFull(t)
	var output, log bytes.Buffer
	dev := open(t, "cpu", throng.WithOutput(&output), throng.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
	const threads, n = 10, 4_000_000
	err := dev.For(threads, func(int) {
		for range n / threads {
			fmt.Printf("%c\n", 'x')
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	printed, report, _ := strings.Cut(output.String(), "throng: ")
	kept := strings.Count(printed, "x\n")
	if kept == 0 || len(printed) != kept*len("x\n") {
		t.Errorf("%d bytes hold %d whole prints", len(printed), kept)
	}
	if want := fmt.Sprintf("%d of this launch's %d prints were dropped", n-kept, n); !strings.HasPrefix(report, want) {
		t.Errorf("the report is %q, want %q", report, want)
	}
	if want := fmt.Sprint("dropped=", n-kept); !strings.Contains(log.String(), want) {
		t.Errorf("the log is %q, want %s", &log, want)
	}

	output.Reset()
	if err := dev.For(2, func(i int) { fmt.Println(i) }); err != nil || output.String() != "0\n1\n" {
		t.Errorf("the next launch printed %q with error %v", &output, err)
	}
}

// The manual promises this many.
func testPromisedPrints(t *testing.T) {
	throngtest.NeedFull(t)
	const n = 600_000
	var output bytes.Buffer
	err := open(t, "cpu", throng.WithOutput(&output)).For(n, func(i int) { fmt.Println(i, float32(i%2)) })
	if lines := bytes.Count(output.Bytes(), []byte("\n")); err != nil || lines != n || !bytes.HasSuffix(output.Bytes(), []byte("599999 1\n")) {
		t.Errorf("printed %d lines, with error %v", lines, err)
	}
}

// emitted runs threads 0 to 3 of a kernel, and returns its IR at every stage.
func emitted(t *testing.T, body func(i int)) string {
	t.Helper()
	dev, dir := open(t, "cpu"), t.TempDir()
	t.Setenv("THRONG_DUMP", dir)
	if err := dev.For(4, body); err != nil {
		t.Fatal(err)
	}
	files, err := filepath.Glob(filepath.Join(dir, "*.ir"))
	if err != nil || len(files) != 1 {
		t.Fatalf("dumped %v with error %v, want one kernel", files, err)
	}
	stages, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	return string(stages)
}

func gather(table, indices []int32, i int) { indices[i] = table[indices[i]] }

func testUnsafe(t *testing.T) {
	table, indices := []int32{1, 0}, make([]int32, 4)
	checked := emitted(t, func(i int) { gather(table, indices, i) })
	//throng:unsafe
	unchecked := emitted(t, func(i int) { gather(table, indices, i) })
	if !strings.Contains(checked, "\tcheck ") || strings.Contains(unchecked, "\tcheck ") {
		t.Errorf("want checks in the first only:\n%s\n%s", checked, unchecked)
	}
}

func squareLessOne(x float32) float32 { return x*x - 1 }

func testFast(t *testing.T) {
	const x = 1 + 0x1p-12
	in, exact, fast := []float32{x, x, x, x}, make([]float32, 4), make([]float32, 4)
	exactSource := emitted(t, func(i int) { exact[i] = squareLessOne(in[i]) })
	//throng:fast
	fastSource := emitted(t, func(i int) { fast[i] = squareLessOne(in[i]) })
	if exact[0] != 0x1p-11 {
		t.Errorf("got %x, want a rounded product from\n%s", exact[0], exactSource)
	}
	if fast[0] != 0x1p-11+0x1p-24 {
		t.Errorf("got %x, want a fused product from\n%s", fast[0], fastSource)
	}
}

func scaledRatio(x, y complex64) complex64 { return x * x / y }

func testRelaxed(t *testing.T) {
	in, out := []complex64{3 + 1i, 2i, 1, 4 - 4i}, make([]complex64, 4)
	exact := emitted(t, func(i int) { out[i] = scaledRatio(in[i], in[1]) })
	want := slices.Clone(out)
	//throng:relaxed
	relaxed := emitted(t, func(i int) { out[i] = scaledRatio(in[i], in[1]) })
	if !strings.Contains(exact, "f64") || strings.Contains(relaxed, "f64") || !strings.Contains(relaxed, " relaxed") {
		t.Errorf("want f64 in the first only, and relaxed operations in the second:\n%s\n%s", exact, relaxed)
	}
	if !slices.Equal(out, want) {
		t.Errorf("got %v, want %v", out, want)
	}
}

func testFloat32Math(t *testing.T) {
	in, out, bins := []float32{0.5, 1, 2, 3}, make([]float32, 4), make([]int32, 4)
	single := emitted(t, func(i int) {
		x := float64(in[i])
		out[i] = float32(math.Exp(x)) + float32(math.Log(x)) + float32(math.Sqrt(x)) + float32(math.Max(math.Floor(x), 1))
		if math.Abs(x) > 0.1 {
			bins[i] = int32(math.Round(x))
		}
	})
	double := emitted(t, func(i int) { out[i] = float32(math.Sqrt(float64(in[i])) * 0.1) })
	if strings.Contains(single, "f64") || !strings.Contains(double, "f64") {
		t.Errorf("want f64 in the second only:\n%s\n%s", single, double)
	}
}
