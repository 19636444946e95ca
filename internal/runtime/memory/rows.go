package memory

// The rows that a kernel picks among, such as those of a [][]T or a []string.
//
// The program may change their headers at any time, so each launch compares them
// with a packed copy. While they stay the same, so does all that has been found out
// about the rows. Sorting them costs as much as dozens of passes over the copy, so
// it waits until that many have been made, or a question needs it.

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Rows is the memory that some headers point to. It holds only numbers, so it keeps none of that
// alive, and is as true of whatever comes to lie there. It changes only while it has a single user.
type Rows struct {
	packed packed
	room   []uintptr // of that
	hull   interval  // may reach higher than the rows do
	id     uint64    // changes with the set of rows, but not with their order
	users  atomic.Int32
	cached // belongs to the cache's lock

	sorting sync.Mutex
	sorted  atomic.Bool
	region  Region
	sorter  sorter

	asking  sync.Mutex
	answers [2 * maxProbes]answer // the latest
	asked   int

	placement placement
}

// A question is whether the rows overlap an interval, or else other rows.
type question struct {
	interval
	rows uint64 // their id
}

type answer struct {
	question
	overlaps bool
}

const (
	// maxProbes is how many intervals are looked for, each in a pass of its own, before sorting is the quicker.
	maxProbes = 8
	// maxPasses is how many are made over the same rows before those are sorted.
	maxPasses = 32
	// minUnsorted is the fewest rows that are worth leaving unsorted.
	minUnsorted = 128
	// maxShuffled is how many changed rows are tried for having only changed places.
	maxShuffled = 16
)

var lastRowsID atomic.Uint64

// Packed returns the packed headers, and a word to spare.
func (r *Rows) Packed() []byte {
	return unsafe.Slice((*byte)(r.packed.Data), len(r.room)*wordSize)
}

// Hull returns what lies from the lowest row to the end of the highest, or beyond. The caller must keep the rows alive.
func (r *Rows) Hull() Span {
	return Span{*(*unsafe.Pointer)(unsafe.Pointer(&r.hull.start)), int64(r.hull.end - r.hull.start)}
}

// reserve makes room for a packed copy.
func (r *Rows) reserve(h Headers) {
	words := h.Count*h.words() + 1
	r.room = slices.Grow(r.room[:0], words)[:words]
	r.packed.Headers = Headers{unsafe.Pointer(&r.room[0]), h.Count, h.Format}
}

// read makes r stand for other headers.
func (r *Rows) read(h Headers) {
	r.reserve(h)
	r.hull, r.placement.known = r.packed.fill(h), false
	r.forgetOverlaps()
}

func (r *Rows) forgetOverlaps() {
	r.id, r.asked = lastRowsID.Add(1), 0
	r.sorted.Store(false)
}

// copyFrom makes r the same as other rows.
func (r *Rows) copyFrom(old *Rows) {
	r.reserve(old.packed.Headers)
	copy(r.room, old.room)
	r.packed.base, r.hull, r.id = old.packed.base, old.hull, old.id
	if r.sorted.Store(old.sorted.Load()); r.sorted.Load() {
		r.sorter.list = append(r.sorter.list[:0], old.region.intervals()...)
		r.region = r.sorter.joined()
	}
	old.asking.Lock()
	r.answers, r.asked = old.answers, old.asked
	old.asking.Unlock()
	r.placement.copyFrom(&old.placement)
}

// patch catches up with as many headers, given the first that has changed.
func (r *Rows) patch(h Headers, first int) {
	var gone, come [maxShuffled]interval
	changes, patience, p := 0, max(maxShuffled, r.placement.patience(h.Count)), &r.packed
	atBase := 0 // rows that have come to start there, less those that no longer do
	for i := first; i < h.Count; i = p.nextChange(h, i+1) {
		old, now := p.row(i), p.update(h, i)
		if changes == patience || r.hull.isEmpty() || !now.isEmpty() && now.start < p.base {
			r.read(h)
			return
		}
		if old.start == p.base {
			atBase--
		}
		if now.start == p.base {
			atBase++
		}
		gone[changes%maxShuffled], come[changes%maxShuffled] = old, now
		changes, r.hull.end = changes+1, max(r.hull.end, now.end)
		r.placement.doubt(i, h.Count)
	}
	switch {
	case atBase < 0: // a kernel's idle lanes read at offset 0, so a row has to be there
		r.read(h)
	case changes > maxShuffled || !isShuffled(gone[:changes], come[:changes]):
		r.forgetOverlaps()
	}
}

// isShuffled reports whether two lists differ only in their order, which it changes.
func isShuffled(a, b []interval) bool {
	for i, in := range a {
		k := slices.Index(b[i:], in)
		if k < 0 {
			return false
		}
		b[i+k] = b[i]
	}
	return true
}

// Region returns the bytes of the rows, for which it sorts them. It is valid until Release.
func (r *Rows) Region() Region {
	if !r.sorted.Load() {
		r.sorting.Lock()
		defer r.sorting.Unlock()
		if !r.sorted.Load() {
			r.sorter.list = r.packed.appendRows(slices.Grow(r.sorter.list[:0], r.packed.Count), 0, r.packed.Count)
			r.region = r.sorter.finish()
			r.sorted.Store(true)
		}
	}
	return r.region
}

// isRough reports whether the Region is to be done without.
func (r *Rows) isRough() bool { return r.packed.Count >= minUnsorted && !r.sorted.Load() }

// Touches reports whether a span has a byte in common with a row.
func (r *Rows) Touches(s Span) bool {
	return s.Size > 0 && r.overlaps([]interval{s.interval()})
}

// overlaps is Touches for a sorted list.
func (r *Rows) overlaps(list []interval) bool {
	switch list = within(list, r.hull); {
	case len(list) == 0:
		return false
	case r.isRough() && len(list) <= maxProbes:
		return slices.ContainsFunc(list, r.probe)
	}
	region := r.Region()
	return overlap(list, region.intervals())
}

// probe reports whether an interval overlaps a row, without waiting for a sort.
func (r *Rows) probe(in interval) bool {
	overlaps, known := r.recall(question{interval: in})
	if known {
		return overlaps
	}
	if overlaps = r.packed.touches(in); r.note(answer{question{interval: in}, overlaps}) == maxPasses {
		// Whoever happens to ask may be a brief launch that has nothing to do with these rows.
		r.users.Add(1)
		go func() {
			defer r.Release()
			r.Region()
		}()
	}
	return overlaps
}

// Overlaps reports whether any rows of two sets do.
func (r *Rows) Overlaps(other *Rows) bool {
	if r.hull.start >= other.hull.end || other.hull.start >= r.hull.end {
		return false
	}
	overlaps, known := r.recall(question{rows: other.id})
	if !known {
		if r.packed.Count < other.packed.Count {
			region := r.Region()
			overlaps = other.overlaps(region.intervals())
		} else {
			region := other.Region()
			overlaps = r.overlaps(region.intervals())
		}
		r.note(answer{question{rows: other.id}, overlaps})
	}
	return overlaps
}

func (r *Rows) recall(q question) (overlaps, known bool) {
	r.asking.Lock()
	defer r.asking.Unlock()
	for _, a := range r.answers[:min(r.asked, len(r.answers))] {
		if a.question == q {
			return a.overlaps, true
		}
	}
	return false, false
}

// note remembers an answer, and returns how many there have been.
func (r *Rows) note(a answer) int {
	r.asking.Lock()
	defer r.asking.Unlock()
	r.answers[r.asked%len(r.answers)] = a
	r.asked++
	return r.asked
}
