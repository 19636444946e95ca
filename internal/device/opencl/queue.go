// This file is an open device: its queue and its memory.

package opencl

import (
	"cmp"
	"unsafe"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/device/gpu"
	"github.com/throng/throng/internal/sys/dl"
)

// A queue is a gpu.Driver.
type queue struct {
	*device
	context, commands handle
	// events has one for each command that nothing has waited for. A driver need
	// not tell of a command's failure in any other way.
	events  []event
	started bool // a kernel has run

	timing bool
	times  []gpu.Interval
}

type event struct {
	handle handle
	from   function
}

// maxEvents bounds the commands in the queue.
const maxEvents = 4096

func (d *device) open() (_ gpu.Driver, err error) {
	if err := d.findLinker(); err != nil {
		return nil, err
	}
	q := &queue{device: d}
	dl.KeepSignals(func() {
		properties := [...]uintptr{contextPlatform, d.platform, 0}
		id := d.id
		if q.context, err = d.cl.create(createContext, uintptr(unsafe.Pointer(&properties)), 1, uintptr(unsafe.Pointer(&id)), 0, 0); err != nil {
			return
		}
		if q.commands, err = d.cl.create(createCommandQueue, q.context, d.id, 0); err != nil {
			_ = d.cl.call(releaseContext, q.context) // the first error says more
		}
	})
	if err != nil {
		return nil, err
	}
	return q, nil
}

func (q *queue) Close() error {
	return cmp.Or(q.Finish(), q.cl.call(releaseCommandQueue, q.commands), q.cl.call(releaseContext, q.context))
}

func (q *queue) Finish() error { return q.settle(q.cl.call(finish, q.commands)) }

// settle follows a call that has waited for the queue. It returns the error of
// the first command that failed, or else that of the call.
func (q *queue) settle(waited error) error {
	var failed, other error
	for _, e := range q.events {
		about := q.cl.query(getEventInfo, e.handle)
		if s := number[status](about, eventStatus); s < 0 {
			failed = cmp.Or(failed, check(e.from, s))
		} else if q.timing && e.from == enqueueNDRangeKernel {
			q.noteTimes(e)
		}
		other = cmp.Or(other, about.err, q.cl.call(releaseEvent, e.handle))
	}
	q.events = q.events[:0]
	return cmp.Or(failed, waited, other)
}

// enqueue queues a command without waiting. Its arguments are those between the queue and the events.
//
//go:uintptrescapes
func (q *queue) enqueue(f function, args ...uintptr) error {
	q.events = append(q.events, event{from: f})
	last := len(q.events) - 1
	// The events are on the heap, which does not move.
	args = append(append([]uintptr{q.commands}, args...), 0, 0, uintptr(unsafe.Pointer(&q.events[last].handle)))
	if err := q.cl.call(f, args...); err != nil {
		q.events = q.events[:last]
		return err
	}
	if len(q.events) >= maxEvents {
		return q.Finish()
	}
	return nil
}

func (q *queue) Alloc(size int64) (driver.Block, error) {
	const readWrite = 1
	buffer, err := q.cl.create(createBuffer, q.context, readWrite, uintptr(size), 0)
	return driver.Block(buffer), err
}

func (q *queue) Free(b driver.Block) error { return q.cl.call(releaseMemObject, handle(b)) }

func (q *queue) Write(to driver.Address, from []byte) error {
	return q.transfer(enqueueWriteBuffer, to, from)
}

func (q *queue) Read(to []byte, from driver.Address) error {
	return q.settle(q.transfer(enqueueReadBuffer, from, to))
}

func (q *queue) transfer(f function, at driver.Address, host []byte) error {
	const blocking = 1
	return q.cl.call(f, q.commands, handle(at.Block), blocking, uintptr(at.Offset), uintptr(len(host)), uintptr(unsafe.Pointer(&host[0])), 0, 0, 0)
}

func (q *queue) Copy(to, from driver.Address, size int64) error {
	return q.enqueue(enqueueCopyBuffer, handle(from.Block), handle(to.Block), uintptr(from.Offset), uintptr(to.Offset), uintptr(size))
}

func (q *queue) Zero(to driver.Address, size int64) error {
	var zero uint64
	return q.enqueue(enqueueFillBuffer, handle(to.Block), uintptr(unsafe.Pointer(&zero)), unsafe.Sizeof(zero), uintptr(to.Offset), uintptr(size))
}
