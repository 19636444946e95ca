// This file opens and closes a card, and makes calls in its context.

package cuda

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/throng/throng/internal/device/gpu"
)

// A device is an open card. It shares the card's primary context with all else
// in the process, and has one stream of its own.
type device struct {
	*card
	plan            plan
	context, stream uintptr
	staging         staging
	timing          bool
	stopwatch       stopwatch
}

func open(c *card, p plan) (gpu.Driver, error) {
	p.loadBuiltins()
	d := &device{card: c, plan: p}
	if err := d.call(d.primaryCtxRetain, uintptr(unsafe.Pointer(&d.context)), uintptr(d.handle)); err != nil {
		return nil, err
	}
	err := d.inContext(func() error {
		if err := d.call(d.streamCreate, uintptr(unsafe.Pointer(&d.stream)), streamNonBlocking); err != nil {
			return err
		}
		return d.openStaging()
	})
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// call is the driver's call, but fails for good after a sticky error.
//
//go:uintptrescapes
func (d *device) call(f function, args ...uintptr) error {
	if lost := d.lost.Load(); lost != nil {
		return lost
	}
	err := d.api.call(f, args...)
	if e, ok := errors.AsType[*callError](err); ok && e.sticky() {
		d.lost.CompareAndSwap(nil, e)
	}
	return err
}

// inContext runs work on a thread whose current context is the card's. Any
// thread may last have served another card, or none.
func (d *device) inContext(work func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := d.call(d.ctxSetCurrent, unsafe.Slice(&d.context, 1)...); err != nil { // a new slice would be allocated
		return err
	}
	return work()
}

func (d *device) Finish() error { return d.inContext(d.drain) }

// drain waits for the queue.
func (d *device) drain() error {
	if err := d.call(d.streamSynchronize, d.stream); err != nil {
		return err
	}
	d.staging.reset()
	return nil
}

func (d *device) Close() error {
	err := d.inContext(func() error {
		return errors.Join(d.closeStaging(), d.closeStopwatch(), d.destroy(d.streamDestroy, d.stream))
	})
	err = errors.Join(err, d.api.call(d.primaryCtxRelease, uintptr(d.handle)))
	if d.lost.Load() != nil {
		return nil // all that the context held has gone with it
	}
	return err
}

// destroy gives a handle back, if it was ever made.
func (d *device) destroy(f function, handle uintptr) error {
	if handle == 0 {
		return nil
	}
	return d.call(f, handle)
}
