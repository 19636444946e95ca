// This file moves data through pinned memory. The card can reach no other, and
// the driver's own staging may wait for the queue.

package cuda

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

const (
	stageSize      = 4 << 20
	stageAlignment = 256
)

// A stage is a pinned buffer.
type stage struct {
	data  []byte
	event uintptr // follows the last copy that uses data
}

func (s *stage) address() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s.data))) }

// staging is two stages, so that the host works on one while the card works on
// the other. Writes fill the front one piece by piece, and wait only for the
// queue to have finished with the back one when they come round to it.
type staging struct {
	front, back stage
	used        int // bytes of front that the queue may yet read
}

func (s *staging) swap() { s.front, s.back, s.used = s.back, s.front, 0 }

// reset is for when the queue is empty.
func (s *staging) reset() { s.used = 0 }

func (d *device) openStaging() error {
	for _, s := range []*stage{&d.staging.front, &d.staging.back} {
		var data *byte
		if err := d.call(d.memHostAlloc, uintptr(unsafe.Pointer(&data)), stageSize, 0); err != nil {
			return err
		}
		s.data = unsafe.Slice(data, stageSize)
		if err := d.call(d.eventCreate, uintptr(unsafe.Pointer(&s.event)), eventDisableTiming); err != nil {
			return err
		}
	}
	return nil
}

func (d *device) closeStaging() (err error) {
	for _, s := range []*stage{&d.staging.front, &d.staging.back} {
		err = errors.Join(err, d.destroy(d.eventDestroy, s.event), d.destroy(d.memFreeHost, s.address()))
	}
	return err
}

// turn marks the end of the front stage's copies, waits for the back stage's,
// and swaps the two. An event that was never recorded counts as done.
func (d *device) turn() error {
	if err := d.call(d.eventRecord, d.staging.front.event, d.stream); err != nil {
		return err
	}
	if err := d.call(d.eventSynchronize, d.staging.back.event); err != nil {
		return err
	}
	d.staging.swap()
	return nil
}

func (d *device) upload(to uintptr, from []byte) error {
	s := &d.staging
	for piece := range slices.Chunk(from, stageSize) {
		if s.used+len(piece) > stageSize {
			if err := d.turn(); err != nil {
				return err
			}
		}
		copyWide(s.front.data[s.used:], piece)
		if err := d.call(d.memcpyHtoD, to, s.front.address()+uintptr(s.used), uintptr(len(piece)), d.stream); err != nil {
			return err
		}
		s.used += (len(piece) + stageAlignment - 1) &^ (stageAlignment - 1)
		to += uintptr(len(piece))
	}
	return nil
}

// download need not wait for uploads to leave a stage, since the queue keeps order.
func (d *device) download(to []byte, from uintptr) error {
	s := &d.staging
	var previous []byte // on its way to the back stage
	for {
		piece := to[:min(len(to), stageSize)]
		if err := d.call(d.memcpyDtoH, s.front.address(), from, uintptr(len(piece)), d.stream); err != nil {
			return err
		}
		if len(piece) == len(to) {
			break
		}
		if err := d.turn(); err != nil {
			return err
		}
		copyWide(previous, s.front.data[:len(previous)])
		previous, to, from = piece, to[stageSize:], from+stageSize
	}
	if previous != nil {
		if err := d.call(d.eventSynchronize, s.back.event); err != nil {
			return err
		}
		copyWide(previous, s.back.data[:len(previous)])
	}
	if err := d.drain(); err != nil {
		return err
	}
	copyWide(to, s.front.data[:len(to)])
	return nil
}

// copyWide copies all of from. One core is slower than the bus, so several share a large copy.
func copyWide(to, from []byte) {
	const least = 1 << 20
	if len(from) < 2*least {
		copy(to, from)
		return
	}
	share := max(least, len(from)/runtime.GOMAXPROCS(0))
	var others sync.WaitGroup
	for at := share; at < len(from); at += share {
		others.Go(func() { copy(to[at:], from[at:min(at+share, len(from))]) })
	}
	copy(to, from[:share])
	others.Wait()
}
