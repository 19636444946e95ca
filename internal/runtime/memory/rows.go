package memory

// Looking up the rows that a kernel picks among, such as those of a [][]T or a
// []string. The program may change their headers at any time, so each launch
// compares them with a remembered copy, and looks up only the rows that are new.

import (
	"slices"
	"sync"
)

// Rows is the memory of many spans, as Space.LookUp finds it. It can be used again after Reset.
type Rows struct {
	Region
	// Offsets has the place of each span in their block, if they are Present on a device with memory of its own.
	Offsets []int64

	known    bool // the region is set
	sorter   sorter
	coverage coverage
}

// Reset lets r stand for other spans.
func (r *Rows) Reset() { r.known = false }

func (r *Rows) sort(spans []Span) {
	if !r.known {
		r.Region, r.known = r.sorter.region(spans), true
	}
}

const (
	// minRemembered is the fewest rows that are quicker to compare than to look up.
	minRemembered = 8
	// A region is patched while at most one in so many rows has changed.
	rowsPerPatch = 8
)

// LookUp tells how much of some spans a table has, and fills r in.
// headers is the address of what points to them, and only serves to find what is remembered.
func (s *Space) LookUp(r *Rows, t *Table, headers uintptr, spans []Span) (Presence, error) {
	key, worthwhile := memoKey{headers, len(spans)}, len(spans) >= minRemembered && !t.IsEmpty()
	r.Offsets = r.Offsets[:0]
	if worthwhile {
		if m := s.memos.get(key); m != nil && m.update(r, t, spans) {
			return Present, nil
		}
	}
	r.sort(spans)
	r.coverage = coverage{allocations: r.coverage.allocations[:0]}
	if err := t.count(&r.coverage, r.intervals()); err != nil {
		return Absent, err
	}
	if presence := r.coverage.presence(); presence != Present {
		return presence, nil
	}
	for i := 0; i < len(spans) && s.pool != nil; i++ {
		r.Offsets = append(r.Offsets, t.offset(spans[i]))
	}
	if worthwhile {
		s.memos.put(key, newMemo(r, t, spans))
	}
	return Present, nil
}

// A memo is rows that were Present.
type memo struct {
	mu          sync.Mutex
	headers     []interval
	offsets     []int64 // as in Rows
	filled      int     // rows that are not empty; the region has as many intervals unless some overlap
	region      Region  // claims share it, so it is replaced and never changed
	allocations []*allocation
	version     uint64 // of the table
}

func newMemo(r *Rows, t *Table, spans []Span) *memo {
	m := &memo{headers: make([]interval, len(spans)), offsets: slices.Clone(r.Offsets)}
	for i, s := range spans {
		m.setHeader(i, s)
	}
	m.setRegion(r, t)
	return m
}

// update reports whether the memo shows some spans to be Present, and if so fills r in, and remembers them.
func (m *memo) update(r *Rows, t *Table, spans []Span) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if t.version < m.version || slices.ContainsFunc(m.allocations, func(a *allocation) bool { return a.shrunk.Load() > m.version }) {
		return false
	}
	var changed []int
	for i, s := range spans {
		if m.headers[i] != s.interval() {
			changed = append(changed, i)
		}
	}
	if len(changed) > 0 && !m.updateRegion(r, t, spans, changed) {
		return false
	}
	for _, i := range changed {
		if m.setHeader(i, spans[i]); len(m.offsets) > 0 {
			m.offsets[i] = t.offset(spans[i])
		}
	}
	r.Region, r.known, r.Offsets = m.region, true, append(r.Offsets, m.offsets...)
	return true
}

// updateRegion looks up the memory that some changed rows add, and reports whether all is still Present.
func (m *memo) updateRegion(r *Rows, t *Table, spans []Span, changed []int) bool {
	old := m.region.intervals()
	if len(changed) <= len(spans)/rowsPerPatch && len(old) == m.filled && !r.known {
		var gone []interval
		var come []Span
		for _, i := range changed {
			if come = append(come, spans[i]); !m.headers[i].isEmpty() {
				gone = append(gone, m.headers[i])
			}
		}
		r.Region, r.known = r.sorter.patched(m.region, gone, come), true
	}
	r.sort(spans)
	now := r.intervals()
	if slices.Equal(old, now) {
		return true
	}
	added := appendDifference(nil, now, old)
	kept := len(now) - len(added)
	r.coverage = coverage{kept, kept, append(r.coverage.allocations[:0], m.allocations...)}
	// The allocations of rows that have gone stay in the list, until it is made anew.
	if t.count(&r.coverage, added) != nil || r.coverage.presence() != Present || len(r.coverage.allocations) > 2*len(spans) {
		return false
	}
	m.setRegion(r, t)
	return true
}

func (m *memo) setHeader(i int, s Span) {
	if !m.headers[i].isEmpty() {
		m.filled--
	}
	if m.headers[i] = s.interval(); s.Size > 0 {
		m.filled++
	}
}

func (m *memo) setRegion(r *Rows, t *Table) {
	m.region, m.allocations, m.version = Region{r.bounds, slices.Clone(r.list)}, slices.Clone(r.coverage.allocations), t.version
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
