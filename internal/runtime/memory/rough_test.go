package memory

import (
	"runtime"
	"slices"
	"sync"
	"testing"
)

func TestRowsAreSortedOnlyForAConflict(t *testing.T) {
	s, all := hostSpace(t), rowsOf(minUnsorted+2, 8)
	rows := slices.Delete(slices.Clone(all), 5, 7)
	before := enqueue(t, s, 0, nil, all[5:6])
	long := enqueue(t, s, 0, nil, rows)
	after := enqueue(t, s, 0, nil, all[6:7])
	if !long.Granted() || !after.Granted() || long.rows[0].sorted.Load() {
		t.Error("claims between rows have made someone wait, or sort")
	}
	reader := enqueue(t, s, 0, all[7:8], nil)
	if reader.Granted() {
		t.Error("a row is read while it is written")
	}
	if long.Release(); !reader.Granted() {
		t.Error("the reader still waits")
	}
	for _, r := range []*request{before, after, reader} {
		r.Release()
	}
}

func TestFewRoughPartsAreListed(t *testing.T) {
	s := hostSpace(t)
	for range 3 * maxRough {
		defer enqueue(t, s, 0, rowsOf(minUnsorted, 8), nil).Release()
	}
	if len(claims.rough) != maxRough {
		t.Errorf("%d are listed", len(claims.rough))
	}
}

func TestRowsStandBy(t *testing.T) {
	s, all, flat := hostSpace(t), rowsOf(minUnsorted, 8), rowsOf(1, 8)
	holder := enqueue(t, s, 0, nil, flat)
	first, firstResult := acquire(t, s, flat)
	second, result := enqueue(t, s, 0, all, flat), make(chan bool, 1)
	go func() { result <- second.Acquire(s.Table()) }()
	for left := false; !left; runtime.Gosched() {
		claims.Lock()
		left = second.blocker == nil
		claims.Unlock()
	}
	passing := enqueue(t, s, 0, nil, slices.Clone(all))
	if !passing.Granted() {
		t.Error("a claim that stands by still holds its rows")
	}
	holder.Release()
	<-firstResult
	first.Release()
	for waits := false; !waits; runtime.Gosched() {
		claims.Lock()
		waits = second.blocker == &passing.Claim
		claims.Unlock()
		if len(result) > 0 {
			t.Fatal("it reads rows that are being written")
		}
	}
	passing.Release()
	<-result
	second.Release()
}

// The race detector is the other judge of this.
func TestRoughClaimsExclude(t *testing.T) {
	const goroutines, each = 8, 150
	s, all := hostSpace(t), rowsOf(4*minUnsorted, 8)
	var wg sync.WaitGroup
	var added [goroutines][4 * minUnsorted]byte
	for g := range goroutines {
		wg.Go(func() {
			random, r := seeded(g), new(request)
			for range each {
				// Rows of one residue, a single row, or both.
				var picked []int
				for i, many := random.IntN(4), random.IntN(2) == 0; many && i < len(all); i += 4 {
					picked = append(picked, i)
				}
				if len(picked) == 0 || random.IntN(4) == 0 {
					picked = append(picked, random.IntN(len(all)))
				}
				var own []Span
				for _, i := range picked {
					own = append(own, all[i])
					added[g][i]++
				}
				if r.enqueue(t, s, nil, own); g%2 == 0 {
					r.Wait()
				} else if !r.Acquire(s.Table()) {
					t.Error("no table was replaced")
				}
				for _, row := range own {
					row.Bytes()[0]++
				}
				runtime.Gosched()
				r.Release()
			}
		})
	}
	wg.Wait()
	for i, row := range all {
		var want byte
		for g := range added {
			want += added[g][i]
		}
		if got := row.Bytes()[0]; got != want {
			t.Fatalf("row %d has %d, want %d", i, got, want)
		}
	}
}
