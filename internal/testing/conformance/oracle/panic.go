package oracle

// Catching plain Go's panics, and holding a device's to them.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/throng/throng"
)

func try(thread func(throng.Dim), at throng.Dim) (p *throng.PanicError) {
	defer func() {
		if v := recover(); v != nil {
			p = &throng.PanicError{Message: fmt.Sprint(v), Index: at, Stack: kernelStack()}
		}
	}()
	thread(at)
	return nil
}

// witness returns a kernel for host that runs one group of k. It notes the panic
// of every thread that has one between the same two barriers as the first.
func (r *Run) witness(l *launch, k throng.Kernel, group throng.Dim) throng.Kernel {
	var latest *throng.PanicError
	over := false
	run := throng.Func(func(t throng.Thread) {
		if t.Group() != group {
			return
		}
		p := try(func(throng.Dim) { k.Run(t) }, t.Global())
		// Host runs the threads in order from each barrier to the next.
		if p != nil && !over && (latest == nil || order(latest.Index, p.Index) < 0) {
			l.panics[p.Index], latest = p, p
		}
		t.Barrier()
		if p != nil {
			over = true
			panic(p)
		}
	})
	// The build would refuse it, if it could see that it is launched.
	return reflect.ValueOf(run).Interface().(throng.Kernel)
}

// kernelStack returns the user's frames between a panic and this package.
func kernelStack() []throng.Frame {
	const skip = 3 // Callers, kernelStack and try's deferred function
	pcs := make([]uintptr, 64)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(skip, pcs)])
	var stack []throng.Frame
	for {
		f, more := frames.Next()
		if !more || strings.Contains(f.Function, "oracle.(*Run).") {
			return stack
		}
		if !strings.HasPrefix(f.Function, "runtime.") && !strings.Contains(f.Function, "/throng.") {
			stack = append(stack, throng.Frame{Function: f.Function, File: f.File, Line: f.Line})
		}
	}
}

func firstPanic(l *launch) *throng.PanicError {
	return l.panics[slices.MinFunc(slices.Collect(maps.Keys(l.panics)), order)]
}

func order(a, b throng.Dim) int { return cmp.Or(a.Z-b.Z, a.Y-b.Y, a.X-b.X) }

// comparePanic accepts a report of any thread that fails in plain Go.
func comparePanic(err error, plain *launch) error {
	got, ok := errors.AsType[*throng.PanicError](err)
	if !ok {
		return fmt.Errorf("got error %v, want %v", err, firstPanic(plain))
	}
	want := plain.panics[got.Index]
	switch {
	case want == nil:
		return fmt.Errorf("that thread does not panic in plain Go: %v\nthe first that does: %v", got, firstPanic(plain))
	case got.Message != want.Message,
		plain.wantPanic && !slices.EqualFunc(withoutIntrinsics(got.Stack), withoutIntrinsics(want.Stack), sameLine):
		return fmt.Errorf("got %v\nwant %v", got, want)
	}
	return nil
}

// withoutIntrinsics drops math/bits, which has frames in plain Go on some
// architectures and is single instructions on others.
func withoutIntrinsics(stack []throng.Frame) []throng.Frame {
	return slices.DeleteFunc(slices.Clone(stack), func(f throng.Frame) bool { return strings.HasPrefix(f.Function, "math/bits.") })
}

// sameLine ignores directories, which depend on -trimpath, and the names of
// closures, which depend on inlining.
func sameLine(a, b throng.Frame) bool {
	return a.Line == b.Line && path.Base(filepath.ToSlash(a.File)) == path.Base(b.File)
}
