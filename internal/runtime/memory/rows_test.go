package memory

import (
	"slices"
	"testing"
)

// Rows are swapped, replaced and cut, and mappings come and go. What is remembered must never show.
func TestLookUpAgreesWithTable(t *testing.T) {
	for seed := range 40 {
		s, random, all := hostSpace(t), seeded(seed), rowsOf(60, 8)
		if seed%2 == 0 {
			s, _ = deviceSpace(t)
		}
		batches := [][]Span{all[:50], all[50:58], all[58:]}
		mappings := []*Mapping{mustMap(t, s, true, false, batches[0]...), mustMap(t, s, true, false, batches[1]...), nil}
		rows, old := slices.Clone(all[:12<<(seed/2%2)]), s.Table()
		var r Rows
		for step := range 300 {
			i, j, k := random.IntN(len(rows)), random.IntN(len(rows)), random.IntN(len(batches))
			switch random.IntN(10 + seed%3) {
			case 0, 1:
				rows[i], rows[j] = rows[j], rows[i]
			case 2, 3:
				rows[i] = all[random.IntN(len(all))]
			case 4:
				rows[i] = all[j].Part(int64(random.IntN(4)), int64(random.IntN(7)))
			case 5:
				copy(rows, all)
			case 6:
				if old = s.Table(); mappings[k] != nil {
					check(t, mappings[k].Close())
				}
				if mappings[k] = nil; random.IntN(4) > 0 {
					mappings[k] = mustMap(t, s, true, false, batches[k]...)
				}
			}
			table := []*Table{old, s.Table(), s.Table(), s.Table()}[random.IntN(4)]
			r.Reset()
			got, err := s.LookUp(&r, table, 1, rows)
			want, fails := presenceOfEach(table, rows)
			if region := regionOf(rows); (err != nil) != fails || !fails && got != want || !slices.Equal(r.intervals(), region.intervals()) {
				t.Fatalf("seed %d, step %d: got %d and %v; want %d, or an error: %t", seed, step, got, err, want, fails)
			}
			for i := 0; i < len(rows) && got == Present && s.HasOwnMemory(); i++ {
				if want := table.offset(rows[i]); r.Offsets[i] != want {
					t.Fatalf("seed %d, step %d: row %d is at %d, want %d", seed, step, i, r.Offsets[i], want)
				}
			}
		}
	}
}

func presenceOfEach(t *Table, spans []Span) (_ Presence, fails bool) {
	var mapped []*entry
	absent := false
	for _, s := range spans {
		e, err := t.find(s)
		if fails, absent = fails || err != nil, absent || e == nil && s.Size > 0; e != nil {
			mapped = append(mapped, e)
		}
	}
	switch {
	case len(mapped) == 0:
		return Absent, fails
	case absent || slices.ContainsFunc(mapped, func(e *entry) bool { return e.at.Block != mapped[0].at.Block }):
		return Scattered, fails
	}
	return Present, fails
}

// A table that has only the new row stands in for the real one, so any other row that is looked up is missed.
func TestOnlyNewRowsAreLookedUp(t *testing.T) {
	s, all := hostSpace(t), rowsOf(101, 8)
	mustMap(t, s, true, false, all...)
	rows := slices.Clone(all[:100])
	lookUp := func(what string, table *Table) {
		if got, err := s.LookUp(new(Rows), table, 1, rows); got != Present || err != nil {
			t.Errorf("%s: got %d and %v", what, got, err)
		}
	}
	lookUp("at first", s.Table())
	check(t, mustMap(t, s, true, false, rowsOf(1, 8)...).Close())
	added, _ := s.Table().find(all[100])
	bare := &Table{entries: epoch(0).with(nil, []*entry{added}), version: s.Table().version}
	lookUp("after another mapping", bare)
	slices.Reverse(rows)
	lookUp("reversed", bare)
	rows[7] = all[100]
	lookUp("with a new row", bare)
}

func TestMemosAreBounded(t *testing.T) {
	var c memoCache
	for i := range uintptr(1000) {
		c.put(memoKey{i, 1000}, new(memo))
	}
	if n := len(c.memos); n == 0 || n*1000 > minCachedRows {
		t.Errorf("%d memos are kept", n)
	}
}
