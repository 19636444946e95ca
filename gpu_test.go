//go:build throng

package throng_test

// The runtime of GPUs, on PoCL with its driver or its limits changed.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/device/gpu"
	"github.com/throng/throng/internal/device/opencl"
	"github.com/throng/throng/internal/testing/throngtest"
)

func TestGPURuntime(t *testing.T) {
	throngtest.WithOpenCL(t, func() {
		pocl := opencl.Devices()[0]
		if pocl.Unusable != nil {
			t.Fatal(pocl.Unusable)
		}
		t.Run("SplitGrids", func(t *testing.T) { testSplitGrids(t, pocl) })
		t.Run("InjectedFailures", func(t *testing.T) { testInjectedFailures(t, pocl) })
		t.Run("PoolIsDrained", func(t *testing.T) { testPoolIsDrained(t, pocl) })
		t.Run("ChangingParameters", func(t *testing.T) { testChangingParameters(t, pocl) })
		t.Run("Stopping", func(t *testing.T) { testStopping(t, pocl) })
		t.Run("CompilerBug", func(t *testing.T) { testCompilerBug(t, pocl) })
		t.Run("SelfTest", func(t *testing.T) { testSelfTest(t, pocl) })
	}, throngtest.PoCL)
}

// A spy is a driver that counts what it holds, and fails when told to.
type spy struct {
	gpu.Driver
	calls, failAt int
	failed        string // the call
	room          int64  // for blocks, if not 0
	panics        bool   // in Build
	garbles       bool   // what it reads

	blocks                  map[driver.Block]int64
	kernels, allocs, starts int
}

var errInjected = errors.New("injected failure")

func spyOn(c gpu.Candidate, s *spy) gpu.Candidate {
	open := c.Open
	c.Open = func() (d gpu.Driver, err error) {
		s.blocks = map[driver.Block]int64{}
		s.Driver, err = open()
		return s, err
	}
	return c
}

func (s *spy) do(name string, call func() error) error {
	if s.calls++; s.calls == s.failAt {
		s.failed = name
		return errInjected
	}
	return call()
}

func (s *spy) Alloc(size int64) (b driver.Block, err error) {
	held := size
	for _, n := range s.blocks {
		held += n
	}
	if s.room > 0 && held > s.room {
		return 0, driver.ErrOutOfMemory
	}
	if err = s.do("Alloc", func() error { b, err = s.Driver.Alloc(size); return err }); err == nil {
		s.blocks[b], s.allocs = size, s.allocs+1
	}
	return b, err
}

func (s *spy) Free(b driver.Block) error {
	if s.blocks[b] == 0 {
		panic("a block is freed twice")
	}
	delete(s.blocks, b)
	err := s.Driver.Free(b)
	return s.do("Free", func() error { return err })
}

func (s *spy) Write(to driver.Address, from []byte) error {
	return s.do("Write", func() error { return s.Driver.Write(to, from) })
}

func (s *spy) Read(to []byte, from driver.Address) error {
	err := s.do("Read", func() error { return s.Driver.Read(to, from) })
	if s.garbles {
		to[0]++
	}
	return err
}

func (s *spy) Copy(to, from driver.Address, size int64) error {
	return s.do("Copy", func() error { return s.Driver.Copy(to, from, size) })
}

func (s *spy) Zero(to driver.Address, size int64) error {
	return s.do("Zero", func() error { return s.Driver.Zero(to, size) })
}

func (s *spy) Finish() error { return s.do("Finish", s.Driver.Finish) }

func (s *spy) Build(source string) (k gpu.Kernel, err error) {
	if s.panics {
		panic("a slip")
	}
	if err = s.do("Build", func() error { k, err = s.Driver.Build(source); return err }); err != nil {
		return nil, err
	}
	s.kernels++
	return spiedKernel{k, s}, nil
}

// Load always fails, which the runtime makes up for by building.
func (s *spy) Load([]byte) (gpu.Kernel, error) { return nil, errInjected }

