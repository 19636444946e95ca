// This file checks and times the contenders on one kernel.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/throng/throng/bench/kernels"
)

// After heatRounds, a contender keeps only the variants within heatMargin of
// its best. The margin keeps noise from knocking out the winner.
const (
	heatRounds = 3
	heatMargin = 1.3
)

// A result is one contender's showing on one kernel.
type result struct {
	best  float64 // seconds for one launch and its repeats, or NaN if it has no version of the kernel
	label string  // of the fastest variant
	check check   // of the least accurate one
}

type entrant struct {
	variant
	best time.Duration
}

func measure(kernel string, p kernels.Problem, b batch, contenders []contender, reps int, turn time.Duration) (_ []result, err error) {
	out := newOutput(p.Out)
	// Two launches show whether they run in order, and plain Go may take seconds for each.
	timed := batch{b.launches * max(p.Repeats, 1), b.queued}
	checked := batch{min(timed.launches, 2), b.queued}
	for range checked.launches {
		runPlain(p)
	}
	out.accept()

	results := make([]result, len(contenders))
	teams := make([][]*entrant, len(contenders))
	for i, c := range contenders {
		e, failed := c.enter(kernel, p)
		if errors.Is(failed, errNoVersion) {
			results[i].best = math.NaN()
			continue
		} else if failed != nil {
			return nil, fmt.Errorf("%s: %w", c.name(), failed)
		}
		defer func() { err = errors.Join(err, e.release()) }()
		// These runs also compile the kernel and touch its memory.
		for _, v := range e.variants {
			out.reset()
			if err := cmp.Or(e.push(), v.run(checked), e.pull()); err != nil {
				return nil, fmt.Errorf("%s: %w", c.name(), err)
			}
			results[i].check = worse(results[i].check, out.compare(p.Tolerance))
			teams[i] = append(teams[i], &entrant{v, math.MaxInt64})
		}
	}

	runtime.GC() // or the last kernel's data is collected during this one's runs
	for round := range reps {
		// Taking turns gives every contender the same spells of noise.
		for i, team := range teams {
			if len(team) == 0 {
				continue
			}
			if err := takeTurn(team, timed, turn); err != nil {
				return nil, fmt.Errorf("%s: %w", contenders[i].name(), err)
			}
			winner := slices.MinFunc(team, func(a, b *entrant) int { return cmp.Compare(a.best, b.best) })
			results[i].best, results[i].label = winner.best.Seconds()/float64(b.launches), winner.label
			if round+1 == heatRounds {
				teams[i] = slices.DeleteFunc(team, func(e *entrant) bool { return e.best.Seconds() > heatMargin*winner.best.Seconds() })
			}
		}
	}
	runtime.KeepAlive(p.Args) // peers hold only their addresses
	return results, nil
}

// takeTurn times each of a contender's variants, again until least has passed. That gives one
// with few variants as long to warm up as one with many: memory takes several runs to reach its speed.
func takeTurn(team []*entrant, b batch, least time.Duration) error {
	for began := time.Now(); ; {
		for _, e := range team {
			start := time.Now()
			if err := e.run(b); err != nil {
				return err
			}
			e.best = min(e.best, time.Since(start))
		}
		if time.Since(began) >= least {
			return nil
		}
	}
}
