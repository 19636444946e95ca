package launch

import (
	"testing"

	"github.com/throng/throng/internal/compile/linker"
)

func TestAliasing(t *testing.T) {
	a, other, mapped := make([]int64, 40), make([]int64, 40), make([]int64, 1)
	for name, c := range map[string]struct {
		body Body
		want linker.Aliasing
	}{
		"apart":                    {axpy(a, 1, other), linker.Disjoint},
		"neighbours":               {axpy(a[:5], 1, a[5:]), linker.Disjoint},
		"one element in common":    {axpy(a[:6], 1, a[5:]), linker.BuffersOverlap},
		"empty, inside":            {axpy(a, 1, a[5:5]), linker.Disjoint},
		"scalar just past the end": {fill(a[:5], &a[5]), linker.Disjoint},
		"scalar inside":            {fill(a[:5], &a[4]), linker.ScalarsOverlap},
		"scalar in a mapping":      {fill(a, &mapped[0]), linker.ScalarsOverlap},
		"between rows":             {addToRows(rowsIn(a), a[21:22]), linker.Disjoint},
		"in a row":                 {addToRows(rowsIn(a), a[21:23]), linker.BuffersOverlap},
	} {
		r, _ := fakeRig(t)
		r.mapped(mapped)
		b := r.queued(c.body, 0)
		if b.plan.aliasing != c.want {
			t.Errorf("%s: got aliasing %d, want %d", name, b.plan.aliasing, c.want)
		}
		b.Drop()
	}
}

func TestOverlappingSlicesOverlapOnTheDevice(t *testing.T) {
	r, a := acceleratorRig(t, false), []int64{1, 2, 3, 4}
	r.run(1, axpy(a[1:3], 10, a[:2]))
	r.run(1, axpy(a[2:], 1, a[2:]))
	wantValues(t, a, 1, 12, 6, 4)
	r.wantTravel(8*(3+2), 8*(2+2))
}

func TestScalarInAMappingComesFromTheDevice(t *testing.T) {
	r, a, y := acceleratorRig(t, false), []int64{1}, make([]int64, 1)
	r.mapped(a)
	r.run(1, axpy(a, 6, []int64{1}))
	r.run(1, fill(y, &a[0]))
	wantValues(t, append(y, a...), 7, 1)
}
