package throng

// Running a launch as plain Go.

import (
	"context"
	"reflect"
	"sync"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/device/host"
	"github.com/throng/throng/internal/sys/bound"
)

// runOnHost runs a launch for a stream, which is 0 for the device's own calls.
func (d *Device) runOnHost(interrupt context.Context, shape *driver.Shape, b *body, stream uint64) error {
	h := hostLaunches.Get().(*hostLaunch)
	h.for1, h.for2, h.for3 = bound.Unwrap(b.for1), bound.Unwrap(b.for2), bound.Unwrap(b.for3)
	if b.kernel != nil {
		h.kernel, h.shape = b.kernel, new(*shape)
		if f, ok := b.kernel.(Func); ok {
			h.kernel = bound.Unwrap(f)
		}
	}
	r := d.space.Trace
	start := r.Now()
	err := h.Run(interrupt, shape, hostBody{h}, h.identity())
	if r != nil {
		ran := r.Since(start)
		r.Ran(b.traced(), stream, *shape, ran, err != nil)
	}
	h.body = body{}
	hostLaunches.Put(h)
	return err
}

type hostBody struct{ *hostLaunch }

type hostLaunch struct {
	host.Launcher
	body
	shape *driver.Shape // for a Thread, which may outlive its launch
}

var hostLaunches = sync.Pool{New: func() any { return new(hostLaunch) }}

// Row runs threads as plain Go. The compiler knows this method by name:
// whatever its dynamic calls can reach is a kernel.
func (b hostBody) Row(c *host.Cursor) {
	switch {
	case b.for1 != nil:
		for f := b.for1; c.InRow(); c.X++ {
			f(c.X)
		}
	case b.for2 != nil:
		for f, more := b.for2, true; more; more = c.NextRow() {
			for ; c.InRow(); c.X++ {
				f(c.X, c.Y)
			}
		}
	case b.for3 != nil:
		for f, more := b.for3, true; more; more = c.NextRow() {
			for ; c.InRow(); c.X++ {
				f(c.X, c.Y, c.Z)
			}
		}
	default:
		for k, more := b.kernel, true; more; more = c.NextRow() {
			for ; c.InRow(); c.X++ {
				k.Run(Thread{Dim{c.X, c.Y, c.Z}, b.shape, c.Member})
			}
		}
	}
}

// identity is the address of the kernel's code, or else of its type.
func (b *body) identity() uintptr {
	switch f, isFunc := b.kernel.(Func); {
	case isFunc:
		return reflect.ValueOf(f).Pointer()
	case b.for1 != nil:
		return reflect.ValueOf(b.for1).Pointer()
	case b.for2 != nil:
		return reflect.ValueOf(b.for2).Pointer()
	case b.for3 != nil:
		return reflect.ValueOf(b.for3).Pointer()
	}
	return reflect.ValueOf(reflect.TypeOf(b.kernel)).Pointer()
}
