package memory

import (
	"runtime"
	"slices"
	"testing"
	"time"
	"unsafe"
	"weak"
)

const testTag, testOffsetBits = 3 << 48, 1<<48 - 1

// headersFor returns spans as strings of bytes, or as slices of pairs of bytes.
func headersFor(spans []Span, asSlices bool) Headers {
	if !asSlices {
		return Headers{unsafe.Pointer(&spans[0]), len(spans), Format{false, 1, testTag, testOffsetBits}}
	}
	rows := make([][][2]byte, len(spans))
	for i, s := range spans {
		rows[i] = unsafe.Slice((*[2]byte)(s.Data), s.Size)[:s.Size/2]
	}
	return Headers{unsafe.Pointer(&rows[0]), len(rows), Format{true, 2, testTag, testOffsetBits}}
}

// checkPacked follows each packed header as a kernel would.
func checkPacked(t *testing.T, r *Rows, h Headers, spans []Span) {
	t.Helper()
	words, hull := unsafe.Slice((*uintptr)(unsafe.Pointer(&r.Packed()[0])), h.Count*h.words()), r.Hull()
	atBase := hull.Size == 0
	for i, s := range spans {
		w := words[i*h.words():][:h.words()]
		right := w[0]&^testOffsetBits == testTag && s.Data != nil || w[0] == 0 && s.Data == nil
		if s.Size > 0 {
			right = right && hull.start()+w[0]&testOffsetBits == s.start() && hull.interval().contains(s.interval())
			atBase = atBase || s.Data == hull.Data
		}
		if !right || int64(w[1])*h.ElemSize != s.Size || w[len(w)-1] != w[1] {
			t.Fatalf("row %d, %v, is packed as %x from %v", i, s, w, hull)
		}
	}
	if !atBase {
		t.Fatal("no row is at offset 0")
	}
}

// Headers change in every way, also while earlier launches still have their rows. What is remembered must never show.
func TestRowsAgreeWithHeaders(t *testing.T) {
	for seed := range 48 {
		s, random, arena := hostSpace(t), seeded(seed), make([]byte, 1<<(10+seed%7))
		row := func() Span {
			if random.IntN(8) == 0 {
				return Span{}
			}
			return randomSpan(random, arena[:len(arena)-16], 0).Part(0, int64(2*random.IntN(4)))
		}
		spans, others := make([]Span, []int{3, 21, minUnsorted + seed}[seed%3]), randomSpans(random, arena, 3, 8)
		probes := randomSpans(random, arena, 12, 40)
		var queued []func()
		for step := range 120 {
			switch i, j := random.IntN(len(spans)), random.IntN(len(spans)); random.IntN(9) {
			case 0, 1:
				spans[i], spans[j] = spans[j], spans[i]
			case 2:
				spans[i] = row()
			case 3:
				spans[i].Size = 0
			case 4:
				for k := range spans[i:] {
					spans[i+k] = row()
				}
			case 5:
				if k := slices.IndexFunc(spans, func(s Span) bool { return s.Size > 0 }); k >= 0 {
					lowest := slices.MinFunc(slices.DeleteFunc(slices.Clone(spans), func(s Span) bool { return s.Size == 0 }), byAddress)
					spans[slices.Index(spans, lowest)] = spans[k].Part(0, int64(step%2*2))
				}
			case 6:
				others = append(randomSpans(random, arena, random.IntN(12), 8), make([]Span, minUnsorted)...)
			}
			now, nowOthers := slices.Clone(spans), others
			h := headersFor(now, seed%2 == 0)
			r, other := s.Rows(1, h), s.Rows(2, HeadersOf(others))
			queued = append(queued, func() {
				checkPacked(t, r, h, now)
				probe := probes[random.IntN(len(probes))]
				if got := r.Touches(probe); got != anyOverlap(now, []Span{probe}) {
					t.Fatalf("seed %d, step %d: got %t for %v", seed, step, got, probe)
				}
				if want := regionOf(now); step%3 == 0 {
					got, overlaps := r.Region(), anyOverlap(now, nowOthers)
					if !slices.Equal(got.intervals(), want.intervals()) || r.Overlaps(other) != overlaps || other.Overlaps(r) != overlaps {
						t.Fatalf("seed %d, step %d: wrong region, or the others should overlap it: %t", seed, step, overlaps)
					}
				}
				r.Release()
				other.Release()
			})
			for len(queued) > random.IntN(3) {
				queued[0]()
				queued = queued[1:]
			}
		}
	}
}

func TestAnswersOutliveASwap(t *testing.T) {
	s, spans := hostSpace(t), rowsOf(minUnsorted, 8)
	gap := spans[9].Part(8, 8)
	for i := range 3 {
		r := s.Rows(1, HeadersOf(spans))
		if r.Touches(gap) || r.asked != 1 || r.sorted.Load() {
			t.Errorf("launch %d: %d passes; sorted: %t", i, r.asked, r.sorted.Load())
		}
		r.Release()
		spans[0], spans[20+i] = spans[20+i], spans[0]
	}
}

func TestRowsAreSortedAfterManyPasses(t *testing.T) {
	s, spans := hostSpace(t), rowsOf(minUnsorted, 8)
	r := s.Rows(1, HeadersOf(spans))
	defer r.Release()
	for _, span := range spans[:maxPasses] {
		r.Touches(span.Part(8, 8))
	}
	for r.users.Load() > 1 {
		runtime.Gosched()
	}
	if !r.sorted.Load() {
		t.Error("they are not")
	}
}

func TestCacheKeepsWhatComesAgain(t *testing.T) {
	s, spans := hostSpace(t), rowsOf(1000, 8)
	use := func(origin uintptr) (*Rows, uint64) {
		r := s.Rows(origin, HeadersOf(spans))
		defer r.Release()
		return r, r.id
	}
	first, _ := use(1)
	for origin := range uintptr(10_000) {
		if r, _ := use(2 + origin); r != first {
			t.Fatal("headers that are seen once take new room")
		}
	}
	var ids [4][3]uint64
	for round := range ids {
		for i := range ids[round] {
			_, ids[round][i] = use(1<<20 + uintptr(i))
		}
	}
	if ids[2] != ids[3] {
		t.Error("headers that take turns are read anew")
	}
	for origin := range uintptr(2000) {
		use(1<<21 + origin/2)
	}
	if n := len(s.rows.known); n*1000 > minCachedRows {
		t.Errorf("%d are kept", n)
	}
}

func TestIdleRowsAreFreed(t *testing.T) {
	s, start := hostSpace(t), time.Now()
	r := s.Rows(1, HeadersOf(rowsOf(1000, 8)))
	r.Release()
	gone := weak.Make(r)
	if !s.rows.sweep(start) || !s.rows.sweep(start.Add(maxRowsIdle/2)) || s.rows.sweep(start.Add(100*maxRowsIdle)) {
		t.Error("they should be kept only for a while")
	}
	if runtime.GC(); gone.Value() != nil {
		t.Error("they are still reachable")
	}
}
