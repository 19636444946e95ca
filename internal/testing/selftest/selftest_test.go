// This file runs the self-test on cases that misbehave as they would on a bad driver.

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance"
	"github.com/throng/throng/internal/testing/selftest/options"
)

var spoilt bool

var testCases = []conformance.Case{
	{Name: "Fails", Run: func(*throng.Device) error {
		spoilt = true
		fmt.Print("the driver's words")
		return errors.New("got 1\nwant 2")
	}},
	{Name: "Passes", Run: func(dev *throng.Device) error {
		if spoilt {
			return errors.New("it ran in the process of a failure")
		}
		return dev.Wait()
	}},
	{Name: "Exits", Run: func(*throng.Device) error { os.Exit(7); return nil }},
	{Name: "Panics", Run: func(*throng.Device) error { panic("in the driver") }},
	{Name: "Skips", Run: func(*throng.Device) error { return fmt.Errorf("%w: no such thing", conformance.ErrNotApplicable) }},
	{Name: "Hangs", Run: func(*throng.Device) error { time.Sleep(time.Hour); return nil }},
}

func TestMain(m *testing.M) {
	if isWorker() {
		serve(testCases)
		return
	}
	m.Run()
}

func onHost(pattern string, parallel int) *options.Options {
	return &options.Options{Device: "host", Run: regexp.MustCompile(pattern), Parallel: parallel, Timeout: time.Minute}
}

func contains(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, p := range patterns {
		if !regexp.MustCompile("(?m)" + p).MatchString(text) {
			t.Errorf("no %q in\n%s", p, text)
		}
	}
}

func TestFailuresLeaveAReport(t *testing.T) {
	for _, parallel := range []int{1, 3} {
		var report, progress strings.Builder
		if err := run(t.Context(), &report, &progress, onHost("^[^H]", parallel), testCases); !errors.Is(err, errFailed) {
			t.Errorf("got %v, want a failure", err)
		}
		contains(t, report.String(), `^    go +go1`, `^host: plain Go`,
			`^host: Fails FAILED\n    got 1\n    want 2\n    the driver's words$`,
			`^host: Exits CRASHED\n    the process ended: exit status 7$`,
			`^host: Panics CRASHED\n.*\n    panic: in the driver`,
			`^host: not applicable\n    Skips: does not apply: no such thing$`,
			`^FAIL host in \w+: 1 passed, 1 not applicable, 1 failed, 2 crashed$`)
		contains(t, progress.String(), `^host: running 5 cases$`, `^host: Exits crashed$`)
	}
}

func TestAllDevices(t *testing.T) {
	var report strings.Builder
	o := onHost("Passes|Skips", 2)
	o.Device = ""
	if err := run(t.Context(), &report, io.Discard, o, testCases); err != nil {
		t.Error(err)
	}
	contains(t, report.String(), `^cpu: `, `^ok   host in \w+: 1 passed, 1 not applicable$`)
}

func TestHang(t *testing.T) {
	w, err := startWorker(t.Context(), time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	defer w.kill()
	if r := w.ask(request{Device: "host"}); r.Verdict != passed {
		t.Fatal(r)
	}
	w.timeout = 100 * time.Millisecond
	if r := w.ask(request{Case: "Hangs"}); r.Verdict != hung || !strings.Contains(r.Text, "-timeout") || strings.Contains(r.Text, "runtime.bgsweep") {
		t.Errorf("got %v, want a hang and the remedy, without the runtime's goroutines", r)
	}
}

func TestInterruptedTrialFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	trial := &trial{Options: onHost("", 1), device: "host", names: []string{"Hangs", "Passes"}, progress: io.Discard}
	trial.run(ctx)
	contains(t, trial.summary(), `^FAIL host in \w+: 0 passed, 2 not run$`)
}

func TestBadInput(t *testing.T) {
	o := onHost("Nothing", 1)
	contains(t, fmt.Sprint(run(t.Context(), io.Discard, io.Discard, o, testCases)), "matches none of the 6 cases")
	o = onHost("", 1)
	o.Device = "abacus"
	contains(t, fmt.Sprint(run(t.Context(), io.Discard, io.Discard, o, testCases)), `cannot open "abacus"\n.*use one of auto`)
}
