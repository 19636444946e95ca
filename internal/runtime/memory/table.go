package memory

// The present table: which of the host's memory is mapped, and where.

import (
	"fmt"
	"sort"

	"github.com/throng/throng/internal/device/driver"
)

// A Table is what was mapped at one moment. It never changes.
type Table struct {
	entries []*entry // by address; none overlap
}

// An entry is the outermost mapping of a span.
type entry struct {
	Span
	at   driver.Address
	home *home
	err  error // why it never reached the device; read it only in a claim's turn
	// travelled is what the host's copy held when it was mapped, or last pushed or
	// pulled. Only a strict device keeps it. Claims guard it as they do the span.
	travelled []byte

	// These belong to Space.mapping.
	users int
	back  []Span // to copy when the last user leaves
}

// A home is a block that holds the entries of one call of Map.
type home struct {
	block
	entries int // belongs to Space.mapping
}

func (e *entry) addressOf(s Span) driver.Address { return e.at.Add(e.offsetOf(s)) }

// find returns the entry that holds a span, or nil if it is not mapped.
func (t *Table) find(s Span) (*entry, error) {
	i := sort.Search(len(t.entries), func(i int) bool { return t.entries[i].end() > s.start() })
	if i == len(t.entries) || !t.entries[i].Overlaps(s) {
		return nil, nil
	}
	if e := t.entries[i]; !e.contains(s) {
		return nil, overlapError(s, e.Span)
	}
	return t.entries[i], nil
}

// overlapError completes a sentence about data that is neither inside a mapping nor outside.
func overlapError(s, mapped Span) error {
	shared := int64(min(s.end(), mapped.end()) - max(s.start(), mapped.start()))
	return fmt.Errorf("partly overlaps a mapping: %d of its %d bytes are in one of %d; map the whole slice, and use parts of that", shared, s.Size, mapped.Size)
}

// Address returns where a span that is Present lies on the device, in the turn of a claim on it.
func (t *Table) Address(s Span) (driver.Address, error) {
	e, _ := t.find(s)
	return e.addressOf(s), e.err
}

// IsEmpty reports whether nothing is mapped.
func (t *Table) IsEmpty() bool { return len(t.entries) == 0 }

// A Presence tells how much of some data is mapped.
type Presence uint8

// The presences.
const (
	Absent    Presence = iota
	Present            // all, in one block
	Scattered          // only some, or in several blocks
)

// Presence looks spans up. Empty ones do not count.
func (t *Table) Presence(spans ...Span) (Presence, error) {
	if t.IsEmpty() {
		return Absent, nil
	}
	var first *entry
	absent, apart := false, false
	for _, s := range spans {
		switch e, err := t.find(s); {
		case err != nil:
			return Absent, err
		case e == nil:
			absent = absent || s.Size > 0
		case first == nil:
			first = e
		default:
			apart = apart || e.home != first.home
		}
	}
	switch {
	case first == nil:
		return Absent, nil
	case absent || apart:
		return Scattered, nil
	}
	return Present, nil
}
