package launch

import (
	"runtime"
	"sync"
	"testing"
)

func TestWhichLaunchesWait(t *testing.T) {
	a, b, x, m, p := make([]int64, 40), make([]int64, 40), make([]int64, 40), make([]int64, 4), new(pair)
	for name, c := range map[string]struct {
		first, second Body
		waits         bool
	}{
		"readers":                      {axpy(a, 1, x), axpy(b, 1, x), false},
		"writers":                      {axpy(a, 1, x), axpy(a[39:], 1, x), true},
		"writers of neighbours":        {axpy(a[:5], 1, x), axpy(a[5:], 1, x), false},
		"read after write":             {axpy(a, 1, x), axpy(b, 1, a), true},
		"write after read":             {axpy(b, 1, a), axpy(a, 1, x), true},
		"scalar after write":           {axpy(a, 1, x), fill(b, &a[3]), true},
		"updated field":                {count(p), fill(b, &p.first), true},
		"field beside an updated one":  {count(p), fill(b, &p.second), false},
		"a row":                        {addToRows(rowsIn(a), x), axpy(a[20:21], 1, x), true},
		"between rows":                 {addToRows(rowsIn(a), x), axpy(a[21:22], 1, x), false},
		"interleaved rows":             {addToRows(rowsIn(a), x), addToRows(rowsIn(a[1:]), x), false},
		"writers of mapped data":       {axpy(m, 1, x), axpy(m, 1, x), false},
		"mapped data that is gathered": {addToRows([][]int64{m, a}, x), axpy(m, 1, x), true},
	} {
		r, _ := fakeRig(t)
		r.mapped(m)
		first, second := r.queued(c.first, 0), r.queued(c.second, 0)
		if !first.claim.Granted() || second.claim.Granted() == c.waits {
			t.Errorf("%s: the second should wait: %t", name, c.waits)
		}
		if first.Drop(); !second.claim.Granted() {
			t.Errorf("%s: the second still waits", name)
		}
		second.Drop()
	}
}

func TestPartlyMappedDataIsRefused(t *testing.T) {
	r, _ := fakeRig(t)
	a, x := make([]int64, 8), make([]int64, 8)
	r.mapped(a[:4])
	wantError(t, r.Launch(threads(1), axpy(a[2:], 1, x)), "kernels.go:1:1 uses y, which partly overlaps a mapping: 16 of its 48 bytes")
	wantError(t, r.Launch(threads(1), addToRows([][]int64{x[:1], a}, x)), "uses rows[i], which partly overlaps")
	r.run(1, axpy(x, 1, a[:4])) // nothing is left claimed
}

// Launches that stand by find that the table has changed, and those that do not must still exclude each other.
func TestLaunchesRaceWithMappings(t *testing.T) {
	const goroutines, each = 8, 60
	r, sum, one := acceleratorRig(t, false), []int64{0}, []int64{1}
	var wg sync.WaitGroup
	for g := range goroutines {
		wg.Go(func() {
			for range each {
				if err := r.Launch(threads(1), axpy(sum, 1, one)); err != nil {
					t.Error(err)
				}
				if runtime.Gosched(); g == 0 {
					if err := r.mapped(sum).Close(); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	wg.Wait()
	wantValues(t, sum, goroutines*each)
}
