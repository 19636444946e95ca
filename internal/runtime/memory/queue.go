package memory

// The queue of claims, which all devices share.
//
// A blocked claim watches only the latest earlier one that conflicts with it, and
// looks again when that is released. So writers of one slice form a chain, and a
// release touches only those who may now go on. Claims are indexed only when one
// comes that could conflict with them, so a launch that is alone pays for no
// index, and nor do any number that only read or use mapped data.

import (
	"slices"
	"sync"
)

var claims struct {
	sync.Mutex
	queue
	standby queue // of places, for the claims that have left the first for now
}

type queue struct {
	last              ticket
	unindexed         *Claim // the latest of a list: one exclusive claim, or any number of others
	shared, exclusive index
	rough             []roughPart
	search            search
}

// A ticket is a place in the order of claims. The first is 1.
type ticket uint64

// queued is a claim's part of the queue.
type queued struct {
	ticket     ticket
	prev, next *Claim  // while it is unindexed
	nodes      []*node // after that
	blocker    *Claim
	position   int // among the blocker's watchers
	watchers   []*Claim
	done       chan struct{} // nil until it is asked for
}

// add lets go of the lock for a while if rough parts are involved, which places never have.
func (q *queue) add(c *Claim) {
	q.last++
	c.ticket = q.last
	if q.unindexed != nil && (c.exclusive || q.unindexed.exclusive) {
		q.indexAll()
	}
	if q.unindexed != nil {
		c.prev, q.unindexed.next = q.unindexed, c
	}
	q.unindexed = c
	if (q.exclusive.root != nil || c.exclusive && q.shared.root != nil) && q.watch(c) {
		c.blocked.Store(true)
	}
	if len(q.rough)+len(c.rough) > 0 && q.survey(c) {
		c.settle()
	}
}

func (q *queue) indexAll() {
	c := q.unindexed
	for c.prev != nil {
		c = c.prev
	}
	for q.unindexed = nil; c != nil; c, c.prev, c.next = c.next, nil, nil {
		for _, p := range c.parts {
			q.indexOf(p.exclusive).add(c, p.Region)
		}
	}
}

func (q *queue) indexOf(exclusive bool) *index {
	if exclusive {
		return &q.exclusive
	}
	return &q.shared
}

// watch gives a claim its blocker, and reports whether there is one.
func (q *queue) watch(c *Claim) bool {
	s := &q.search
	s.after, s.before = 0, c.ticket
	for i := range c.parts {
		p := &c.parts[i]
		if s.in(&q.exclusive, p.intervals()); p.exclusive {
			s.in(&q.shared, p.intervals())
		}
	}
	if c.blocker = nil; s.found == nil {
		return false
	}
	b := s.found.claim
	s.found, c.blocker, c.position, b.watchers = nil, b, len(b.watchers), append(b.watchers, c)
	return true
}

func (c *Claim) unwatch() {
	if b := c.blocker; b != nil {
		last := len(b.watchers) - 1
		b.watchers[last].position = c.position
		b.watchers[c.position] = b.watchers[last]
		b.watchers[last], b.watchers, c.blocker = nil, b.watchers[:last], nil
	}
}

// lastWriter returns the latest exclusive region before a ticket that overlaps a sorted list, or nil.
func (q *queue) lastWriter(list []interval, before ticket) (found *node) {
	s := &q.search
	s.after, s.before = 0, before
	s.in(&q.exclusive, list)
	found, s.found = s.found, nil
	return found
}

func (q *queue) remove(c *Claim) {
	if q.unindexed == c {
		q.unindexed = c.prev
	}
	if c.prev != nil {
		c.prev.next = c.next
	}
	if c.next != nil {
		c.next.prev = c.prev
	}
	c.prev, c.next, c.done = nil, nil, nil
	if c.blocker != nil {
		c.unwatch()
		c.blocked.Store(false)
	}
	if len(c.rough) > 0 {
		q.rough = slices.DeleteFunc(q.rough, func(p roughPart) bool { return p.claim == c })
	}
	if len(c.nodes) == 0 {
		return
	}
	for _, n := range c.nodes {
		n.drop()
	}
	for _, w := range c.watchers {
		if q.watch(w) {
			continue
		}
		if w.blocked.Store(false); w.done != nil {
			close(w.done)
		}
	}
	c.nodes, c.watchers = emptied(c.nodes), emptied(c.watchers)
}
