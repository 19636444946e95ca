// This file reads when kernels ran from their events.

package opencl

import (
	"time"

	"github.com/throng/throng/internal/device/gpu"
)

const (
	queueProfiling = 1 << 1

	profileStart = 0x1282
	profileEnd   = 0x1283
)

// StartTiming replaces the command queue, since only a new one can be told to profile.
func (q *queue) StartTiming() error {
	commands, err := q.cl.create(createCommandQueue, q.context, q.id, queueProfiling)
	if err != nil {
		return err
	}
	_ = q.cl.call(releaseCommandQueue, q.commands) // it has never been used
	q.commands, q.timing = commands, true
	return nil
}

// noteTimes is called for a kernel that has ended.
func (q *queue) noteTimes(e event) {
	about := q.cl.query(getEventProfilingInfo, e.handle)
	start, end := number[time.Duration](about, profileStart), number[time.Duration](about, profileEnd)
	// A driver without a clock, such as Rusticl 22, gives every command the times 0, 1, 2 and 3.
	if about.err == nil && start > 3 {
		q.times = append(q.times, gpu.Interval{Start: start, End: end})
	}
}

func (q *queue) Times() (times []gpu.Interval) {
	times, q.times = q.times, nil
	return times
}
