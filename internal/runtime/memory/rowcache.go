package memory

// Keeping Rows from one launch to the next, by where their headers are.

import (
	"runtime"
	"slices"
	"sync"
	"time"
	"weak"
)

// A rowCache forgets everything when it has too many rows.
type rowCache struct {
	mu sync.Mutex
	// known has nil for headers that were seen once, and whose Rows have served for others since.
	known map[rowsKey]*Rows
	// spare may serve for other headers once they have no users. Most headers are
	// seen only once, and room that is new costs more than filling it does.
	spare         []*Rows
	rows, largest int
	sweeping      bool
}

type rowsKey struct {
	headers uintptr
	count   int
	Format
}

// cached is the cache's part of Rows.
type cached struct {
	key  rowsKey   // zero if they are too few to keep
	idle time.Time // since when; zero if they have been used since the last sweep
}

const (
	// minRemembered is the fewest rows that are quicker to compare than to look up.
	minRemembered = 8
	// A cache may hold minCachedRows, or maxLargeRows times the most that one launch has had.
	minCachedRows = 1 << 18
	maxLargeRows  = 8
	// rowsPerKey is what remembering only a key counts as.
	rowsPerKey = 64
	maxSpare   = 8
	// maxRowsIdle is how long unused Rows are safe from the collector.
	maxRowsIdle = 10 * time.Second
)

var fewRows = sync.Pool{New: func() any { return new(Rows) }}

// Rows returns what some headers point to now. The caller must Release it. origin
// is where the program keeps the headers, and only serves to find what is remembered.
func (s *Space) Rows(origin uintptr, h Headers) *Rows {
	if h.Count < minRemembered {
		r := fewRows.Get().(*Rows)
		r.users.Store(1)
		r.read(h)
		return r
	}
	c, key := &s.rows, rowsKey{origin, h.Count, h.Format}
	r, seen := c.get(key)
	if r == nil {
		r = c.vacant(h)
		r.read(h)
	} else if first := r.packed.nextChange(h, 0); first < h.Count {
		if old := r; !c.withdraw(old) {
			r = c.vacant(h)
			r.copyFrom(old)
			old.Release()
		}
		r.patch(h, first)
	} else {
		return r
	}
	c.put(key, r, seen)
	return r
}

// Release ends a use of the rows, after any claim on them.
func (r *Rows) Release() {
	if few := r.packed.Count < minRemembered; r.users.Add(-1) == 0 && few {
		fewRows.Put(r)
	}
}

// get begins a use of a key's Rows, if there are any.
func (c *rowCache) get(key rowsKey) (r *Rows, seen bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r, seen = c.known[key]; r != nil {
		r.users.Add(1)
		r.idle = time.Time{}
		if i := slices.Index(c.spare, r); i >= 0 {
			c.spare = slices.Delete(c.spare, i, i+1)
		}
	}
	return r, seen
}

// withdraw reports whether the caller is the only user of some Rows, and if so lets no other find them.
func (c *rowCache) withdraw(r *Rows) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.users.Load() > 1 {
		return false
	}
	c.unlist(r)
	return true
}

func (c *rowCache) unlist(r *Rows) {
	if c.known[r.key] == r {
		c.known[r.key], c.rows = nil, c.rows-r.key.count
	}
	if i := slices.Index(c.spare, r); i >= 0 {
		c.spare = slices.Delete(c.spare, i, i+1)
	}
}

// vacant returns Rows that only the caller uses, and that have room for some headers if any spare ones do.
func (c *rowCache) vacant(h Headers) *Rows {
	c.mu.Lock()
	defer c.mu.Unlock()
	words := h.Count * h.words()
	i := slices.IndexFunc(c.spare, func(r *Rows) bool { return r.users.Load() == 0 && words < cap(r.room) && cap(r.room) <= 4*words })
	var r *Rows
	if i < 0 {
		r = new(Rows)
	} else {
		r = c.spare[i]
		c.unlist(r)
	}
	r.users.Store(1)
	return r
}

// put lets others find some Rows. Unless their key has been seen before, they are also spare.
func (c *rowCache) put(key rowsKey, r *Rows, seen bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old, has := c.known[key]; old != nil {
		c.unlist(old)
		c.addSpare(old)
	} else if !has {
		c.rows += rowsPerKey
	}
	if c.known == nil {
		c.known = map[rowsKey]*Rows{}
	}
	if c.rows, c.largest = c.rows+key.count, max(c.largest, key.count); c.rows > max(minCachedRows, maxLargeRows*c.largest) {
		clear(c.known)
		c.rows = key.count + rowsPerKey
	}
	if r.cached, c.known[key] = (cached{key: key}), r; !seen {
		c.addSpare(r)
	}
	if !c.sweeping {
		c.sweeping = true
		sweepAfterCollection(weak.Make(c))
	}
}

func (c *rowCache) addSpare(r *Rows) {
	if len(c.spare) == maxSpare {
		c.spare = slices.Delete(c.spare, 0, 1)
	}
	c.spare = append(c.spare, r)
}

func sweepAfterCollection(cache weak.Pointer[rowCache]) {
	runtime.AddCleanup(new(*byte), func(cache weak.Pointer[rowCache]) {
		if c := cache.Value(); c != nil && c.sweep(time.Now()) {
			sweepAfterCollection(cache)
		}
	}, cache)
}

// sweep drops the Rows that have long been idle, and reports whether any are left.
func (c *rowCache) sweep(now time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	expired := func(r *Rows) bool {
		if r.idle.IsZero() {
			r.idle = now
		}
		return now.Sub(r.idle) > maxRowsIdle
	}
	c.spare, c.largest = slices.DeleteFunc(c.spare, expired), 0
	for key, r := range c.known {
		switch {
		case r == nil:
		case expired(r):
			c.unlist(r)
		default:
			c.largest = max(c.largest, key.count)
		}
	}
	if c.sweeping = c.largest+len(c.spare) > 0; !c.sweeping {
		c.known, c.rows = nil, 0
	}
	return c.sweeping
}

func (c *rowCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.known, c.spare, c.rows, c.largest = nil, nil, 0, 0
}
