package memory

// Looking up the rows that a kernel picks among, such as those of a [][]T or a
// []string. The program may change their headers at any time, so each launch
// compares them with a remembered copy, and looks up only the rows that are new.

import (
	"slices"
	"sync"
)

// Rows is the memory of many spans. It can be used again after Reset.
type Rows struct {
	Region // set by Space.LookUp

	known  bool // the region is set
	sorter sorter
	census census
}

// Reset lets r stand for other spans.
func (r *Rows) Reset() { r.known = false }

func (r *Rows) sort(spans []Span) {
	if !r.known {
		r.Region, r.known = r.sorter.region(spans), true
	}
}

// minRemembered is the fewest rows that are quicker to compare than to look up.
const minRemembered = 8

// LookUp tells how much of some spans a table has, and sets r to their region.
// headers is the address of what points to them, and only serves to find what is remembered.
func (s *Space) LookUp(r *Rows, t *Table, headers uintptr, spans []Span) (Presence, error) {
	key, worthwhile := memoKey{headers, len(spans)}, len(spans) >= minRemembered && !t.IsEmpty()
	if worthwhile {
		if m := s.memos.get(key); m != nil && m.update(r, t, spans) {
			return Present, nil
		}
	}
	r.sort(spans)
	r.census = census{allocations: r.census.allocations[:0]}
	if err := t.count(&r.census, r.intervals()); err != nil {
		return Absent, err
	}
	presence := r.census.presence()
	if worthwhile && presence == Present {
		m := &memo{headers: make([]interval, len(spans))}
		m.setHeaders(spans)
		m.setRegion(r, t)
		s.memos.put(key, m)
	}
	return presence, nil
}

// A memo is rows that were Present.
type memo struct {
	mu          sync.Mutex
	headers     []interval
	region      Region // claims share it, so it is replaced and never changed
	allocations []*allocation
	version     uint64 // of the table
}

// update reports whether the memo shows some spans to be Present, and if so sets r, and remembers them.
func (m *memo) update(r *Rows, t *Table, spans []Span) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if t.version < m.version || slices.ContainsFunc(m.allocations, func(a *allocation) bool { return a.shrunk.Load() > m.version }) {
		return false
	}
	if m.hasHeaders(spans) {
		r.Region, r.known = m.region, true
		return true
	}
	r.sort(spans)
	if old, now := m.region.intervals(), r.intervals(); !slices.Equal(old, now) {
		added := difference(now, old)
		kept := len(now) - len(added)
		r.census = census{kept, kept, append(r.census.allocations[:0], m.allocations...)}
		// The allocations of rows that have gone stay in the list, until it is made anew.
		if t.count(&r.census, added) != nil || r.census.presence() != Present || len(r.census.allocations) > 2*len(spans) {
			return false
		}
		m.setRegion(r, t)
	}
	m.setHeaders(spans)
	return true
}

func (m *memo) hasHeaders(spans []Span) bool {
	for i, s := range spans {
		if m.headers[i] != s.interval() {
			return false
		}
	}
	return true
}

func (m *memo) setHeaders(spans []Span) {
	for i, s := range spans {
		m.headers[i] = s.interval()
	}
}

func (m *memo) setRegion(r *Rows, t *Table) {
	m.region, m.allocations, m.version = Region{r.bounds, slices.Clone(r.list)}, slices.Clone(r.census.allocations), t.version
}

// difference returns the intervals of one sorted list that are not in another.
func difference(list, old []interval) (added []interval) {
	for _, in := range list {
		for len(old) > 0 && old[0].start < in.start {
			old = old[1:]
		}
		if len(old) == 0 || old[0] != in {
			added = append(added, in)
		}
	}
	return added
}

type memoKey struct {
	headers uintptr
	rows    int
}

// A memoCache forgets everything when it has too many rows.
type memoCache struct {
	mu            sync.Mutex
	memos         map[memoKey]*memo
	rows, largest int
}

// A cache may hold minCachedRows, or maxLargeMemos of the largest that it has seen.
const (
	minCachedRows = 1 << 18
	maxLargeMemos = 8
)

func (c *memoCache) get(key memoKey) *memo {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.memos[key]
}

func (c *memoCache) put(key memoKey, m *memo) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.memos[key] == nil {
		c.rows, c.largest = c.rows+key.rows, max(c.largest, key.rows)
	}
	if c.memos == nil || c.rows > max(minCachedRows, maxLargeMemos*c.largest) {
		c.memos, c.rows = map[memoKey]*memo{}, key.rows
	}
	c.memos[key] = m
}

func (c *memoCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.memos, c.rows, c.largest = nil, 0, 0
}
