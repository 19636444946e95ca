package launch

// Finding a launch's buffers and parameters among what it captures.

import (
	"errors"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/throng/throng/internal/device/driver"
)

func TestEachLaunchBindsItsOwnValues(t *testing.T) {
	r, d := fakeRig(t)
	for a := range int64(3) {
		y, x := make([]int64, 5+a, 20), make([]int64, 9)
		r.run(1, axpy(y, 100+a, x[a:]))
		if d.buffers["y"] != spanOf(y) || d.buffers["x"] != spanOf(x[a:]) {
			t.Errorf("launch %d has the buffers %v", a, d.buffers)
		}
		wantValues(t, slices.Sorted(slices.Values(d.params)), 5+a, 100+a)
	}
}

func TestNilSliceHasAnEmptyBuffer(t *testing.T) {
	r, d := fakeRig(t)
	r.run(1, axpy(make([]int64, 1), 1, make([]int64, 1)))
	r.run(1, axpy(nil, 1, nil))
	if y := d.buffers["y"]; y.Data == nil || y.Size != 0 {
		t.Errorf("got %v, want an address with no bytes", y)
	}
}

func TestNarrowScalarsKeepTheirSign(t *testing.T) {
	y, v := make([]int64, 4), struct {
		s8  int8
		u8  uint8
		s16 int16
		s32 int32
	}{-3, 250, -300, -70_000}
	acceleratorRig(t, false).run(1, kernel("widen", &y, &v))
	wantValues(t, y, -3, 250, -300, -70_000)
}

func TestPointersAndPackageVariablesAreReadAtEachLaunch(t *testing.T) {
	r, y := acceleratorRig(t, false), make([]int64, 2)
	defer func() { bias = 0 }()
	for i := range y {
		bias = 10 << i
		r.run(1, fill(y[i:], new(int64(i))))
	}
	wantValues(t, y, 10, 21)
	err := r.Launch(threads(1), fill(y, nil))
	if _, ok := errors.AsType[*driver.Panic](err); !ok {
		t.Errorf("a nil pointer gives %v", err)
	}
}

func TestFailureNamesItsThreadAndLine(t *testing.T) {
	err := acceleratorRig(t, false).Launch(threads(4), axpy(make([]int64, 3), 1, make([]int64, 4)))
	wantError(t, err, "index out of range [3] with length 3")
	if p, ok := errors.AsType[*driver.Panic](err); !ok || p.Thread[0] != 3 || !slices.Equal(p.Stack, []driver.Frame{{Function: "axpy", File: "kernels.go", Line: 1}}) {
		t.Errorf("got %+v", p)
	}
}

func TestFinishedLaunchKeepsNothingAlive(t *testing.T) {
	r, d := fakeRig(t)
	arena := make([]int64, 1000)
	gone := weak.Make(&arena[0])
	b := r.queued(addToRows(rowsIn(arena), arena[1:]), 0)
	must(t, b.Run())
	d.buffers = nil
	if runtime.GC(); gone.Value() != nil {
		t.Error("a binding that waits to be used again still points to a launch's data")
	}
	runtime.KeepAlive(b)
}
