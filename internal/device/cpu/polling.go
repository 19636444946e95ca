package cpu

// When polling pays. It does not if launches are far apart, or if others want the
// cores: a thread that polls spends its share of time, and then loses its core in mid-launch.

import (
	"sync/atomic"
	"time"
)

const (
	// stall is a wait, far longer than polling lasts, which suggests that a thread has lost its core.
	stall = time.Millisecond
	// After stallsTolerated stalls, each within a pause of the last, nothing polls for a pause.
	stallsTolerated, pause = 3, 100 * time.Millisecond
	// After missesTolerated helpers in a row have lingered in vain, only one in retryEvery does.
	missesTolerated, retryEvery = 8, 16
)

var epoch = time.Now()

func now() time.Duration { return time.Since(epoch) }

// A pollPolicy learns from how polling has fared. Its races lose only a count.
type pollPolicy struct {
	stalls, misses atomic.Int64
	lastStall      atomic.Int64 // a time.Duration since the epoch
}

func (p *pollPolicy) sinceStall(at time.Duration) time.Duration {
	return at - time.Duration(p.lastStall.Load())
}

func (p *pollPolicy) pays(at time.Duration) bool {
	return p.stalls.Load() < stallsTolerated || p.sinceStall(at) > pause
}

func (p *pollPolicy) waited(from, to time.Duration) {
	if to-from < stall {
		return
	}
	if p.sinceStall(to) > 2*pause {
		p.stalls.Store(0)
	}
	p.stalls.Add(1)
	p.lastStall.Store(int64(to))
}

func (p *pollPolicy) expectsJob() bool {
	return p.misses.Load() < missesTolerated || p.misses.Add(1)%retryEvery == 0
}

func (p *pollPolicy) lingered(gotJob bool) {
	switch {
	case !gotJob:
		p.misses.Add(1)
	case p.misses.Load() != 0:
		p.misses.Store(0)
	}
}
