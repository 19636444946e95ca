package launch

// What a stream reads before its caller goes on.

import (
	"testing"

	"github.com/throng/throng/internal/runtime/stream"
)

const ownStream, otherStream = 1, 2

func (r rig) prepare(q *Queue, body Body) (job stream.Job, wait bool) {
	r.t.Helper()
	job, wait, err := q.Prepare(threads(1), body, ownStream)
	must(r.t, err)
	return job, wait
}

func TestQueuedLaunchHasReadItsArguments(t *testing.T) {
	r := acceleratorRig(t, false)
	q, y, a, x := r.NewQueue(t.Context()), []int64{0}, int64(2), []int64{3}
	written := y
	job, wait := r.prepare(q, kernel("axpy", &y, &a, &x))
	if wait {
		t.Error("its caller has to wait")
	}
	y, a, x[0] = nil, 100, 100
	must(t, job.Run())
	must(t, q.Settle())
	wantValues(t, written, 6)
}

func TestWhenTheCallerWaits(t *testing.T) {
	const most = maxSnapshot / 8
	y, small, large, mapped, p := make([]int64, 2*most), make([]int64, most), make([]int64, most+1), make([]int64, most+1), new(pair)
	none := axpy(nil, 1, nil)
	for name, c := range map[string]struct {
		earlier Body
		stream  uint64
		body    Body
		waits   bool
	}{
		"the most that is copied":      {none, ownStream, axpy(y, 1, small), false},
		"more":                         {none, ownStream, axpy(y, 1, large), true},
		"more, but mapped":             {none, ownStream, axpy(y, 1, mapped), false},
		"more, but its stream owns it": {axpy(large, 1, nil), ownStream, axpy(y, 1, large), false},
		"its stream owns a part":       {axpy(small[:1], 1, nil), ownStream, axpy(y, 1, small), true},
		"another stream writes it":     {axpy(small, 1, nil), otherStream, axpy(y, 1, small), true},
		"a scalar is being updated":    {count(p), ownStream, fill(y, &p.first), true},
	} {
		r, _ := fakeRig(t)
		m := r.mapped(mapped)
		earlier := r.queued(c.earlier, c.stream)
		job, wait := r.prepare(r.NewQueue(t.Context()), c.body)
		if wait != c.waits {
			t.Errorf("%s: the caller should wait: %t", name, c.waits)
		}
		job.Drop()
		earlier.Drop()
		must(t, m.Close())
	}
}
