package memory

// Taking turns. Whatever uses the host's memory for a device first joins one
// queue, which all devices share, and then waits for the earlier claims that it
// conflicts with. The oldest claim never waits, so there is no deadlock as long
// as nobody waits while holding a claim that has had its turn.

import (
	"sync"

	"github.com/throng/throng/internal/device/driver"
)

// A Claim is a place in the queue. The zero Claim is of no memory.
type Claim struct {
	// Queue is the same for claims that are served in order anyway, or else 0.
	Queue uint64

	parts      []part
	exclusive  bool
	first      bool   // its turn had come when it was queued
	space      *Space // nil unless it is queued
	prev, next *Claim
}

// A part has plain addresses, since whoever claims memory keeps it alive, and pointers would have to be cleared.
type part struct {
	start, end uintptr
	exclusive  bool
	loose      bool // it also covers the gaps between what is claimed
}

func (p *part) overlaps(start, end uintptr) bool { return p.start < end && start < p.end }

var queue struct {
	sync.Mutex
	moved     sync.Cond
	last      *Claim
	exclusive int // how many claims are
}

func init() { queue.moved.L = &queue.Mutex }

// Add claims a span: against all other claims if exclusive, else against exclusive ones.
func (c *Claim) Add(exclusive bool, s Span) {
	if s.Size > 0 {
		c.parts, c.exclusive = append(c.parts, part{s.start(), s.end(), exclusive, false}), c.exclusive || exclusive
	}
}

// maxParts is how many spans of one use are claimed one by one, and not as a whole.
const maxParts = 8

// AddAll is Add for any number of spans.
func (c *Claim) AddAll(exclusive bool, spans []Span) {
	var whole Span
	for _, s := range spans {
		if len(spans) <= maxParts {
			c.Add(exclusive, s)
		} else if s.Size > 0 {
			whole = whole.Join(s)
		}
	}
	if whole.Size > 0 {
		c.Add(exclusive, whole)
		c.parts[len(c.parts)-1].loose = true
	}
}

// Enqueue queues a claim that was made with a table in view. If that is no
// longer the space's, it releases the claim and reports false.
func (s *Space) Enqueue(c *Claim, seen *Table) (bool, error) { return s.replace(c, seen, seen) }

// replace is Enqueue that also gives the space a new table. So those who see
// that table queue behind c, and those who saw the old one are before it.
func (s *Space) replace(c *Claim, seen, next *Table) (bool, error) {
	queue.Lock()
	defer queue.Unlock()
	switch {
	case s.closed:
		return false, driver.ErrClosed
	case seen != nil && seen != s.Table():
		c.reset()
		return false, nil
	case next != seen:
		s.table.Store(next)
	}
	if c.prev = queue.last; c.prev != nil {
		c.prev.next = c
	}
	if c.exclusive {
		queue.exclusive++
	}
	// A stream's claims may be far down the queue, and are looked at when they come up.
	queue.last, c.space, c.first = c, s, (c.Queue == 0 || queue.exclusive == 0) && c.ready()
	s.claims++
	return true, nil
}

// Release ends the claim, if it is queued, and makes it ready for another use.
func (c *Claim) Release() {
	if c.space != nil {
		queue.Lock()
		if c.prev != nil {
			c.prev.next = c.next
		}
		if c.next != nil {
			c.next.prev = c.prev
		} else {
			queue.last = c.prev
		}
		if c.exclusive {
			queue.exclusive--
		}
		c.space.claims--
		queue.Unlock()
		queue.moved.Broadcast()
	}
	c.reset()
}

func (c *Claim) reset() {
	c.parts, c.exclusive, c.first, c.space, c.prev, c.next = c.parts[:0], false, false, nil, nil, nil
}

// Ready reports whether it is the claim's turn.
func (c *Claim) Ready() bool {
	if c.first {
		return true
	}
	queue.Lock()
	defer queue.Unlock()
	return c.ready()
}

// Wait waits for the claim's turn.
func (c *Claim) Wait() {
	if c.first {
		return
	}
	queue.Lock()
	defer queue.Unlock()
	for !c.ready() {
		queue.moved.Wait()
	}
}

func (c *Claim) ready() bool {
	for earlier := c.prev; earlier != nil && queue.exclusive > 0; earlier = earlier.prev {
		if (c.exclusive || earlier.exclusive) && c.conflicts(earlier) {
			return false
		}
	}
	return true
}

func (c *Claim) conflicts(other *Claim) bool {
	for _, p := range c.parts {
		for _, q := range other.parts {
			if (p.exclusive || q.exclusive) && p.overlaps(q.start, q.end) {
				return true
			}
		}
	}
	return false
}

// A Fate is what may happen to memory up to the end of a claim.
type Fate uint8

// The fates.
const (
	Settled   Fate = iota // no claim changes it
	Owned                 // the claim or its queue owns all of it, so the program will leave it alone
	Contested             // neither
)

// Fate looks at a queued claim and those before it. The span is zero, or not empty.
func (c *Claim) Fate(s Span) Fate {
	queue.Lock()
	defer queue.Unlock()
	fate := Settled
	for earlier := c; earlier != nil && queue.exclusive > 0; earlier = earlier.prev {
		if !earlier.exclusive {
			continue
		}
		for _, p := range earlier.parts {
			switch {
			case !p.exclusive || !p.overlaps(s.start(), s.end()):
			case earlier.Queue == c.Queue && p.start <= s.start() && s.end() <= p.end && !p.loose:
				return Owned
			default:
				fate = Contested
			}
		}
	}
	return fate
}
