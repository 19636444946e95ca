package schedule_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"
	"unsafe"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/testing/irtest"
	"github.com/throng/throng/internal/testing/vectortest"
)

// Each kernel is given a thread's rank in %rank, and adds one more than that to its element of out.
const frame = `func "f" (%%len:i64) {
	root $0 "out" global #0 written alone
	root $1 "zeros" global #0 stable
	root $2 "tile" shared #4 written perthread
	%%x:i64 = threadid
	%%y:i64 = threadid #1
	%%z:i64 = threadid #2
	%%w:i64 = gridsize
	%%h:i64 = gridsize #1
	%%a:i64 = mul %%z %%h
	%%b:i64 = add %%a %%y
	%%c:i64 = mul %%b %%w
	%%rank:i64 = add %%c %%x
	%%holds:bool = ltu %%rank %%len
	check %%holds %%rank %%len
	%%low:i32 = wrap %%rank
	%s
	%%at:i64 = mul %%rank 4:i64
	%%old:i32 = load %%at $0
	%%sum:i32 = add %%old %%v
	store %%at %%sum $0
	return
}`

const (
	plain = `%v:i32 = add %low 1:i32`
	// It reads across rows, and so runs in strips.
	transposed = `%d:i64 = mul %x %h
		%e:i64 = add %d %y
		%f:i64 = mul %e 4:i64
		%g:i32 = load %f $1
		%i:i32 = add %g 1:i32
		%v:i32 = add %low %i`
	// Shared memory starts as zeros, and values outlive barriers.
	phased = `%d:i32 = load 0:i64 $2
		%e:i32 = add %d %low
		barrier
		store 0:i64 1:i32 $2
		barrier
		%f:i32 = load 0:i64 $2
		%v:i32 = add %e %f`
	endless = `%v:i32 = block ^0 {
			loop {
				if 0:bool {
					br ^0 %low
				}
				continue
			}
		}`
)

func launch(t *testing.T, ctx context.Context, body string, size [3]int, group [3]int64, length int) ([]int32, *backend.Failure, error) {
	opt.Strict = true
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	f, n := irtest.Parse(t, fmt.Sprintf(frame, body)), size[0]*size[1]*size[2]
	facts := analysis.Facts{Params: []analysis.Interval{{Hi: 1 << 20}}, Size: [3]int64{1000, 1000, 1000}, Group: group, Interruptible: ctx != nil}
	m := vector.Compile(f, target.Of(target.AVX2), opt.NewPipeline(facts, opt.Settings{}))
	m.Cost = 0 // so that the launch is shared
	out, zeros := make([]int32, n), make([]int32, n)
	failure, err := vectortest.Interpret(m).Run(&backend.Launch{
		Shape: driver.Shape{Size: size}, Params: []int64{int64(length)}, Context: ctx,
		Buffers: []backend.Buffer{{Data: unsafe.Pointer(&out[0]), Size: int64(4 * n)}, {Data: unsafe.Pointer(&zeros[0]), Size: int64(4 * n)}, {}},
	})
	return out, failure, err
}

var grids = []struct {
	body  string
	size  [3]int
	group [3]int64
}{
	{plain, [3]int{1, 1, 1}, [3]int64{}},
	{plain, [3]int{999, 1, 1}, [3]int64{}},
	{plain, [3]int{3, 5, 7}, [3]int64{}},
	{plain, [3]int{45, 70, 2}, [3]int64{}},
	{transposed, [3]int{200, 30, 2}, [3]int64{}},
	{plain, [3]int{12, 4, 2}, [3]int64{3, 2, 2}},
	{phased, [3]int{32, 8, 2}, [3]int64{16, 4, 1}},
	{phased, [3]int{300, 2, 1}, [3]int64{100, 1, 1}},
	{phased, [3]int{2, 6, 2}, [3]int64{1, 3, 2}},
}

func TestEachThreadRunsOnce(t *testing.T) {
	for _, g := range grids {
		out, failure, err := launch(t, nil, g.body, g.size, g.group, 1<<20)
		if failure != nil || err != nil {
			t.Fatalf("%v in groups of %v: %+v, %v", g.size, g.group, failure, err)
		}
		for i, got := range out {
			if got != int32(i+1) {
				t.Fatalf("%v in groups of %v: out[%d] = %d", g.size, g.group, i, got)
			}
		}
	}
}

func TestFailureNamesItsThread(t *testing.T) {
	for _, g := range grids {
		last := int64(g.size[0]*g.size[1]*g.size[2] - 1)
		_, failure, err := launch(t, t.Context(), g.body, g.size, g.group, int(last))
		if err != nil || failure == nil || failure.Thread != [3]int{g.size[0] - 1, g.size[1] - 1, g.size[2] - 1} || failure.Mentioned != [2]int64{last, last} {
			t.Errorf("%v in groups of %v: got %+v, %v", g.size, g.group, failure, err)
		}
	}
}

func TestInterruptEndsEndlessThreads(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, failure, err := launch(t, ctx, endless, [3]int{100, 1, 1}, [3]int64{}, 100); failure != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", failure, err)
	}
}
