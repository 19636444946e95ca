package memory

// Sets of addresses. They are plain numbers, since whoever holds one keeps its
// memory alive, and pointers would have to be cleared.

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
)

// An interval is the addresses in [start, end).
type interval struct{ start, end uintptr }

func (s Span) interval() interval { return interval{s.start(), s.end()} }

func (a interval) isEmpty() bool { return a.start == a.end }

func (a interval) contains(b interval) bool { return a.start <= b.start && b.end <= a.end }

func byStart(a, b interval) int { return cmp.Compare(a.start, b.start) }

// A Region is a set of bytes. The zero Region is empty.
type Region struct {
	bounds [1]interval
	list   []interval // sorted and disjoint; nil unless there are several
}

// Region returns the span's bytes.
func (s Span) Region() Region { return Region{bounds: [1]interval{s.interval()}} }

// regionOf returns the bytes of any spans.
func regionOf(spans []Span) Region { return new(sorter).region(spans) }

func (r *Region) intervals() []interval {
	if r.list == nil && !r.bounds[0].isEmpty() {
		return r.bounds[:]
	}
	return r.list
}

// Overlaps reports whether two regions have a byte in common.
func (r Region) Overlaps(other Region) bool { return overlap(r.intervals(), other.intervals()) }

// overlap leapfrogs through two sorted lists, so the shorter sets the cost.
func overlap(a, b []interval) bool {
	for len(a) > 0 && len(b) > 0 {
		if a = from(a, b[0].start); len(a) > 0 && a[0].start < b[0].end {
			return true
		}
		a, b = b, a
	}
	return false
}

// covers reports whether all of a list lies in one interval of another.
func covers(outer, inner []interval) bool {
	outer = from(outer, inner[0].start)
	return len(outer) > 0 && outer[0].contains(interval{inner[0].start, inner[len(inner)-1].end})
}

// from drops the intervals of a sorted list that lie below an address. It gallops, since they are often few.
func from(list []interval, address uintptr) []interval {
	n := 1
	for ; n <= len(list) && list[n-1].end <= address; n *= 2 {
		list = list[n:]
	}
	return list[sort.Search(min(n-1, len(list)), func(i int) bool { return list[i].end > address }):]
}

// within returns the intervals of a sorted list that overlap bounds.
func within(list []interval, bounds interval) []interval {
	list = from(list, bounds.start)
	return list[:sort.Search(len(list), func(i int) bool { return list[i].start >= bounds.end })]
}

// A sorter makes regions. Each uses the memory of the one before.
type sorter struct{ list, spare []interval }

func (s *sorter) region(spans []Span) Region {
	s.list = slices.Grow(s.list[:0], len(spans))
	for _, span := range spans {
		if span.Size > 0 {
			s.list = append(s.list, span.interval())
		}
	}
	return s.finish()
}

// finish makes a region of the list. Neighbours stay apart, since they may be in different mappings.
func (s *sorter) finish() Region {
	for i := 1; i < len(s.list); i++ {
		if s.list[i].start < s.list[i-1].start {
			s.sort()
			break
		}
	}
	return s.joined()
}

// joined makes a region of the list, which is sorted.
func (s *sorter) joined() Region {
	if len(s.list) == 0 {
		return Region{}
	}
	list := s.list[:1]
	for _, next := range s.list[1:] {
		if last := &list[len(list)-1]; next.start < last.end {
			last.end = max(last.end, next.end)
		} else {
			list = append(list, next)
		}
	}
	r := Region{bounds: [1]interval{{list[0].start, list[len(list)-1].end}}}
	if len(list) > 1 {
		r.list = list
	}
	return r
}

// minRadixSort is the length from which counting digits beats comparing.
const minRadixSort = 48

// sort is a radix sort on the bits in which the starts differ. A launch may do it
// for all its rows, where a comparison sort would cost more than all the rest.
func (s *sorter) sort() {
	if len(s.list) < minRadixSort {
		slices.SortFunc(s.list, byStart)
		return
	}
	var differing uintptr
	for _, in := range s.list {
		differing |= in.start ^ s.list[0].start
	}
	s.spare = slices.Grow(s.spare[:0], len(s.list))[:len(s.list)]
	for differing != 0 {
		shift := bits.TrailingZeros64(uint64(differing)) & 63
		var next [256]int
		for _, in := range s.list {
			next[uint8(in.start>>shift)]++
		}
		sum := 0
		for digit, count := range &next {
			next[digit], sum = sum, sum+count
		}
		for _, in := range s.list {
			digit := uint8(in.start >> shift)
			s.spare[next[digit]] = in
			next[digit]++
		}
		s.list, s.spare, differing = s.spare, s.list, differing&^(0xff<<shift)
	}
}
