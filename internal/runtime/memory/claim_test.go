package memory

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/throng/throng/internal/device/driver"
)

// A request is a claim, with what it asks for in the plainest form.
type request struct {
	Claim
	reads, writes []Span
	rows          []*Rows
}

// add claims many spans as rows.
func (r *request) add(s *Space, exclusive bool, spans []Span) {
	if len(spans) < minUnsorted {
		r.AddAll(exclusive, spans)
		return
	}
	rows := s.Rows(uintptr(unsafe.Pointer(&spans[0])), HeadersOf(spans))
	r.rows = append(r.rows, rows)
	r.AddRows(exclusive, rows)
}

func (r *request) Release() {
	r.Claim.Release()
	for _, rows := range r.rows {
		rows.Release()
	}
	r.rows = nil
}

func enqueue(t testing.TB, s *Space, stream uint64, reads, writes []Span) *request {
	r := &request{Claim: Claim{Stream: stream}}
	r.enqueue(t, s, reads, writes)
	return r
}

func (r *request) enqueue(t testing.TB, s *Space, reads, writes []Span) {
	filled := func(spans []Span) []Span {
		return slices.DeleteFunc(slices.Clone(spans), func(s Span) bool { return s.Size == 0 })
	}
	r.reads, r.writes = filled(reads), filled(writes)
	r.add(s, false, reads)
	r.add(s, true, writes)
	_, err := s.Enqueue(&r.Claim, nil)
	check(t, err)
}

