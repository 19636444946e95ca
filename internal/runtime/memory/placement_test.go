package memory

import (
	"slices"
	"testing"
)

// Rows are swapped, replaced and cut, and mappings come and go. What is remembered must never show.
func TestLookUpAgreesWithTable(t *testing.T) {
	for seed := range 60 {
		n := []int{4, 12, 24, 2 * minUnsorted, 2 * minUnsorted}[seed%5]
		s, random, all := hostSpace(t), seeded(seed), rowsOf(n+20, 8)
		if seed%2 == 0 {
			s, _ = deviceSpace(t)
		}
		batches := [][]Span{all[:n+10], all[n+10 : n+18], all[n+18:]}
		if seed%7 == 0 {
			batches[0] = []Span{all[0].Join(all[n+9])}
		}
		mappings := []*Mapping{mustMap(t, s, true, false, batches[0]...), mustMap(t, s, true, false, batches[1]...), nil}
		rows, old := slices.Clone(all[:n]), s.Table()
		var queued []func() // the checks of launches that have yet to end
		for step := range 300 {
			i, j, k := random.IntN(len(rows)), random.IntN(len(rows)), random.IntN(len(batches))
			switch random.IntN(10 + seed%3) {
			case 0, 1:
				rows[i], rows[j] = rows[j], rows[i]
			case 2, 3:
				rows[i] = all[len(all)-1-random.IntN(24)]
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
			case 7:
				slices.Reverse(rows)
			}
			table, r, now := []*Table{old, s.Table(), s.Table(), s.Table()}[random.IntN(4)], s.Rows(1, HeadersOf(rows)), slices.Clone(rows)
			got, offsets, err := s.LookUp(r, table)
			if want, fails := presenceOfEach(table, rows); (err != nil) != fails || !fails && got != want {
				t.Fatalf("seed %d, step %d: got %d and %v; want %d, or an error: %t", seed, step, got, err, want, fails)
			}
			queued = append(queued, func() {
				for i := 0; i < len(now) && got == Present && s.HasOwnMemory(); i++ {
					if want := table.offset(now[i].interval()); offsets[i] != want {
						t.Fatalf("seed %d, step %d: row %d is at %d, want %d", seed, step, i, offsets[i], want)
					}
				}
				r.Release()
			})
			for len(queued) > random.IntN(3) {
				queued[0]()
				queued = queued[1:]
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

// wantQuickly fails unless spans have a presence, which is found without sorting them.
func wantQuickly(t *testing.T, s *Space, table *Table, spans []Span, want Presence) {
	t.Helper()
	r := s.Rows(1, HeadersOf(spans))
	defer r.Release()
	if got, _, err := s.LookUp(r, table); got != want || err != nil || r.sorted.Load() {
		t.Errorf("got %d and %v, want %d; sorted: %t", got, err, want, r.sorted.Load())
	}
}

// A table that has only the rows that have changed stands in for the real one, so any other that is looked up is missed.
func TestOnlyChangedRowsAreLookedUp(t *testing.T) {
	s, all := hostSpace(t), rowsOf(minUnsorted+1, 8)
	mustMap(t, s, true, false, all...)
	rows := slices.Clone(all[:minUnsorted])
	wantQuickly(t, s, s.Table(), rows, Present)
	check(t, mustMap(t, s, true, false, rowsOf(1, 8)...).Close())
	var entries []*entry
	for _, i := range []int{0, 5, minUnsorted} {
		e, _ := s.Table().find(all[i])
		entries = append(entries, e)
	}
	bare := &Table{entries: epoch(0).with(nil, entries), version: s.Table().version}
	wantQuickly(t, s, bare, rows, Present)
	rows[0], rows[5] = rows[5], rows[0]
	wantQuickly(t, s, bare, rows, Present)
	rows[7] = all[minUnsorted]
	wantQuickly(t, s, bare, rows, Present)
}

func TestRowsAreLookedUpWithoutSorting(t *testing.T) {
	all := rowsOf(2*minUnsorted, 8)
	some := slices.Concat(all[:100], make([]Span, 5), all[110:], []Span{all[0].Part(1, 2), all[9].Part(0, 2)})
	slices.Reverse(some)
	for name, c := range map[string]struct {
		mapped []Span
		want   Presence
	}{
		"each":         {all, Present},
		"in one slice": {[]Span{all[0].Join(all[len(all)-1])}, Present},
		"in gaps":      {all[101:104], Absent},
	} {
		t.Run(name, func(t *testing.T) {
			s := hostSpace(t)
			mustMap(t, s, true, false, c.mapped...)
			wantQuickly(t, s, s.Table(), some, c.want)
		})
	}
}

func TestRowsAreAbsentOnceTheirPartOfAMappingEnds(t *testing.T) {
	s, all := hostSpace(t), rowsOf(minUnsorted, 8)
	outer := mustMap(t, s, true, false, all...)
	mustMap(t, s, true, false, all[0])
	check(t, outer.Close())
	r := s.Rows(1, HeadersOf(all))
	defer r.Release()
	if got, _, err := s.LookUp(r, s.Table()); got != Scattered || err != nil {
		t.Errorf("got %d and %v", got, err)
	}
}
