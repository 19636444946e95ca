package stream

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"unsafe"

	"github.com/throng/throng/internal/runtime/memory"
)

// A fixture is a stream, and the record of what it has done.
type fixture struct {
	*Stream
	t        *testing.T
	cancel   func()
	events   []string
	deferred error // for the next settle
}

func inBubble(t *testing.T, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		f := &fixture{t: t, cancel: cancel}
		f.Stream = New(ctx, func() (err error) {
			err, f.deferred = f.deferred, nil
			return err
		}, func(err error) error { return fmt.Errorf("public: %w", err) })
		test(t, f)
	})
}

type job struct {
	*fixture
	name  string
	claim *memory.Claim
	gate  chan struct{} // holds it up until it is closed
	err   error
}

func (j job) Claim() *memory.Claim { return j.claim }

func (j job) Run() error {
	if j.gate != nil {
		<-j.gate
	}
	j.end("run ")
	return j.err
}

func (j job) Drop() { j.end("drop ") }

func (j job) end(how string) {
	if j.events = append(j.events, how+j.name); j.claim != nil {
		j.claim.Release()
	}
}

func (f *fixture) submit(j job) error {
	j.fixture = f
	return f.Submit(func() (Job, bool, error) { return j, false, nil })
}

func (f *fixture) queue(jobs ...job) {
	f.t.Helper()
	for _, j := range jobs {
		f.want(f.submit(j), nil)
	}
	synctest.Wait()
}

// want also takes the events since it was last given any.
func (f *fixture) want(got, want error, events ...string) {
	f.t.Helper()
	if !errors.Is(got, want) {
		f.t.Errorf("got error %v, want %v", got, want)
	}
	if len(events) == 0 {
		return
	}
	if !slices.Equal(f.events, events) {
		f.t.Errorf("got %q, want %q", f.events, events)
	}
	f.events = nil
}

func (f *fixture) wantPlainCancel(events ...string) {
	f.t.Helper()
	err := f.Wait()
	if f.want(err, context.Canceled, events...); err.Error() != context.Canceled.Error() {
		f.t.Errorf("got %q, want only the context's error", err)
	}
}

// data is not on a stack, where it could move.
var data int64

func newClaim(t *testing.T) *memory.Claim {
	c := new(memory.Claim)
	c.Add(true, memory.Span{Data: unsafe.Pointer(&data), Size: 8})
	if _, err := new(memory.Space).Enqueue(c, nil); err != nil {
		t.Fatal(err)
	}
	return c
}

var errJob = errors.New("job failed")

func TestFirstErrorSticksUntilWait(t *testing.T) {
	inBubble(t, func(_ *testing.T, f *fixture) {
		gate := make(chan struct{})
		f.queue(job{name: "a", gate: gate}, job{name: "b", err: errJob}, job{name: "c", err: errors.New("later")})
		close(gate)
		synctest.Wait()
		f.want(f.submit(job{name: "refused"}), errJob)
		f.want(f.Wait(), errJob, "run a", "run b", "drop c")
		f.queue(job{name: "d"})
		f.want(f.Wait(), nil, "run d")
	})
}

func TestErrorOfRunningWorkComesFirst(t *testing.T) {
	inBubble(t, func(_ *testing.T, f *fixture) {
		f.deferred = errJob
		f.want(f.Submit(func() (Job, bool, error) { return nil, false, errors.New("later") }), errJob)
		f.want(f.Wait(), errJob)
	})
}

func TestJobWaitsForItsClaim(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		other := newClaim(t)
		f.queue(job{name: "a", claim: newClaim(t)})
		f.events = append(f.events, "release")
		other.Release()
		f.want(f.Wait(), nil, "release", "run a")
	})
}

func TestCancelEndsTheWaitForAClaim(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		other := newClaim(t)
		f.queue(job{name: "a", claim: newClaim(t)}, job{name: "b", claim: newClaim(t)})
		behind := newClaim(t)
		f.cancel()
		if f.wantPlainCancel("drop a", "drop b"); behind.Granted() {
			t.Error("a claim was granted while an earlier one held its memory")
		}
		other.Release()
		behind.Wait()
		behind.Release()
	})
}

func TestCancelLetsRunningWorkEnd(t *testing.T) {
	for _, err := range []error{nil, context.Canceled, errJob} {
		inBubble(t, func(_ *testing.T, f *fixture) {
			gate := make(chan struct{})
			f.queue(job{name: "a", gate: gate, err: err}, job{name: "b"})
			f.cancel()
			if close(gate); errors.Is(err, errJob) {
				both := f.Wait()
				f.want(both, errJob, "run a", "drop b")
				f.want(both, context.Canceled)
			} else {
				f.wantPlainCancel("run a", "drop b")
			}
			f.wantPlainCancel()
		})
	}
}

func TestWaitIsOnlyForEarlierJobs(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		var gates []chan struct{}
		returned := make(chan int, 6)
		for i := range 3 {
			gates = append(gates, make(chan struct{}))
			f.queue(job{gate: gates[i]})
			for range 2 {
				go func() { f.want(f.Wait(), nil); returned <- i }()
			}
			synctest.Wait()
		}
		for i, gate := range gates {
			close(gate)
			if synctest.Wait(); len(returned) != 2 || <-returned != i || <-returned != i {
				t.Fatalf("job %d did not end the waits for it, and only those", i)
			}
		}
	})
}

func TestSubmitWaitsForRoom(t *testing.T) {
	inBubble(t, func(t *testing.T, f *fixture) {
		gate, accepted := make(chan struct{}), make(chan error, 2*maxQueued)
		f.queue(job{gate: gate})
		go func() {
			for range cap(accepted) {
				accepted <- f.submit(job{})
			}
		}()
		if synctest.Wait(); len(accepted) != maxQueued {
			t.Errorf("%d jobs were accepted", len(accepted))
		}
		close(gate)
		synctest.Wait()
		if f.want(f.Wait(), nil); len(f.events) != 1+cap(accepted) {
			t.Errorf("%d jobs ran", len(f.events))
		}
	})
}
