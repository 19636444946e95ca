package throng_test

// What the cpu device does with the code that it makes.

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/throngtest"
)

func TestNativeCode(t *testing.T) {
	if !throngtest.NativeCPU() {
		t.Skip("cpu goes through a C compiler here")
	}
	if throngtest.Compiled {
		t.Run("Forbidden", testForbidden)
		t.Run("NeedsNothing", testNeedsNothing)
		t.Run("ThroughC", testThroughC)
		t.Run("Unmapped", testUnmapped)
		t.Run("Profile", testProfile)
		t.Run("PerfMap", testPerfMap)
	}
	throngtest.Rerun(t)
}

// churn runs compiled code for a time in proportion to steps.
func churn(t *testing.T, dev *throng.Device, steps int) {
	t.Helper()
	out := make([]uint32, 64)
	err := dev.For(len(out), func(i int) {
		x := uint32(i)
		for range steps {
			x = x*x + 1
		}
		if throng.OnDevice() {
			out[i] = x | 1
		}
	})
	if err != nil || out[63] == 0 {
		t.Fatalf("got %d and error %v", out[63], err)
	}
}

const churnName = "throng_test.churn.func1 (native_linux_test.go:"

// dumped returns the one file of a kind that THRONG_DUMP gets from a new device.
func dumped(t *testing.T, extension string) (*throng.Device, string) {
	t.Helper()
	dev, dir := open(t, "cpu"), t.TempDir()
	t.Setenv("THRONG_DUMP", dir)
	churn(t, dev, 1)
	files, _ := filepath.Glob(filepath.Join(dir, "*"+extension))
	if len(files) != 1 || dev.Stats().Compiles != 1 {
		t.Fatalf("dumped %v in %d compiles, want one", files, dev.Stats().Compiles)
	}
	text, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	return dev, string(text)
}

func testNeedsNothing(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("THRONG_CACHE", filepath.Join(dir, "cache"))
	dev, listing := dumped(t, ".s")
	if written, _ := os.ReadDir(dir); len(written) > 0 || !strings.Contains(dev.Info().Version, "own code") || !strings.Contains(listing, `"native_linux_test.go":`) {
		t.Errorf("%s wrote %v, and the listing\n%s", dev.Info().Version, written, listing)
	}
}

func testThroughC(t *testing.T) {
	t.Setenv("THRONG_CC", "cc")
	throngtest.NeedCompiler(t)
	t.Setenv("THRONG_CACHE", filepath.Join(t.TempDir(), "cache"))
	if dev, _ := dumped(t, ".c"); strings.Contains(dev.Info().Version, "own code") {
		t.Errorf("the version is %s, not the compiler's", dev.Info().Version)
	}
}

func testForbidden(t *testing.T) {
	throngtest.WithoutExecutableMemory(t, func() {
		choice{selector: "cpu", matches: noDevice, says: "forbids executable memory"}.check(t)
		var log bytes.Buffer
		dev, err := throng.Open("auto", throng.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
		if closeAfter(t, dev, err); !dev.Info().GPU && (dev.Info().ID != "host" || !strings.Contains(log.String(), "forbids executable memory")) {
			t.Errorf("auto gave %s, and logged %s", dev.Info().ID, &log)
		}
	})
}

// codeBytes measures the executable memory that no file is behind.
func codeBytes(t *testing.T) (total uint64) {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range regexp.MustCompile(`(?m)^(\w+)-(\w+) ..x. 0+ 00:00 0 *$`).FindAllStringSubmatch(string(maps), -1) {
		from, _ := strconv.ParseUint(m[1], 16, 64)
		to, _ := strconv.ParseUint(m[2], 16, 64)
		total += to - from
	}
	return total
}

func testUnmapped(t *testing.T) {
	if !throngtest.IsChild(t) { // where no other test has code
		throngtest.Child(t, []string{"THRONG_PERF_MAP="})
		return
	}
	closed := open(t, "cpu")
	churn(t, closed, 1)
	dropped, err := throng.Open("cpu")
	if err != nil {
		t.Fatal(err)
	}
	churn(t, dropped, 1)
	if size, err := codeBytes(t), closed.Close(); size == 0 || err != nil {
		t.Fatalf("got %d bytes of code, and error %v", size, err)
	}
	for i := 0; codeBytes(t) > 0; i++ {
		if i == 1000 {
			t.Fatalf("%d bytes of code are still mapped", codeBytes(t))
		}
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	runtime.KeepAlive(closed)
}

// A profile has a label's text only if a sample has that label.
func testProfile(t *testing.T) {
	dev := open(t, "cpu")
	for steps := 1 << 22; steps < 1<<30; steps *= 2 {
		var zipped bytes.Buffer
		if err := pprof.StartCPUProfile(&zipped); err != nil {
			t.Skip(err)
		}
		pprof.Do(t.Context(), pprof.Labels("request", "the program's label"), func(context.Context) { churn(t, dev, steps) })
		pprof.StopCPUProfile()
		r, err := gzip.NewReader(&zipped)
		if err != nil {
			t.Fatal(err)
		}
		if text, _ := io.ReadAll(r); bytes.Contains(text, []byte(churnName)) && bytes.Contains(text, []byte("the program's label")) {
			return
		}
	}
	t.Error("no profile names the kernel")
}

func testPerfMap(t *testing.T) {
	if !throngtest.IsChild(t) { // a process opens its map once
		throngtest.Child(t, []string{"THRONG_PERF_MAP=1"})
		return
	}
	path := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())
	t.Cleanup(func() { _ = os.Remove(path) })
	churn(t, open(t, "cpu"), 1)
	text, err := os.ReadFile(path)
	if !regexp.MustCompile(`(?m)^[0-9a-f]+000 [0-9a-f]+ ` + regexp.QuoteMeta(churnName)).Match(text) {
		t.Errorf("got %q and error %v", text, err)
	}
}
