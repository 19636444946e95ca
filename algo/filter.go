package algo

// Filter packs what each chunk keeps into scratch, scans the chunks' counts,
// and then moves each chunk's values to their place.

import "github.com/throng/throng"

// Filter stores in dst, in order, the values for which f(i) gives true, for i in
// [0, n). It returns how many there are, and stores as many as fit; the rest of
// dst stays as it is. Of dst, f(i) may read only dst[i].
func Filter[T any](q throng.Queue, dst []T, n int, f func(i int) (T, bool)) (int, error) {
	m, err := start("Filter", q, n, f == nil)
	if err != nil {
		return 0, err
	}
	count := make([]int, 1)
	return result(m, count, filterInto(m, dst[:min(len(dst), n)], count, n, f))
}

func filterInto[T any](m machine, dst []T, count []int, n int, f func(int) (T, bool)) (err error) {
	s := splitInto(n, maxChunks)
	most, counts, ends := panel[T](m, s), make([]int, s.chunks()), make([]int, s.chunks())
	var kept []T
	if len(dst) > 0 {
		kept = make([]T, min(n, min(most, len(counts))*s.size))
	}
	held, err := m.hold(throng.Scratch(kept), throng.Scratch(counts), throng.Scratch(ends))
	if err != nil {
		return err
	}
	defer release(held, &err)
	for first := 0; first < len(counts); first += most {
		end := min(first+most, len(counts))
		groups, k := throng.Groups(end-first), packing[T]{s, first, f, kept, counts}
		if m.grouped {
			err = m.Launch(groups.Of(groupSize), k)
		} else {
			err = m.Launch(groups.Of(1), serialPacking[T](k))
		}
		if err != nil {
			return err
		}
		if err := (fold[int]{whole(end), 0, elements(counts), add[int], ends, nil}).launch(m, 0, 1); err != nil {
			return err
		}
		if err := m.Launch(groups.Of(m.movers()), moving[T]{s.size, first, kept, dst, counts, ends, count}); err != nil {
			return err
		}
	}
	return nil
}

// A packing puts the values of each chunk at the start of that chunk's part of
// kept, unless that is nil.
type packing[T any] struct {
	split
	first  int
	f      func(int) (T, bool)
	kept   []T
	counts []int
}

// A group packs so many rows at once. One scan counts for them all, in 16 bits each.
const packedRows = 4

func (k packing[T]) Run(t throng.Thread) {
	totals := throng.Shared[uint64](t)
	me, start := t.Local().X, t.Group().X*k.size
	c, next := k.first+t.Group().X, start
	for base, hi := k.bounds(c); base < hi; base += packedRows * groupSize {
		var values [packedRows]T
		var keeps uint64
		for row := range packedRows {
			if i := base + row*groupSize + me; i < hi {
				v, keep := k.f(i)
				values[row], keeps = v, keeps|uint64(oneIf(keep))<<(16*row)
			}
		}
		upTo := throng.GroupScan(t, keeps, add[uint64])
		if me == groupSize-1 {
			*totals = upTo
		}
		t.Barrier()
		for row := range packedRows {
			if uint16(keeps>>(16*row)) != 0 && len(k.kept) > 0 {
				k.kept[next+int(uint16(upTo>>(16*row)))-1] = values[row]
			}
			next += int(uint16(*totals >> (16 * row)))
		}
	}
	if me == 0 {
		k.counts[c] = next - start
	}
}

type serialPacking[T any] packing[T]

func (k serialPacking[T]) Run(t throng.Thread) {
	start := t.Group().X * k.size
	c, next := k.first+t.Group().X, start
	for i, hi := k.bounds(c); i < hi; i++ {
		// Storing every value costs less than a branch that cannot be predicted.
		v, keep := k.f(i)
		if uint(next) < uint(len(k.kept)) {
			k.kept[next] = v
		}
		next += oneIf(keep)
	}
	k.counts[c] = next - start
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// A moving copies each chunk's values to dst, with groups of any size.
type moving[T any] struct {
	size, first         int
	kept, dst           []T
	counts, ends, count []int
}

// movers is the size of group that copies fastest.
func (m machine) movers() int {
	switch {
	case m.grouped:
		return groupSize
	case m.info.Backend == "host":
		return 1
	}
	return lanes
}

func (k moving[T]) Run(t throng.Thread) {
	c, me, threads := k.first+t.Group().X, t.Local().X, t.GroupSize().X
	from, to, end := t.Group().X*k.size, k.ends[c]-k.counts[c], min(k.ends[c], len(k.dst))
	for ; to+threads <= end; from, to = from+threads, to+threads {
		k.dst[to+me] = k.kept[from+me]
	}
	if to+me < end {
		k.dst[to+me] = k.kept[from+me]
	}
	if c == len(k.ends)-1 && me == 0 {
		k.count[0] = k.ends[c]
	}
}
