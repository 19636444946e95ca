package memory

// Recognising rows that have been mapped together, in whatever order a launch has
// them. A hash table does that several times as quickly as sorting them for the tree.

import "math/bits"

// An entrySet has the entries of an allocation, by open addressing. It never changes.
type entrySet []interval

func newEntrySet(entries []*entry) entrySet {
	set := make(entrySet, 1<<bits.Len(uint(2*len(entries))))
	for _, e := range entries {
		*set.slot(e.start()) = e.interval()
	}
	return set
}

// home is where the search for a start begins. Fibonacci hashing spreads addresses that are evenly spaced.
func (set entrySet) home(start uintptr) uint64 {
	i, _ := bits.Mul64(uint64(start)*0x9e3779b97f4a7c15, uint64(len(set)))
	return i
}

// slot returns the entry that has a start, or else an empty one.
func (set entrySet) slot(start uintptr) *interval {
	i := set.home(start)
	for set[i].start != start && set[i].start != 0 {
		i = (i + 1) & uint64(len(set)-1)
	}
	return &set[i]
}

// hasAll reports whether all rows lie in an allocation of a table. It may miss that.
func (a *allocation) hasAll(p *packed, t *Table) bool {
	if a.set == nil || a.shrunk.Load() > 0 {
		return false
	}
	const batch = 128
	var room, atHome [batch]interval
	patience := p.Count / searchCost // for rows that have lost their first elements
	for first := 0; first < p.Count; first += batch {
		rows := p.appendRows(room[:0], first, min(first+batch, p.Count))
		// In a loop with no branches, cache misses overlap.
		for i, row := range rows {
			atHome[i] = a.set[a.set.home(row.start)]
		}
		for i, row := range rows {
			if row == atHome[i] || row.end <= a.set.slot(row.start).end {
				continue
			}
			if e, _ := t.entryAround(row); e == nil || e.allocation != a || patience == 0 {
				return false
			}
			patience--
		}
	}
	return true
}
