//go:build throng

package throng_test

// What each header of a []string or a [][]T adds to a launch: go tool throng test -run='^$' -bench=Headers

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/throngtest"
)

// scatteredData has rows in no order, of which some are nil or empty, with flat slices among them.
type scatteredData struct {
	lines   []string
	in, out [][]float32
	flat    []float32
}

func scatter(n int) *scatteredData {
	d := &scatteredData{lines: make([]string, n), in: make([][]float32, n), out: make([][]float32, n)}
	for i, k := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		if i == n/2 {
			d.flat = make([]float32, n)
		}
		if i%16 > 0 {
			d.lines[k], d.in[k], d.out[k] = strings.Repeat("ab", i%16-1), make([]float32, i%5), make([]float32, i%5)
		}
	}
	return d
}

// A rowsLaunch has one thread, so that binding is all that takes time.
type rowsLaunch struct {
	name    string
	data    func(*scatteredData) []throng.Data
	prepare func(throng.Queue, *scatteredData) func() error
}

var rowsLaunches = []rowsLaunch{
	{"strings", func(d *scatteredData) []throng.Data { return []throng.Data{throng.To(d.lines)} }, func(q throng.Queue, d *scatteredData) func() error {
		body := func(i int) {
			if len(d.lines[i]) > 0 {
				d.flat[i] = float32(d.lines[i][0])
			}
		}
		return func() error { return q.For(1, body) }
	}},
	{"written", func(d *scatteredData) []throng.Data { return []throng.Data{throng.To(d.out)} }, func(q throng.Queue, d *scatteredData) func() error {
		body := func(i int) {
			for j := range d.out[i] {
				d.out[i][j] = d.flat[i]
			}
		}
		return func() error { return q.For(1, body) }
	}},
	{"both", func(d *scatteredData) []throng.Data { return []throng.Data{throng.To(d.in), throng.To(d.out)} }, func(q throng.Queue, d *scatteredData) func() error {
		body := func(i int) {
			for j := range d.out[i] {
				d.out[i][j] = d.in[i][j]
			}
		}
		return func() error { return q.For(1, body) }
	}},
}

// rowsChanges are what happens to the headers between launches.
var rowsChanges = []struct {
	name  string
	apply func(*scatteredData)
}{
	{"same", func(*scatteredData) {}},
	{"swapped", func(d *scatteredData) {
		i := rand.IntN(len(d.lines))
		d.lines[0], d.lines[i], d.in[0], d.in[i], d.out[0], d.out[i] = d.lines[i], d.lines[0], d.in[i], d.in[0], d.out[i], d.out[0]
	}},
	{"fresh", func(d *scatteredData) {
		slices.Reverse(d.lines)
		slices.Reverse(d.in)
		slices.Reverse(d.out)
	}},
}

// BenchmarkHeaders reports its best launch, which a busy machine disturbs less.
func BenchmarkHeaders(b *testing.B) {
	for _, n := range []int{2000, 100_000, 5_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			d := scatter(n)
			for _, l := range rowsLaunches {
				for _, state := range []string{"unmapped", "stream", "mapped"} {
					b.Run(l.name+"/"+state, func(b *testing.B) { benchmarkHeaders(b, d, l, state) })
				}
			}
		})
	}
}

func benchmarkHeaders(b *testing.B, d *scatteredData, l rowsLaunch, state string) {
	dev := openCPU(b)
	q := throng.Queue(dev)
	switch state {
	case "stream":
		q = dev.NewStream(b.Context())
	case "mapped":
		_, err := dev.Map(l.data(d)...)
		must(b, err)
	}
	launch := l.prepare(q, d)
	for _, change := range rowsChanges {
		b.Run(change.name, func(b *testing.B) {
			b.ReportAllocs()
			must(b, cmp.Or(launch(), q.Wait()))
			best := time.Duration(math.MaxInt64)
			for b.Loop() {
				change.apply(d)
				start := time.Now()
				must(b, cmp.Or(launch(), q.Wait()))
				best = min(best, time.Since(start))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(best)/float64(len(d.lines)*len(l.data(d))), "ns/row")
		})
	}
}

func testRowsAllocateNothing(t *testing.T) {
	throngtest.NeedCPU(t)
	dev, err := throng.Open("cpu")
	closeAfter(t, dev, err)
	d := scatter(2000)
	for _, l := range rowsLaunches {
		launch := l.prepare(dev, d)
		for _, change := range rowsChanges {
			if got := testing.AllocsPerRun(200, func() { change.apply(d); err = cmp.Or(err, launch()) }); err != nil || got > 0 {
				t.Errorf("%s/%s: error %v, and %v allocations", l.name, change.name, err, got)
			}
		}
	}
}
