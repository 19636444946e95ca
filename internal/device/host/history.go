package host

// Remembering how long a kernel's launches of one size have been.

import "sync/atomic"

// A verdict is a state of a saturating counter, as in a branch predictor. It takes
// two to be long, so that launches that are long and short by turns wake no one in vain.
type verdict uint64

const (
	unknown verdict = iota
	short
	onceLong
	long
)

func (v verdict) after(wasLong bool) verdict {
	if !wasLong {
		return short
	}
	return min(max(v, short)+1, long)
}

// A history is a verdict's place in a table. Losing that to another only costs a sample.
type history struct {
	slot *atomic.Uint64
	key  uint64 // its low bits are for the verdict
}

var histories [256]atomic.Uint64

func historyOf(kernel uintptr, tasks int64) history {
	const golden = 0x9e3779b97f4a7c15 // Fibonacci hashing
	key := (uint64(kernel)*golden + uint64(tasks)) * golden
	return history{&histories[key>>56], key &^ uint64(long)}
}

func (h history) verdict() verdict {
	if v := verdict(h.slot.Load() ^ h.key); v <= long {
		return v
	}
	return unknown
}

func (h history) set(v verdict) { h.slot.Store(h.key | uint64(v)) }
