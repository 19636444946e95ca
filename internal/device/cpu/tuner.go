package cpu

// Autotuning. A hot kernel's other plans are compiled one at a time, and each is timed against the best so far
// on stretches of the program's own launches. Every thread still runs once, and all plans give the same bits.

import (
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/ir"
)

// If it is forced, trials start at the first launch, however short.
var tuneOption = opt.DefineOption("autotune")

const (
	maxTrials = 8
	// Before a trial, launches take thrift times as long as its compile will. Before the first there
	// are also firstLaunches, by when one that gets a variant for its values has moved on to that.
	thrift, firstLaunches = 3, 3
	// A briefLaunch is too short to be timed in halves. A longLaunch has several heats, so that a slow challenger gets less of it.
	briefLaunch, longLaunch = 8 * time.Microsecond, 4 * time.Millisecond
	heatsOfLong             = 4
)

type tuner struct {
	compile func([]opt.Overruling) *build // nil if it fails
	decided func(challenger *build, won bool)
	forced  bool

	best      atomic.Pointer[program]
	briefUpTo atomic.Int64 // no launch of this Total is timed, and none at all once tuning is over

	mu                   sync.Mutex
	champion, challenger *build
	contest
	rejected []opt.Overruling
	trials   int
	launches int
	spent    time.Duration // since the last trial
	took     time.Duration // the last whole launch
}

// newTuner returns nil if a kernel is to keep its first plan.
func (d *device) newTuner(first *build, kernel *ir.Func, facts analysis.Facts) *tuner {
	settings, err := backend.Settings()
	forced := slices.Contains(settings.Forced, tuneOption)
	// How a relaxed sum is split must not depend on when the launch is made.
	if err != nil || len(first.alternatives) == 0 || slices.Contains(settings.Off, tuneOption) || !forced && !d.CompilesQuickly() || first.reorders {
		return nil
	}
	t := &tuner{champion: first, forced: forced}
	t.best.Store(first.program)
	name := backend.Traced(kernel).String
	compile := func(overrulings []opt.Overruling) (_ *build, err error) {
		defer backend.CatchBug(&err, name)
		return d.compile(kernel, facts, overrulings)
	}
	t.compile = func(overrulings []opt.Overruling) *build {
		b, err := compile(overrulings)
		if err != nil && !errors.Is(err, driver.ErrUnsupported) {
			if forced {
				panic(err) // a test is to see it
			}
			d.log.Warn("throng: a kernel's other plan is left untried", "error", err)
		}
		return b
	}
	t.decided = func(challenger *build, won bool) {
		d.log.Debug("throng: timed another plan", "kernel", name(), "plan", challenger.overrulings, "faster", won)
	}
	return t
}

// run runs a launch that has been described, and returns the program that ran last. Other launches do not wait for a trial.
func (t *tuner) run(l *backend.Launch) *program {
	total := blockOf(l).Total
	if total <= t.briefUpTo.Load() || !t.mu.TryLock() {
		best := t.best.Load()
		best.whole(l)
		return best
	}
	defer t.mu.Unlock()
	if heats, stretch := t.cut(&blockOf(l).Launch); stretch > 0 && t.challenge() {
		return t.compete(l, heats, stretch)
	}
	start := time.Now()
	t.champion.whole(l)
	if t.took = time.Since(start); t.took < briefLaunch && !t.forced {
		t.briefUpTo.Store(max(total, t.briefUpTo.Load()))
	}
	t.launches, t.spent = t.launches+1, t.spent+t.took
	return t.champion.program
}

// cut divides a launch into heats, each of two stretches of whole gangs or bands. The length is 0 if it has too few.
func (t *tuner) cut(l *abi.Launch) (heats, stretch int64) {
	const gang, band, fewest = 64, 8, 8
	unit, row := int64(gang), l.Size[0]
	switch {
	case t.champion.Grouped || t.forced:
		unit = 1
	case l.Total >= 2*band*row:
		unit = band * row
	case l.Total >= 2*row:
		unit = row
	}
	if heats = 1; t.took >= longLaunch && l.Total/unit >= 2*heatsOfLong*fewest {
		heats = heatsOfLong
	}
	return heats, l.Total / unit / (2 * heats) * unit
}

// challenge reports whether there is a challenger, which it compiles if one is due.
func (t *tuner) challenge() bool {
	if t.challenger != nil || !t.forced && (t.launches < firstLaunches || t.spent < thrift*t.champion.took) {
		return t.challenger != nil
	}
	i := slices.IndexFunc(t.champion.alternatives, func(o opt.Overruling) bool { return !slices.Contains(t.rejected, o) })
	if i < 0 || t.trials == maxTrials {
		t.briefUpTo.Store(math.MaxInt64)
		return false
	}
	next := t.champion.alternatives[i]
	t.trials, t.spent, t.contest = t.trials+1, 0, contest{}
	if t.challenger = t.compile(append(slices.Clip(t.champion.overrulings), next)); t.challenger == nil || t.challenger.reorders {
		t.challenger, t.rejected = nil, append(t.rejected, next)
	}
	return t.challenger != nil
}

// compete runs heats until the contest is over, and leaves the rest of the launch to the champion.
func (t *tuner) compete(l *backend.Launch, heats, stretch int64) *program {
	b, done := blockOf(l), int64(0)
	for ; heats > 0 && t.challenger != nil; heats-- {
		sides, times := []int{0, 1}, [2]time.Duration{}
		if t.challengerLeads() {
			slices.Reverse(sides)
		}
		for _, side := range sides {
			p, start := [...]*build{t.champion, t.challenger}[side].program, time.Now()
			if p.stretch(l, done, done+stretch); atomic.LoadInt64(&b.Status) != abi.Running {
				return p
			}
			done, times[side] = done+stretch, time.Since(start)
		}
		if t.record(times[0], times[1]); t.isOver() {
			t.conclude()
		}
	}
	if done < b.Total {
		t.champion.stretch(l, done, b.Total)
	}
	return t.champion.program
}

func (t *tuner) conclude() {
	if t.decided(t.challenger, t.isWon()); t.isWon() {
		t.champion = t.challenger
		t.best.Store(t.champion.program)
	} else {
		t.rejected = append(t.rejected, t.challenger.overrulings[len(t.champion.overrulings)])
	}
	t.challenger = nil
}
