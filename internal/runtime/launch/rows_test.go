package launch

// Rows on a device that uses the host's memory.

import (
	"runtime"
	"testing"
	"weak"

	"github.com/throng/throng/internal/compile/linker"
)

func TestRowsAreNotListed(t *testing.T) {
	r, _ := fakeRig(t)
	b := r.queued(addToRows(rowsIn(make([]int64, 1000)), make([]int64, 1)), 0)
	defer b.Drop()
	if n := b.plan.written[0]; len(b.references)+len(b.objects(n)) > 0 || len(b.allObjects(n)) != 500 {
		t.Errorf("%d references, %d objects listed, and %d in all", len(b.references), len(b.objects(n)), len(b.allObjects(n)))
	}
}

func TestAliasingFollowsHeaders(t *testing.T) {
	r, _ := fakeRig(t)
	arena := make([]int64, 1000)
	rows, x := rowsIn(arena), arena[501:502]
	for i, want := range []linker.Aliasing{linker.Disjoint, linker.Disjoint, linker.BuffersOverlap, linker.BuffersOverlap, linker.Disjoint} {
		if rows[7] = arena[14:15]; want == linker.BuffersOverlap {
			rows[7] = x
		}
		b := r.queued(addToRows(rows, x), 0)
		if b.plan.aliasing != want {
			t.Errorf("launch %d has aliasing %d, want %d", i, b.plan.aliasing, want)
		}
		b.Drop()
	}
}

func TestQueuedLaunchHoldsItsRows(t *testing.T) {
	r, _ := fakeRig(t)
	rows := [][]int64{make([]int64, 100)}
	row := weak.Make(&rows[0][0])
	job, wait := r.prepare(r.NewQueue(t.Context()), addToRows(rows, nil))
	if wait {
		t.Error("its caller has to wait")
	}
	b := job.(*binding)
	b.extents[b.plan.written[0].Index].Data, rows[0] = nil, nil // that alone would hold the lowest row
	if runtime.GC(); row.Value() == nil {
		t.Error("a row has been freed before its launch")
	}
	job.Drop()
	if runtime.GC(); row.Value() != nil {
		t.Error("a row has outlived its launch")
	}
	runtime.KeepAlive(b)
}