func (r *request) conflicts(other *request) bool {
	return anyOverlap(r.writes, other.writes) || anyOverlap(r.writes, other.reads) || anyOverlap(r.reads, other.writes)
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// The model grants a claim when no earlier one conflicts. Claims are released in any order, granted or not, and used again.
func TestClaimsAgreeWithModel(t *testing.T) {
	for seed := range 90 {
		random, spaces := seeded(seed), [...]*Space{hostSpace(t), hostSpace(t)}
		arena, most, crowd := make([]byte, 100<<(seed%9)), 1<<(seed%5), 4<<(seed%4)
		some := func(n int) []Span {
			spans := randomSpans(random, arena, []int{0, 0, n, n, 2, 12}[random.IntN(6)], most)
			if seed >= 60 && random.IntN(3) == 0 {
				spans = append(spans, make([]Span, minUnsorted)...)
			}
			return spans
		}
		var live, spare []*request
		for step := 0; step < 150 || len(live) > 0; step++ {
			if step >= 150 || len(live) > crowd/2+random.IntN(crowd) {
				i := random.IntN(len(live))
				live[i].Release()
				spare = append(spare, live[i])
				live = slices.Delete(live, i, i+1)
			} else {
				r := new(request)
				if n := len(spare) - 1; n >= 0 {
					r, spare = spare[n], spare[:n]
				}
				r.Stream = uint64(random.IntN(3))
				r.enqueue(t, spaces[random.IntN(2)], some(1), some(seed%2))
				live = append(live, r)
				checkWriters(t, live)
			}
			for i, r := range live {
				want := !slices.ContainsFunc(live[:i], r.conflicts)
				if r.Granted() != want || i%2 == 0 && isClosed(r.Done()) != want {
					t.Fatalf("seed %d, step %d: claim %d of %d should be granted: %t", seed, step, i, len(live), want)
				}
			}
		}
		if claims.unindexed != nil || claims.shared.root != nil || claims.exclusive.root != nil || len(claims.rough) > 0 {
			t.Fatalf("seed %d: released claims are still queued", seed)
		}
	}
}

// checkWriters looks at the last claim. OtherWriter may be said of any memory that has a writer.
func checkWriters(t *testing.T, live []*request) {
	last := live[len(live)-1]
	for _, s := range slices.Concat(last.reads, last.writes) {
		written, owned := false, false
		for _, r := range live {
			written = written || anyOverlap(r.writes, []Span{s})
			owned = owned || r.Stream == last.Stream &&
				slices.ContainsFunc(merge(slices.Clone(r.writes)), func(w Span) bool { return w.interval().contains(s.interval()) })
		}
		if got := last.Writer(s.Region()); (got != NoWriter) != written || got == OwnStream && !owned {
			t.Fatalf("got writer %d of a span that is written: %t, and owned: %t", got, written, owned)
		}
	}
}

func TestWriterLooksBack(t *testing.T) {
	s, data := hostSpace(t), make([]byte, 100)
	all, part := []Span{spanOf(data)}, []Span{spanOf(data[:10])}
	live := []*request{enqueue(t, s, 1, nil, all), enqueue(t, s, 1, nil, part), enqueue(t, s, 1, all, nil), enqueue(t, s, 2, all, nil)}
	for i, want := range []Writer{2: OwnStream, 3: OtherWriter} {
		if i >= 2 && live[i].Writer(all[0].Region()) != want {
			t.Errorf("claim %d: want writer %d", i, want)
		}
	}
	for _, r := range live {
		r.Release()
	}
}

// stepsOfCrowd returns the nodes looked at for each claim, while so many wait and each is released once it is granted.
func stepsOfCrowd(t *testing.T, crowd int, ask func(random *rand.Rand, i int) (reads, writes []Span)) float64 {
	const total = 6000
	s, random, start := hostSpace(t), seeded(3), claims.search.steps
	var live []*request
	for i := 0; i < total || len(live) > 0; i++ {
		if i < total {
			reads, writes := ask(random, i%crowd)
			live = append(live, enqueue(t, s, 0, reads, writes))
		}
		if len(live) >= crowd || i >= total {
			// Any of the first few that are granted may end first.
			k := random.IntN(min(len(live), 4))
			for !live[k].Granted() {
				k--
			}
			live[k].Release()
			live = slices.Delete(live, k, k+1)
		}
	}
	return float64(claims.search.steps-start) / total
}

func TestClaimsCostLittleMoreInACrowd(t *testing.T) {
	data, rows := make([]byte, 4000), rowsOf(2000*12, 8)
	all := []Span{spanOf(data)}
	for name, ask := range map[string]func(*rand.Rand, int) (reads, writes []Span){
		"writers": func(*rand.Rand, int) (_, _ []Span) { return nil, all },
		"mixed": func(random *rand.Rand, _ int) (_, _ []Span) {
			if random.IntN(20) == 0 {
				return nil, all
			}
			return all, nil
		},
		"streams": func(_ *rand.Rand, i int) (_, _ []Span) { return all, rows[i%50:][:1] },
		"windows": func(random *rand.Rand, _ int) (_, _ []Span) {
			return nil, []Span{spanOf(data[random.IntN(2000):][:2000])}
		},
		"elements": func(_ *rand.Rand, i int) (_, _ []Span) {
			if i%10 == 0 {
				return all, nil
			}
			return nil, []Span{spanOf(data[i:][:1])}
		},
		"interleaved rows": func(_ *rand.Rand, i int) (_, writes []Span) {
			for ; i < len(rows); i += 2000 {
				writes = append(writes, rows[i])
			}
			return nil, writes
		},
	} {
		few, many := stepsOfCrowd(t, 100, ask), stepsOfCrowd(t, 2000, ask)
		if t.Logf("%s: %.0f and %.0f steps", name, few, many); many > 5*few {
			t.Errorf("%s: twenty times the crowd takes more than five times the steps", name)
		}
	}
}

func TestReleaseLooksOnlyAtTheNextWriter(t *testing.T) {
	s, all := hostSpace(t), []Span{spanOf(make([]byte, 8))}
	var live []*request
	for range 100 {
		live = append(live, enqueue(t, s, 0, nil, all))
	}
	for i, r := range live {
		if want := min(len(live)-1-i, 1); len(r.watchers) != want || !r.Granted() {
			t.Errorf("writer %d is watched by %d, and granted: %t", i, len(r.watchers), r.Granted())
		}
		r.Release()
	}
}

func TestReadersAreNotIndexed(t *testing.T) {
	s, all := hostSpace(t), []Span{spanOf(make([]byte, 8))}
	for range 100 {
		defer enqueue(t, s, 0, all, nil).Release()
	}
	if claims.shared.root != nil {
		t.Error("claims that cannot conflict were indexed")
	}
}

// The race detector is the other judge of this.
func TestClaimsExclude(t *testing.T) {
	const goroutines, each = 16, 200
	s, counts := hostSpace(t), make([]byte, 8)
	var wg sync.WaitGroup
	for g := range goroutines {
		wg.Go(func() {
			var c Claim
			for range each {
				own := counts[g%2*2:][:6]
				c.Add(true, spanOf(own))
				if _, err := s.Enqueue(&c, nil); err != nil {
					t.Error(err)
				}
				if g%4 == 0 {
					c.Wait()
				} else if !c.Acquire(s.Table()) {
					t.Error("no table was replaced")
				}
				for i := range own {
					own[i]++
				}
				c.Release()
			}
		})
	}
	wg.Wait()
	const half, all = goroutines * each / 2 % 256, goroutines * each % 256
	if want := []byte{half, half, all, all, all, all, half, half}; !slices.Equal(counts, want) {
		t.Errorf("got %v, want %v", counts, want)
	}
}

func TestCloseWaitsForItsOwnClaims(t *testing.T) {
	var closing Space
	all := []Span{spanOf(make([]byte, 8))}
	own, other := enqueue(t, &closing, 0, all, nil), enqueue(t, hostSpace(t), 0, all, nil)
	defer other.Release()
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		if err := closing.Close(); err != nil {
			t.Error(err)
		}
	}()
	for err := error(nil); !errors.Is(err, driver.ErrClosed); {
		var c Claim
		_, err = closing.Enqueue(&c, nil)
		c.Release()
	}
	if isClosed(closed) {
		t.Error("Close did not wait")
	}
	own.Release()
	<-closed
}

func TestEnqueueRefusesAnOldTable(t *testing.T) {
	s, data := hostSpace(t), spanOf(make([]byte, 8))
	old := s.Table()
	mustMap(t, s, true, false, data)
	var c Claim
	defer c.Release()
	if queued, err := s.Enqueue(&c, old); queued || err != nil {
		t.Fatalf("got %t and %v", queued, err)
	}
	// A nested mapping changes nothing that a launch looks at.
	now := s.Table()
	check(t, mustMap(t, s, true, false, data).Close())
	if queued, err := s.Enqueue(&c, now); !queued || err != nil {
		t.Fatalf("after a nested mapping: got %t and %v", queued, err)
	}
}
