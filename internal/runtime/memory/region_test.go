package memory

import (
	"slices"
	"testing"
)

func TestRegionIsMergedSpans(t *testing.T) {
	random, arena := seeded(1), make([]byte, 1<<18)
	var s sorter
	for range 300 {
		spans := randomSpans(random, arena[:200<<random.IntN(11)], random.IntN(4*minRadixSort), 1<<random.IntN(7))
		var want []interval
		for _, span := range merge(slices.Clone(spans)) {
			want = append(want, span.interval())
		}
		if r := s.region(spans); !slices.Equal(r.intervals(), want) {
			t.Fatalf("got %v\nwant %v", r.intervals(), want)
		}
	}
}

func TestRegionsOverlapAsTheirSpansDo(t *testing.T) {
	random, arena := seeded(2), make([]byte, 4000)
	for range 3000 {
		a, b := randomSpans(random, arena, random.IntN(100), 6), randomSpans(random, arena, random.IntN(20), 6)
		if got, want := regionOf(a).Overlaps(regionOf(b)), anyOverlap(a, b); got != want {
			t.Fatalf("got %t for %v and %v", got, a, b)
		}
	}
}