type spiedKernel struct {
	gpu.Kernel
	*spy
}

func (k spiedKernel) Binary() []byte { return nil }

func (k spiedKernel) Start(groups, size [3]int, buffers []driver.Address, params []byte) error {
	k.starts++
	return k.do("Start", func() error { return k.Kernel.Start(groups, size, buffers, params) })
}

func (k spiedKernel) Release() {
	k.kernels--
	k.Kernel.Release()
}

func openSpied(t *testing.T, c gpu.Candidate, s *spy, opts ...throng.Option) *throng.Device {
	t.Helper()
	dev, err := throng.OpenCandidate(spyOn(c, s), append(opts, throng.WithOutput(io.Discard))...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		s.failAt = 0
		if err := dev.Close(); err != nil || len(s.blocks) > 0 || s.kernels > 0 {
			t.Errorf("Close gave %v, and left %d blocks and %d kernels", err, len(s.blocks), s.kernels)
		}
	})
	return dev
}

func testSplitGrids(t *testing.T, c gpu.Candidate) {
	c.MaxGroups, c.MaxThreads, c.Group.Threads, c.Group.Row = [3]int{3, 2, 2}, 64, 8, 4
	s := &spy{}
	dev := openSpied(t, c, s)
	var got [][3]throng.Dim
	kernel := throng.Func(func(t throng.Thread) {
		at, size := t.Global(), t.Size()
		got[(at.Z*size.Y+at.Y)*size.X+at.X] = [3]throng.Dim{at, t.Group(), t.Local()}
	})
	host, err := throng.Open("host")
	if err != nil {
		t.Fatal(err)
	}
	for threads, grid := range map[int]throng.Grid{1001: throng.Threads(1001), 29 * 7 * 3: throng.Threads(29, 7, 3), 7 * 5 * 3 * 8: throng.Groups(7, 5, 3).Of(2, 2, 2)} {
		want, starts := make([][3]throng.Dim, threads), s.starts
		got = want
		err := host.Launch(grid, kernel)
		got = make([][3]throng.Dim, threads)
		if err := errors.Join(err, dev.Launch(grid, kernel)); err != nil || !slices.Equal(got, want) || s.starts < starts+10 {
			t.Errorf("%d threads, in %d pieces: error %v; equal to host: %t", threads, s.starts-starts, err, slices.Equal(got, want))
		}
	}
	err = dev.For(1001, func(i int) { throng.Assert(i != 900, "far") })
	if p, ok := errors.AsType[*throng.PanicError](err); !ok || p.Index.X != 900 {
		t.Errorf("got %v, want a panic in thread 900", err)
	}
}

// workload makes every kind of call, and returns an error if its result is wrong.
func workload(dev *throng.Device) error {
	mapped, zeroed, loose := slices.Repeat([]int32{1}, 400), make([]int32, 400), slices.Repeat([]int32{2}, 400)
	m, err := dev.Map(throng.ToFrom(mapped), throng.From(zeroed))
	if err != nil {
		return err
	}
	rows, s := [][]int32{mapped, loose}, dev.NewStream(context.Background())
	err = errors.Join(
		dev.For2(400, 2, func(x, y int) {
			if rows[y][x]++; x+y == 0 {
				fmt.Println("started")
			}
		}),
		throng.Push(s, zeroed[:9]), s.For(400, func(i int) { zeroed[i] = mapped[i] }), throng.Pull(s, mapped), s.Wait(), m.Close())
	if got := [3]int32{mapped[399], zeroed[399], loose[399]}; err == nil && got != [3]int32{2, 2, 3} {
		return fmt.Errorf("a wrong result, %v, and no error", got)
	}
	return err
}

