// Package memory keeps track of where a program's data is: which slices are
// mapped, who may use them now, and, on a device with memory of its own,
// how they get there and back.
package memory

import (
	"cmp"
	"slices"
	"unsafe"
)

// A Span is bytes of one of the host's allocations.
type Span struct {
	Data unsafe.Pointer
	Size int64
}

func (s Span) start() uintptr { return uintptr(s.Data) }

func (s Span) end() uintptr { return uintptr(s.Data) + uintptr(s.Size) }

// Bytes returns the span as a slice.
func (s Span) Bytes() []byte { return unsafe.Slice((*byte)(s.Data), s.Size) }

// Part returns size bytes from an offset.
func (s Span) Part(offset, size int64) Span { return Span{unsafe.Add(s.Data, offset), size} }

// Overlaps reports whether two spans have a byte in common.
func (s Span) Overlaps(other Span) bool {
	return s.start() < other.end() && other.start() < s.end() && s.Size > 0 && other.Size > 0
}

// offsetOf returns how far into s another span starts.
func (s Span) offsetOf(other Span) int64 { return int64(other.start() - s.start()) }

// Join returns what lies from the start of the lower span to the end of the higher.
// Unless they overlap, that is only good for comparing.
func (s Span) Join(other Span) Span {
	switch {
	case s.Data == nil:
		return other
	case other.start() < s.start():
		s, other = other, s
	}
	return Span{s.Data, max(s.Size, s.offsetOf(other)+other.Size)}
}

// byAddress puts a span before those that it contains.
func byAddress(a, b Span) int {
	return cmp.Or(cmp.Compare(a.start(), b.start()), cmp.Compare(b.Size, a.Size))
}

// merge sorts spans in place, drops the empty ones, and joins those that overlap.
// Neighbours stay apart, since they may be different allocations.
func merge(spans []Span) []Span {
	slices.SortFunc(spans, byAddress)
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && merged[last].Overlaps(s) {
			merged[last] = merged[last].Join(s)
		} else if s.Size > 0 {
			merged = append(merged, s)
		}
	}
	return merged
}
