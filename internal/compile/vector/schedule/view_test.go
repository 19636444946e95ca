package schedule_test

import (
	"fmt"
	"runtime"
	"testing"
	"unsafe"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/testing/irtest"
	"github.com/throng/throng/internal/testing/vectortest"
)

// Each kernel works out %i and %j, and adds in[j] to out[i]. One thread, whose i is the parameter, fails.
const gather = `func "f" (%%bad:i64) {
	root $0 "out" global #0 written alone
	root $1 "in" global #0 stable
	%%x:i64 = threadid
	%s
	%%holds:bool = ne %%i %%bad
	check %%holds %%i %%bad
	%%from:i64 = mul %%j 4:i64
	%%v:i32 = load %%from $1
	%%at:i64 = mul %%i 4:i64
	%%old:i32 = load %%at $0
	%%sum:i32 = add %%old %%v
	store %%at %%sum $0
	return
}`

// ranked is i = (slow*middle + y)*fastest + fast.
func ranked(slow, fast string, middle, fastest int) string {
	return fmt.Sprintf(`%%y:i64 = threadid #1
		%%z:i64 = threadid #2
		%%a:i64 = mul %%%s %d:i64
		%%b:i64 = add %%a %%y
		%%row:i64 = mul %%b %d:i64
		%%i:i64 = add %%row %%%s
		`, slow, middle, fastest, fast)
}

// rotated is j = row + (column+1)%w.
func rotated(column string, w int) string {
	return fmt.Sprintf("%%c:i64 = add %%%s 1:i64\n%%d:i64 = rems %%c %d:i64\n%%j:i64 = add %%row %%d", column, w)
}

const (
	itself = "%j:i64 = add %i 0:i64"
	flat   = "%i:i64 = add %x 0:i64\n%column:i64 = rems %x 50:i64\n%row:i64 = sub %x %column\n"
)

var views = []struct {
	body   string
	size   [3]int
	period int // of the rotation, or 1
	want   abi.View
	bad    int
	thread [3]int
}{
	{ranked("z", "x", 7, 3) + itself, [3]int{3, 7, 5}, 1, abi.View{Merged: 2}, 71, [3]int{2, 2, 3}},
	{ranked("z", "x", 3, 100) + itself, [3]int{100, 3, 2}, 1, abi.View{Merged: 1}, 417, [3]int{17, 1, 1}},
	{ranked("x", "z", 2, 300) + itself, [3]int{3, 2, 300}, 1, abi.View{Axis: 2}, 1505, [3]int{2, 1, 5}},
	{ranked("x", "z", 7, 3) + itself, [3]int{5, 7, 3}, 1, abi.View{Axis: 2, Merged: 2}, 71, [3]int{3, 2, 2}},
	{ranked("z", "x", 9, 45) + rotated("x", 45), [3]int{45, 9, 2}, 45, abi.View{}, 809, [3]int{44, 8, 1}},
	{ranked("z", "x", 9, 16) + rotated("x", 16), [3]int{16, 9, 2}, 16, abi.View{}, 20, [3]int{4, 1, 0}},
	{flat + rotated("column", 50), [3]int{1020, 1, 1}, 50, abi.View{Row: 50}, 1019, [3]int{1019, 0, 0}},
}

func TestViews(t *testing.T) {
	opt.Strict = true
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for _, isa := range []target.ISA{target.NEON, target.AVX2, target.AVX512} {
		for _, c := range views {
			n, size := c.size[0]*c.size[1]*c.size[2], [3]int64{int64(c.size[0]), int64(c.size[1]), int64(c.size[2])}
			facts := analysis.Facts{Params: []analysis.Interval{{Hi: 1 << 20}}, Size: size, Exact: size}
			m := vector.Compile(irtest.Parse(t, fmt.Sprintf(gather, c.body)), target.Of(isa), opt.NewPipeline(facts, opt.Settings{}))
			if m.Cost = 0; m.View != c.want {
				t.Errorf("%v on %v: the view is %+v, want %+v", c.size, isa, m.View, c.want)
			}
			in, out := make([]int32, n+c.period), make([]int32, n)
			for i := range in {
				in[i] = int32(i + 1)
			}
			run := func(bad int) (*backend.Failure, error) {
				return vectortest.Interpret(m).Run(&backend.Launch{
					Shape: driver.Shape{Size: c.size}, Params: []int64{int64(bad)},
					Buffers: []backend.Buffer{{Data: unsafe.Pointer(&out[0]), Size: int64(4 * n)}, {Data: unsafe.Pointer(&in[0]), Size: int64(4 * len(in))}},
				})
			}
			if failure, err := run(n); failure != nil || err != nil {
				t.Fatalf("%v on %v: %+v, %v", c.size, isa, failure, err)
			}
			for i, got := range out {
				if want := in[i-i%c.period+(i+1)%c.period]; got != want {
					t.Fatalf("%v on %v: out[%d] = %d, want %d", c.size, isa, i, got, want)
				}
			}
			if failure, err := run(c.bad); err != nil || failure == nil || failure.Thread != c.thread {
				t.Errorf("%v on %v: got %+v, %v; want a failure of %v", c.size, isa, failure, err, c.thread)
			}
		}
	}
}
