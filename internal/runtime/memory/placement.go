package memory

// Where rows are mapped. Only those whose headers have changed are looked up again.

import (
	"slices"
	"sync"
)

// A placement is what a table has said about some Rows.
type placement struct {
	mu       sync.Mutex
	known    bool
	version  uint64 // of the table
	presence Presence
	coverage coverage
	offsets  []int64
	doubted  []int // the rows that have changed since
}

func (p *placement) copyFrom(old *placement) {
	old.mu.Lock()
	defer old.mu.Unlock()
	if p.known = old.known; p.known {
		p.version, p.presence = old.version, old.presence
		p.coverage.allocations = append(p.coverage.allocations[:0], old.coverage.allocations...)
		p.offsets, p.doubted = append(p.offsets[:0], old.offsets...), append(p.doubted[:0], old.doubted...)
	}
}

// searchCost is how many rows can be read and looked up together in the time that a search for one takes.
const searchCost = 32

// patience is how many of some rows are quicker to search for than to start again.
func (p *placement) patience(count int) int {
	switch {
	case !p.known:
		return 0
	case len(p.offsets) > 0: // each takes a search anyway
		return count / 2
	}
	return count / searchCost
}

// doubt says that one of so many rows has changed.
func (p *placement) doubt(row, count int) {
	if p.known = p.known && len(p.doubted) < count; p.known {
		p.doubted = append(p.doubted, row)
	}
}

// LookUp tells how much of the rows a table has. If they are Present on a device with
// memory of its own, it also gives the place of each in their block, until Release.
func (s *Space) LookUp(r *Rows, t *Table) (_ Presence, offsets []int64, err error) {
	p := &r.placement
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.known = p.known && p.holdsFor(t) && p.confirm(r, t); !p.known {
		if err := p.find(r, t); err != nil {
			return Absent, nil, err
		}
		if p.offsets = p.offsets[:0]; r.users.Load() > 1 {
			p.offsets = nil // a launch with another table may be reading them
		}
		for i := 0; i < r.packed.Count && p.presence == Present && s.pool != nil; i++ {
			p.offsets = append(p.offsets, t.offset(r.packed.row(i)))
		}
	}
	p.known, p.version, p.doubted = true, t.version, p.doubted[:0]
	return p.presence, p.offsets, nil
}

// holdsFor reports whether the rows that have not changed are in a table as they were.
func (p *placement) holdsFor(t *Table) bool {
	return t.version == p.version || t.version > p.version && p.presence == Present &&
		!slices.ContainsFunc(p.coverage.allocations, func(a *allocation) bool { return a.shrunk.Load() > p.version })
}

// confirm looks up the rows that have changed, and reports whether the presence is still the same.
func (p *placement) confirm(r *Rows, t *Table) bool {
	if len(p.doubted) > 0 && p.presence == Scattered {
		return false
	}
	c := &p.coverage
	for _, i := range p.doubted {
		row := r.packed.row(i)
		e, err := t.entryAround(row)
		if err != nil || !row.isEmpty() && (e != nil) != (p.presence == Present) {
			return false
		}
		if e != nil {
			c.include(e.allocation)
		}
		if len(p.offsets) > 0 {
			p.offsets[i] = t.offset(row)
		}
	}
	// The allocations of rows that have gone stay in the list, until it is made anew.
	return len(p.doubted) == 0 || !c.spansBlocks() && len(c.allocations) <= 2*r.packed.Count
}

// find looks all the rows up.
func (p *placement) find(r *Rows, t *Table) error {
	c := &p.coverage
	*c = coverage{allocations: emptied(c.allocations)}
	if r.hull.isEmpty() {
		p.presence = Absent
		return nil
	}
	if lowest := t.entries.find(interval{r.hull.start, r.hull.start + 1}); lowest == nil {
		var room [maxProbes + 1]interval
		if mapped := t.entries.appendWithin(room[:0], r.hull); len(mapped) <= maxProbes && !r.overlaps(mapped) {
			p.presence = Absent
			return nil
		}
	} else if a := lowest.entry.allocation; lowest.contains(r.hull) || a.hasAll(&r.packed, t) {
		c.include(a)
		p.presence = Present
		return nil
	}
	region := r.Region()
	err := t.count(c, region.intervals())
	p.presence = c.presence()
	return err
}
