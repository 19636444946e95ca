package algo

// A radix sort, least significant byte first. Each pass counts the digits of
// each chunk, scans the counts, and moves the elements to the other of two
// buffers. Passes come in pairs, so a pair whose digits never differ can be left
// out by the kernels themselves, with no wait for the host.

import (
	"fmt"
	"math"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/runtime/query"
)

const (
	digitBits = 8
	digits    = 1 << digitBits
	// maxSortChunks bounds the table of counts, which each pass scans.
	maxSortChunks = 1024
)

// Sort sorts s in the order of [slices.Sort], which puts NaNs first.
func Sort[T throng.Number](q throng.Queue, s []T) error {
	on, err := targetOf("Sort", q, len(s), false)
	if err != nil {
		return err
	}
	return radixSort(on, pairs[T, struct{}]{keys: s})
}

// SortByKey sorts keys as [Sort] does, and moves each value with its key. It is
// stable: NaNs count as equal keys, and so do 0 and -0. The slices may not overlap.
func SortByKey[K throng.Number, V any](q throng.Queue, keys []K, values []V) error {
	on, err := targetOf("SortByKey", q, len(keys), false)
	switch {
	case err != nil:
		return err
	case len(keys) != len(values):
		return fmt.Errorf("algo.SortByKey: there are %d keys and %d values: each key needs one value", len(keys), len(values))
	}
	return radixSort(on, pairs[K, V]{keys, values})
}

// pairs are keys and their values, which are nil if V has no size.
type pairs[K throng.Number, V any] struct {
	keys   []K
	values []V
}

func radixSort[K throng.Number, V any](on target, data pairs[K, V]) (err error) {
	s := partitionInto(len(data.keys), serialChunks())
	if on.grouped {
		s = partitionInto(s.n, maxSortChunks)
	}
	if s.n < 2 {
		return on.For(0, func(int) {}) // for the queue's error
	}
	other := pairs[K, V]{make([]K, s.n), make([]V, len(data.values))}
	table, differing := make([]int, digits*s.chunks()), make([]uint64, 1)
	tablePartition := partitionInto(len(table), maxChunks)
	tableTotals := make([]int, 2*tablePartition.chunks())

	mapped := []throng.Data{throng.Scratch(other.keys), throng.Scratch(other.values), throng.Scratch(table), throng.Scratch(tableTotals), throng.Scratch(differing)}
	// Data that is mapped already is not mapped again: inside the caller's To or Scratch, it would be copied back in the end.
	if !query.Resident(on.device, data.keys) {
		mapped = append(mapped, throng.ToFrom(data.keys))
	}
	if !query.Resident(on.device, data.values) {
		mapped = append(mapped, throng.ToFrom(data.values))
	}
	mapping, err := on.mapAll(mapped...)
	if err != nil {
		return err
	}
	defer unmap(mapping, &err)

	if err := findDiffering(on, differing, data.keys); err != nil {
		return err
	}
	for shift := 0; shift < max(8*sizeOf[K](), 2*digitBits); shift += digitBits {
		p, groups := pass[K]{s, shift, differing, table}, throng.Groups(s.chunks())
		if on.grouped {
			err = on.Launch(groups.Of(groupSize), digitCountKernel[K]{p, data.keys})
		} else {
			err = on.Launch(groups.Of(1), serialDigitCountKernel[K]{p, data.keys})
		}
		if err != nil {
			return err
		}
		if err := scanInto(on, table, fold[int]{tablePartition, 0, elements(table), add[int], table, tableTotals}); err != nil {
			return err
		}
		if on.grouped {
			err = on.Launch(groups.Of(groupSize), scatterKernel[K, V]{p, data, other})
		} else {
			err = on.Launch(groups.Of(1), serialScatterKernel[K, V]{p, data, other})
		}
		if err != nil {
			return err
		}
		data, other = other, data
	}
	return nil
}

// findDiffering sets out[0] to the bits in which the keys' ranks are not all alike.
func findDiffering[K throng.Number](on target, out []uint64, keys []K) error {
	return reduceInto(on, out, len(keys), 0, func(i int) uint64 { return rank(keys[i]) ^ rank(keys[0]) }, or)
}

func or(a, b uint64) uint64 { return a | b }

// rank maps keys to unsigned integers of the same size and order. It does no
// arithmetic on floats, which a device may lack, or do without denormals.
func rank[K throng.Number](key K) uint64 {
	var zero K
	size, isFloat, isSigned := sizeOf[K](), (zero+1)/2 != 0, zero-1 < 0
	sign := uint64(1) << (8*size - 1)
	switch {
	case isFloat && size == 4:
		return floatRank(uint64(math.Float32bits(float32(key))), sign, 0xff<<23)
	case isFloat:
		return floatRank(math.Float64bits(float64(key)), sign, 0x7ff<<52)
	case isSigned:
		return uint64(key) + sign
	}
	return uint64(key)
}

func floatRank(bits, sign, infinity uint64) uint64 {
	magnitude := bits &^ sign
	if magnitude > infinity {
		return 0
	}
	negative := -uint64(oneIf(bits >= sign))
	return sign + (magnitude ^ negative - negative)
}

// A pass sorts by one digit.
type pass[K throng.Number] struct {
	partition
	shift     int
	differing []uint64
	table     []int // by digit and then by chunk: its count, or once scanned, where it ends
}

// skipped reports whether this pass and its partner would change nothing.
func (p pass[K]) skipped() bool { return uint16(p.differing[0]>>(p.shift&48)) == 0 }

func (p pass[K]) digit(key K) uint8 { return uint8(rank(key) >> (p.shift & 63)) }

// cell returns the place in the table of a digit in a group's chunk.
func (p pass[K]) cell(t throng.Thread, digit int) int { return digit*t.Groups().X + t.Group().X }

// start returns where the first element with a digit goes, of those in a group's chunk.
func (p pass[K]) start(t throng.Thread, digit int) int {
	if cell := p.cell(t, digit); cell > 0 {
		return p.table[cell-1]
	}
	return 0
}

type serialDigitCountKernel[K throng.Number] struct {
	pass[K]
	keys []K
}

func (k serialDigitCountKernel[K]) Run(t throng.Thread) {
	counts := throng.Shared[[digits]int](t)
	if k.skipped() {
		return
	}
	lo, hi := k.bounds(t.Group().X)
	for _, key := range k.keys[lo:hi] {
		counts[k.digit(key)]++
	}
	for digit := range digits {
		k.table[k.cell(t, digit)] = counts[digit]
	}
}

type serialScatterKernel[K throng.Number, V any] struct {
	pass[K]
	from, to pairs[K, V]
}

func (k serialScatterKernel[K, V]) Run(t throng.Thread) {
	next := throng.Shared[[digits]int](t)
	if k.skipped() {
		return
	}
	for digit := range digits {
		next[digit] = k.start(t, digit)
	}
	for i, hi := k.bounds(t.Group().X); i < hi; i++ {
		key := k.from.keys[i]
		digit := k.digit(key)
		at := next[digit]
		next[digit], k.to.keys[at] = at+1, key
		if sizeOf[V]() > 0 {
			k.to.values[at] = k.from.values[i]
		}
	}
}
