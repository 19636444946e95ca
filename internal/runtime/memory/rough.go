package memory

// Claims on rows that have not been sorted.
//
// The index cannot hold such a part, so the queue lists it. A new claim compares
// itself with the listed parts, and its own rough parts with the few intervals that
// are claimed among them, without the queue's lock. Only rows that turn out to conflict,
// or that lie in a crowd, are sorted and indexed. From then on they are like any other part.

import "slices"

// maxRough is how many listed parts a new claim may have to compare itself with.
const maxRough = 16

// A roughPart is a part of a claim.
type roughPart struct {
	*Rows
	exclusive bool
	claim     *Claim
	ticket    ticket
}

// An ownRoughPart also has what earlier claims hold in its hull.
type ownRoughPart struct {
	roughPart
	rivals  []interval // in no order
	crowded bool       // there are more
}

// AddRows is Add for rows, which must not be released before the claim is.
func (c *Claim) AddRows(exclusive bool, r *Rows) {
	switch {
	case r.hull.isEmpty():
	case r.isRough():
		c.rough = slices.Grow(c.rough, 1)[:len(c.rough)+1]
		c.rough[len(c.rough)-1].roughPart = roughPart{Rows: r, exclusive: exclusive, claim: c}
		c.exclusive = c.exclusive || exclusive
	default:
		c.AddRegion(exclusive, r.Region())
	}
}

// sortRows leaves a queued claim with no rough parts.
func (c *Claim) sortRows() {
	for len(c.rough) > 0 {
		c.rough[0].Region()
		claims.Lock()
		claims.indexOwn(c, 0)
		claims.Unlock()
	}
}

// survey lists the rough parts of the latest claim, and reports whether it has anything to compare.
func (q *queue) survey(c *Claim) bool {
	for _, p := range q.rough {
		if p.exclusive || c.exclusive {
			p.users.Add(1)
			c.suspects = append(c.suspects, p)
		}
	}
	unsettled := len(c.suspects) > 0
	for i := range c.rough {
		p := &c.rough[i]
		p.ticket, p.rivals = c.ticket, slices.Grow(p.rivals[:0], maxProbes+1)
		if p.rivals = q.exclusive.root.appendWithin(p.rivals, p.hull); p.exclusive {
			p.rivals = q.shared.root.appendWithin(p.rivals, p.hull)
		}
		p.crowded = len(p.rivals) > maxProbes || len(q.rough) >= maxRough
		q.rough, unsettled = append(q.rough, p.roughPart), unsettled || p.crowded || len(p.rivals) > 0
	}
	return unsettled
}

// settle makes a claim that has just been surveyed wait for what it conflicts with by way of a rough part.
func (c *Claim) settle() {
	claims.Unlock()
	defer claims.Lock()
	for _, p := range c.suspects {
		if c.conflictsWith(p) {
			p.Region()
			claims.Lock()
			claims.indexRough(p)
			claims.rewatch(c)
			claims.Unlock()
		}
	}
	for i := len(c.rough) - 1; i >= 0; i-- {
		p := &c.rough[i]
		if p.crowded || slices.ContainsFunc(c.suspects, p.conflictsWith) ||
			slices.ContainsFunc(p.rivals, func(in interval) bool { return p.overlaps([]interval{in}) }) {
			p.Region()
			claims.Lock()
			claims.indexOwn(c, i)
			claims.rewatch(c)
			claims.Unlock()
		}
	}
	for _, p := range c.suspects {
		p.Release()
	}
	c.suspects = emptied(c.suspects)
}

func (c *Claim) conflictsWith(other roughPart) bool {
	for i := range c.parts {
		if p := &c.parts[i]; (p.exclusive || other.exclusive) && other.overlaps(p.intervals()) {
			return true
		}
	}
	return slices.ContainsFunc(c.rough, func(p ownRoughPart) bool { return p.conflictsWith(other) })
}

func (p *roughPart) conflictsWith(other roughPart) bool {
	return (p.exclusive || other.exclusive) && p.Overlaps(other.Rows)
}

// indexRough moves a part that has been sorted to the index, unless it is no longer listed.
func (q *queue) indexRough(p roughPart) {
	i := slices.Index(q.rough, p)
	if i < 0 {
		return
	}
	q.rough = slices.Delete(q.rough, i, i+1)
	if q.unindexed != nil {
		q.indexAll()
	}
	q.indexOf(p.exclusive).add(p.claim, p.region)
}

// indexOwn is indexRough for the claim's owner, who alone may change its parts.
func (q *queue) indexOwn(c *Claim, i int) {
	p := c.rough[i].roughPart
	q.indexRough(p)
	c.AddRegion(p.exclusive, p.region)
	c.rough = slices.Delete(c.rough, i, i+1)
}

// rewatch looks again for a claim's blocker, before anyone waits for it to be granted.
func (q *queue) rewatch(c *Claim) {
	c.unwatch()
	c.blocked.Store(q.watch(c))
}
