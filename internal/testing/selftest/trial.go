// This file runs the cases on one device. A worker has one case at a time, so
// a crash or a hang has one culprit.

package main

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/throng/throng/internal/testing/selftest/options"
)

type verdict int

const (
	notRun verdict = iota
	passed
	notApplicable
	failed // this and the rest are failures
	crashed
	hung
)

func (v verdict) String() string {
	return [...]string{"not run", "passed", "not applicable", "failed", "crashed", "hung"}[v]
}

const (
	// maxHangs ends the trial of a device on which the whole suite would take hours.
	maxHangs         = 5
	progressInterval = 5 * time.Second
)

type trial struct {
	*options.Options
	device   string
	names    []string
	progress io.Writer

	mu      sync.Mutex
	taken   int
	results []result // by case, and then the failures to open or close the device
	elapsed time.Duration
}

type result struct {
	name string
	reply
}

func (t *trial) run(ctx context.Context) {
	for _, name := range t.names {
		t.results = append(t.results, result{name: name})
	}
	start := time.Now()
	fmt.Fprintf(t.progress, "%s: running %d cases\n", t.device, len(t.names))
	var wg sync.WaitGroup
	for range min(t.Parallel, len(t.names)) {
		wg.Go(func() {
			for t.shift(ctx) {
			}
		})
	}
	done := make(chan struct{})
	go func() { wg.Wait(); close(done) }()
	for tick := time.Tick(progressInterval); ; {
		select {
		case <-done:
			t.elapsed = time.Since(start)
			return
		case <-tick:
			t.mu.Lock()
			fmt.Fprintf(t.progress, "%s: %d of %d done after %v\n", t.device, len(t.names)-t.count(notRun), len(t.names), time.Since(start).Round(time.Second))
			t.mu.Unlock()
		}
	}
}

// shift gives cases to a new worker. It reports whether another must take
// over, since a failure may have left this one's driver in any state.
func (t *trial) shift(ctx context.Context) bool {
	i, ok := t.take()
	if !ok {
		return false
	}
	w, err := startWorker(ctx, t.Timeout)
	if err != nil {
		t.mishap("starting a worker", reply{Verdict: failed, Text: err.Error()})
		return false
	}
	defer w.kill()
	if r := w.ask(request{Device: t.device}); r.Verdict != passed {
		t.mishap("opening the device", r)
		return false
	}
	for ; ok; i, ok = t.take() {
		r := w.ask(request{Case: t.names[i]})
		if t.record(i, r); r.Verdict == notRun || r.Verdict >= failed {
			return r.Verdict != notRun
		}
	}
	t.mishap("closing the device", w.ask(request{Close: true}))
	return false
}

func (t *trial) take() (i int, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.taken++
	return t.taken - 1, t.taken <= len(t.names) && t.count(hung) < maxHangs
}

func (t *trial) record(i int, r reply) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.results[i].reply = r; r.Verdict >= failed {
		fmt.Fprintf(t.progress, "%s: %s %v\n", t.device, t.names[i], r.Verdict)
	}
}

// mishap records a failure that is no case's.
func (t *trial) mishap(doing string, r reply) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r.Verdict >= failed {
		t.results = append(t.results, result{doing, r})
	}
}

func (t *trial) count(v verdict) (n int) {
	for _, r := range t.results {
		if r.Verdict == v {
			n++
		}
	}
	return n
}

func (t *trial) passed() bool { return t.count(passed)+t.count(notApplicable) == len(t.results) }
