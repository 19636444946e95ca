package gpu

// Cutting a long launch into pieces, between which it can stop.
//
// A kernel that has been started runs to its last thread. So a launch that can
// fail or be interrupted starts with a small piece, waits, and sizes the next
// by the time that it took. The size is kept, and so a quick kernel's later
// launches run whole, unless they can be interrupted.

import "time"

const (
	// pieceTime is long beside the cost of waiting, and short to a user.
	pieceTime = 25 * time.Millisecond
	// pieceGrowth bounds what is concluded from threads that may have been untypically quick.
	pieceGrowth = 8

	// The least piece has so many times the threads that a device runs at once, that draining it costs a few percent at most.
	leastOnGPU, leastOnProcessor = 1 << 24, 1 << 16
	// One who asks for interrupts would rather stop soon.
	interruptShare = 16
)

// A pace is the size of a kernel's pieces, in threads.
type pace struct{ threads, least int64 }

func newPace(processor, interruptible bool) pace {
	least := int64(leastOnGPU)
	if processor {
		least = leastOnProcessor
	}
	if interruptible {
		least /= interruptShare
	}
	return pace{least, least}
}

// observe notes how long a piece of so many threads took.
func (p *pace) observe(threads int64, took time.Duration) {
	fitting := float64(threads) * float64(pieceTime) / float64(max(took, 1))
	p.threads = max(int64(min(fitting, pieceGrowth*float64(p.threads), 1<<59)), p.least)
}
