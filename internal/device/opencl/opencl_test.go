// This file tests the package against real drivers, with kernels written in OpenCL C.

package opencl

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/device/gpu"
	"github.com/throng/throng/internal/testing/throngtest"
)

const source = `
typedef struct { int scale, add; } params;
kernel void throng_run(global const uchar *in, global uchar *out, params p) {
	size_t i = get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));
	out[i] = in[i] * p.scale + p.add + get_local_id(1);
}`

var usable = []throngtest.Driver{throngtest.PoCL, throngtest.Rusticl, throngtest.Oclgrind}

func pick(t *testing.T, all []gpu.Candidate, d throngtest.Driver) gpu.Candidate {
	t.Helper()
	i := slices.IndexFunc(all, func(c gpu.Candidate) bool {
		return strings.Contains(strings.ToLower(c.Version), d.Name())
	})
	if i < 0 {
		t.Fatalf("nothing matches %s in %+v", d.Selector, all)
	}
	return all[i]
}

func wantWords(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, w := range words {
		if err == nil || !strings.Contains(err.Error(), w) {
			t.Errorf("got the error %q, want one with %q", err, w)
		}
	}
}

var errWrong = errors.New("wrong answer")

// exercise uses every method of a device, and releases what it has got whatever fails.
func exercise(c gpu.Candidate) (err error) {
	if c.Unusable != nil {
		return c.Unusable
	}
	d, err := c.Open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.Close()) }()
	built, err := d.Build(source)
	if err != nil {
		return err
	}
	defer built.Release()
	saved := built.Binary()
	if saved == nil {
		return errors.New("no binary")
	}
	loaded, err := d.Load(saved)
	if err != nil {
		return err
	}
	defer loaded.Release()

	const n = 512
	var at [2]driver.Address
	for i := range at {
		if at[i].Block, err = d.Alloc(n); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, d.Free(at[i].Block)) }()
	}
	defer func() { err = errors.Join(err, d.Finish()) }()

	want, got := make([]byte, n), make([]byte, n-3)
	for i := range want {
		want[i] = byte(i * 7)
	}
	start := func(k gpu.Kernel, from, to driver.Address, scale, add uint32) error {
		params := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, scale), add)
		return k.Start([3]int{2, 2, 2}, [3]int{16, 2, 2}, []driver.Address{from, to}, params)
	}
	for _, step := range []func() error{
		func() error { return d.Write(at[0], want) },
		func() error { return d.Write(at[0].Add(101), []byte("odd")) },
		func() error { return d.Zero(at[0].Add(8), 24) },
		func() error { return start(built, at[0], at[1], 3, 1) },
		func() error { return start(loaded, at[1], at[0], 5, 2) },
		func() error { return d.Copy(at[0].Add(201), at[1].Add(33), 11) },
		func() error { return d.Read(got, at[0].Add(3)) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	copy(want[101:], "odd")
	clear(want[8:32])
	between := make([]byte, n)
	for i := range want {
		y := byte(i / 32 % 2)
		between[i] = want[i]*3 + 1 + y
		want[i] = between[i]*5 + 2 + y
	}
	copy(want[201:], between[33:44])
	if !bytes.Equal(got, want[3:]) {
		return errWrong
	}
	return nil
}

func TestDrivers(t *testing.T) {
	reports := throngtest.WithOpenCL(t, func() {
		var wg sync.WaitGroup
		for _, d := range usable {
			c := pick(t, Devices(), d)
			if c.GPU || c.Target.Processor != (d.Selector == throngtest.PoCL.Selector) || c.MaxGroupSize < 256 || c.SharedMemory < 16<<10 {
				t.Errorf("%s is described as %+v", d.Selector, c)
			}
			for range 3 {
				wg.Go(func() {
					if err := exercise(c); err != nil {
						t.Errorf("%s: %v", d.Selector, err)
					}
				})
			}
		}
		wg.Wait()
		if c := pick(t, Devices(), throngtest.PoCL); c.ID != "opencl:0" || !c.Float64 || !c.Atomic64 {
			t.Errorf("PoCL is described as %+v", c)
		}
		old := pick(t, Devices(), throngtest.Clover)
		if old.ID != "opencl:3" || old.Open != nil {
			t.Errorf("Clover is described as %+v", old)
		}
		wantWords(t, old.Unusable, "has OpenCL 1.1", "1.2 is needed")
	}, append([]throngtest.Driver{throngtest.Clover}, usable...)...)
	if throngtest.Reported(reports) {
		t.Errorf("Oclgrind reports:\n%s", reports)
	}
}

func TestBadInput(t *testing.T) {
	throngtest.WithOpenCL(t, func() {
		c := Devices()[0]
		d, err := c.Open()
		if err != nil {
			t.Fatal(err)
		}
		_, err = d.Build("kernel void throng_run(void) { mistake; }")
		wantWords(t, err, "compiler refused", "THRONG_DUMP", "mistake")
		_, err = d.Load(nil)
		wantWords(t, err, "clCreateProgramWithBinary")
		if _, err = d.Alloc(c.MaxBlock + 256); !errors.Is(err, driver.ErrOutOfMemory) {
			t.Errorf("a block past the limit: %v", err)
		}
		k, err := d.Build("kernel void throng_run(int n) {}")
		if err != nil {
			t.Fatal(err)
		}
		if err = k.Start([3]int{1, 1, 1}, [3]int{k.MaxGroupSize(), 2, 1}, nil, make([]byte, 4)); !errors.Is(err, driver.ErrUnsupported) {
			t.Errorf("a group past the limit: %v", err)
		}
		k.Release()
		if err := errors.Join(d.Close(), exercise(c)); err != nil {
			t.Error(err)
		}
	}, throngtest.PoCL)
}

func wantNone(t *testing.T, all []gpu.Candidate, words ...string) {
	t.Helper()
	if len(all) != 1 || all[0].ID != "opencl" || all[0].Open != nil {
		t.Fatalf("found %+v", all)
	}
	wantWords(t, all[0].Unusable, words...)
}

func TestNoLoader(t *testing.T) {
	wantNone(t, find([]string{"libNoSuchLoader.so"}), "libNoSuchLoader.so", "install")
}

func TestNoPlatform(t *testing.T) {
	throngtest.OpenCLEnv(t, throngtest.PoCL) // which brings a loader
	throngtest.WithOpenCL(t, func() { wantNone(t, Devices(), "no OpenCL driver is installed", "install the") })
}

func TestNoDevice(t *testing.T) {
	throngtest.WithOpenCL(t, func() {
		t.Setenv("POCL_DEVICES", "none")
		wantNone(t, Devices(), "Portable Computing Language", "no device", "install the")
	}, throngtest.PoCL)
}

func TestNeedVersion(t *testing.T) {
	for text, ok := range map[string]bool{
		"OpenCL 1.2": true, "OpenCL 3.0 CUDA": true, "OpenCL 2.0 ": true, "OpenCL 1.10": true,
		"OpenCL 1.1 Mesa 22.3.6": false, "OpenCL 1.0": false, "OpenCL": false, "": false,
	} {
		if err := needVersion(text, "OpenCL"); (err == nil) != ok {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestDescription(t *testing.T) {
	const ieee = floatDenormals | floatInfNaN | floatNearest | floatExactDivide
	for _, c := range []struct {
		platform, name string
		kind, float32  int64
		gpu, scalar    bool
		flaws          int
	}{
		{"NVIDIA CUDA", "NVIDIA H100", typeGPU, ieee, true, false, 0},
		{"Apple", "Apple M2", typeGPU, floatInfNaN | floatNearest, true, false, 2},
		{"rusticl", "AMD Radeon RX 6600", typeGPU, ieee &^ floatDenormals, true, false, 1},
		{"Intel(R) OpenCL", "Xeon", typeCPU, ieee, false, true, 0},
		{"OpenCLOn12", "Microsoft Basic Render Driver", typeGPU, ieee, false, false, 0},
		{"clvk", "llvmpipe (LLVM 19)", typeCPU, ieee, false, false, 0},
	} {
		d := device{platformName: c.platform, name: c.name, kind: c.kind, float32: c.float32, quirks: quirksOf(c.platform, c.name)}
		got := d.candidate("opencl:0")
		if got.GPU != c.gpu || got.Target.Processor != c.scalar || len(got.Flaws) != c.flaws {
			t.Errorf("%s is described as %+v", c.name, got)
		}
		// The option fails the build on a device that cannot honour it.
		if strings.Contains(d.buildOptions(), "correctly-rounded") != (c.float32&floatExactDivide != 0) {
			t.Errorf("%s has the options %s", c.name, d.buildOptions())
		}
	}
}
