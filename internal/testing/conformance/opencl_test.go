// The OpenCL drivers that need no GPU, each in a process of its own.

package conformance

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/f32"
	"github.com/throng/throng/internal/testing/throngtest"
)

// TestConformance covers PoCL, which the system's loader offers by itself.
func TestOpenCL(t *testing.T) {
	if !throngtest.Compiled {
		throngtest.OpenCLEnv(t, throngtest.PoCL, throngtest.Rusticl, throngtest.Clover, throngtest.Oclgrind)
		throngtest.Rerun(t)
		return
	}
	for _, d := range []throngtest.Driver{throngtest.Rusticl, throngtest.Oclgrind} {
		t.Run(d.Name(), func(t *testing.T) {
			t.Parallel() // Oclgrind uses only one core
			stderr := throngtest.WithOpenCL(t, func() { testDevice(t, open(t, d.Selector).Info().ID) }, d)
			if throngtest.Reported(stderr) {
				t.Errorf("Oclgrind reports:\n%.10000s", stderr)
			}
		})
	}
	t.Run("FaultsAreReported", testFaultsAreReported)
	t.Run("OldDriver", testOldDriver)
	t.Run("CutLoop", testCutLoop)
	t.Run("NoDouble", testNoDouble)
}

func open(t *testing.T, selector string) *throng.Device {
	t.Helper()
	dev, err := throng.Open(selector)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := dev.Close(); err != nil {
			t.Error(err)
		}
	})
	return dev
}

// Oclgrind's silence about the suite means something only if it can speak.
func testFaultsAreReported(t *testing.T) {
	throngtest.NeedFull(t)
	out := make([]int, 64)
	racy := func(i int) { out[i/2] = i }
	//throng:unsafe
	stray := func(i int) { out[i] = out[i+1<<20] }
	for words, kernel := range map[string]func(int){"data race": racy, "Invalid read": stray} {
		t.Run(words, func(t *testing.T) {
			stderr := throngtest.WithOpenCL(t, func() {
				if err := open(t, throngtest.Oclgrind.Selector).For(len(out), kernel); err != nil {
					t.Error(err)
				}
			}, throngtest.Oclgrind)
			if !throngtest.IsChild(t) && (!throngtest.Reported(stderr) || !strings.Contains(stderr, words)) {
				t.Errorf("standard error has only:\n%.2000s", stderr)
			}
		})
	}
}

func testOldDriver(t *testing.T) {
	throngtest.NeedFull(t)
	throngtest.WithOpenCL(t, func() {
		if info := open(t, "opencl").Info(); !strings.Contains(info.Version, "PoCL") {
			t.Errorf("opencl gives %+v", info)
		}
		if info := open(t, "auto").Info(); info.Backend == "opencl" {
			t.Errorf("auto gives %+v", info)
		}
		if _, err := throng.Open(throngtest.Clover.Selector); !errors.Is(err, throng.ErrNoDevice) || !strings.Contains(err.Error(), "1.2 is needed") {
			t.Errorf("%s gives the error %v", throngtest.Clover.Selector, err)
		}
	}, throngtest.Clover, throngtest.PoCL)
}

// Whatever the length of a loop, a launch gives the right answer or says why not.
func testCutLoop(t *testing.T) {
	throngtest.NeedFull(t)
	throngtest.WithOpenCL(t, func() {
		dev := open(t, throngtest.Rusticl.Selector)
		for _, steps := range []int{1 << 20, 65537, 65536, 65535, 65534, 65533, 65532, 65531, 65530, 60000, 5} {
			out := make([]int64, 20)
			walk := func(i int) (h int64) {
				for k := range steps - i {
					h = mix(h, int64(k))
				}
				return h
			}
			check := func(name string, err error) {
				cut := errors.Is(err, throng.ErrUnsupported) && strings.Contains(err.Error(), "loops")
				if cut && steps <= 60000 || !cut && (err != nil || out[0] != walk(0) || out[19] != walk(19)) {
					t.Errorf("%s of %d steps: got %v and the error %v", name, steps, out, err)
				}
				clear(out)
			}
			check("a loop", dev.For(len(out), func(i int) { out[i] = walk(i) }))
			want := walk(0)
			check("a loop with an assertion", dev.For(len(out), func(i int) {
				out[i] = walk(i)
				throng.Assert(i > 0 || out[i] == want, "the driver is to blame")
			}))
			check("a loop before interpreted code", dev.For(len(out), func(i int) {
				h := walk(i)
				out[i+int(math.Atan(float64(h))*math.Atan(1/float64(h)))] = h // the product is below 1
			}))
			check("a loop before a barrier", dev.Launch(throng.Groups(1).Of(len(out)), throng.Func(func(t throng.Thread) {
				all, i := throng.Shared[[20]int64](t), t.Local().X
				all[i] = walk(i)
				t.Barrier()
				if i == 10 {
					copy(out, all[:])
				}
			})))
		}
	}, throngtest.Rusticl)
}

func testNoDouble(t *testing.T) {
	throngtest.NeedFull(t)
	throngtest.WithOpenCL(t, func() {
		dev := open(t, throngtest.PoCL.Selector)
		x, n := []float32{0.5, 2}, []int32{0, 0}
		source := func(kernel func(int)) []byte {
			dir := t.TempDir()
			t.Setenv("THRONG_DUMP", dir)
			if err := dev.For(len(x), kernel); err != nil {
				t.Fatal(err)
			}
			files, _ := filepath.Glob(filepath.Join(dir, "*.cl"))
			if len(files) != 1 {
				t.Fatalf("the dump is %q", files)
			}
			text, err := os.ReadFile(files[0])
			if err != nil {
				t.Fatal(err)
			}
			return text
		}
		// A literal without an f is a double too.
		comment, double := regexp.MustCompile(`//.*`), regexp.MustCompile(`double|fp64|\b\d+\.\d*(e[-+]?\d+)?[^\w.]`)
		find := func(text []byte) []byte { return double.Find(comment.ReplaceAll(text, nil)) }
		narrow := source(func(i int) {
			v := x[i]
			n[i] = int32(math.Round(float64(v)))
			x[i] = 0.1*float32(math.Sqrt(float64(v))) + float32(math.Exp(float64(v))) + f32.Sin(v) + f32.Pow(v, 1.5) + min(v, 1e-3)
		})
		if found := find(narrow); found != nil {
			t.Errorf("a float32 kernel has %q:\n%s", found, narrow)
		}
		if wide := source(func(i int) { x[i] = float32(float64(x[i])*0.1 + 1) }); find(wide) == nil {
			t.Errorf("a float64 kernel has no double:\n%s", wide)
		}
	}, throngtest.PoCL)
}