func testInjectedFailures(t *testing.T, c gpu.Candidate) {
	var seen []string
	for failAt := 1; ; failAt++ {
		s := &spy{failAt: failAt}
		t.Run(fmt.Sprint(failAt), func(t *testing.T) {
			dev := openSpied(t, c, s)
			if err := workload(dev); (s.failed != "") != errors.Is(err, errInjected) || err != nil && !strings.Contains(err.Error(), c.ID) {
				t.Errorf("with a failure of %q: got %v", s.failed, err)
			}
			s.failAt = 0
			if used := dev.Stats().BytesInUse; used != 0 {
				t.Errorf("after a failure of %s, %d bytes are in use", s.failed, used)
			}
			if err := workload(dev); err != nil {
				t.Errorf("after a failure of %s: %v", s.failed, err)
			}
		})
		if seen = append(seen, s.failed); s.failed == "" {
			break
		}
	}
	for _, call := range []string{"Alloc", "Write", "Read", "Copy", "Zero", "Finish", "Build", "Start"} {
		if !slices.Contains(seen, call) {
			t.Errorf("%s never failed", call)
		}
	}
}

func testPoolIsDrained(t *testing.T, c gpu.Candidate) {
	s := &spy{room: 1 << 20}
	dev := openSpied(t, c, s)
	use := func(size int) error {
		m, err := dev.Map(throng.Scratch(make([]byte, size)))
		return errors.Join(err, m.Close())
	}
	if err := errors.Join(use(600_000), use(600_000), use(599_000)); err != nil || s.allocs != 1 {
		t.Errorf("three mappings of one size: error %v, and %d allocations", err, s.allocs)
	}
	if err := use(1 << 20); err != nil {
		t.Errorf("all that there is: %v", err)
	}
	if err := use(2_000_000); !errors.Is(err, throng.ErrOutOfMemory) || !strings.Contains(err.Error(), "2000000 bytes are needed on "+c.ID) {
		t.Errorf("more than there is: %v", err)
	}
}

// Launches that come too fast to be proved keep their checks, and share one build.
func testChangingParameters(t *testing.T, c gpu.Candidate) {
	const n, steps = 8, 2000
	s, counts := &spy{}, make([]int32, steps+n)
	dev := openSpied(t, c, s)
	m, err := dev.Map(throng.ToFrom(counts))
	if err != nil {
		t.Fatal(err)
	}
	stream := dev.NewStream(t.Context())
	for offset := range steps + 2 {
		_ = stream.For(n, func(i int) { counts[offset+i]++ }) // Wait returns the error
	}
	if p, ok := errors.AsType[*throng.PanicError](stream.Wait()); !ok || p.Index.X != n-1 {
		t.Errorf("the last launch is one too far, and gave %v", p)
	}
	if err := m.Close(); err != nil || slices.ContainsFunc(counts[n:steps], func(c int32) bool { return c != n }) || s.kernels > 3 {
		t.Errorf("error %v, %d builds, and the counts %v", err, s.kernels, counts)
	}
}

func testStopping(t *testing.T, c gpu.Candidate) {
	testFailureEndsLaunch(t, openSpied(t, c, &spy{}))
	testInterruptedGrid(t, openSpied(t, c, &spy{}, throng.WithInterrupts()))
}

func testCompilerBug(t *testing.T, c gpu.Candidate) {
	s := &spy{}
	expectBugReport(t, openSpied(t, c, s), &s.panics)
}

func testSelfTest(t *testing.T, c gpu.Candidate) {
	t.Setenv("THRONG_CACHE", t.TempDir())
	broken, sound := &spy{garbles: true}, &spy{}
	c.Name = "broken"
	if err := gpu.SelfTest(spyOn(c, broken)); err == nil || !strings.Contains(err.Error(), "wrong answer") || len(broken.blocks) > 0 {
		t.Errorf("a device that reads wrongly: got %v, and %d blocks are left", err, len(broken.blocks))
	}
	if err := errors.Join(gpu.SelfTest(spyOn(c, sound)), gpu.SelfTest(spyOn(c, sound))); err != nil || sound.starts != 1 {
		t.Errorf("the same device once it is sound, twice: got %v, after %d starts", err, sound.starts)
	}
}
