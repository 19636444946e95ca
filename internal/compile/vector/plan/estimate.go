package plan

// Costs that count on how long each loop runs.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/vector/loops"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

type estimate struct {
	planner
	f       *analysis.Func
	counted map[*ir.Instr]*loops.Counted
	copies  []*ir.Root // that loops.CacheRows has added
	unrolls bool       // ofGang has counted on loops.UnrollRows
}

func (p planner) estimate(f *analysis.Func) *estimate {
	e := &estimate{planner: p, f: f, counted: map[*ir.Instr]*loops.Counted{}}
	for in := range ir.All(f.Body) {
		if in.Op == ir.Loop {
			e.counted[in] = loops.Count(f, in)
		}
	}
	return e
}

// ofGang is the cost of a thread, in cycles, with threads as lanes.
func (e *estimate) ofGang() float64 {
	return e.inGang(versioning.PerGang(e.f.Func), vectorCosts(e.f, e.throughput()))
}

// trips guesses how often a loop runs. A bound that all threads share is a row's length, and mostly longer than one from data.
func (e *estimate) trips(loop *ir.Instr) float64 {
	const unknown, ofData, ofAll = 16, 32, 128
	c, guess := e.counted[loop], float64(ofAll)
	if c == nil {
		return min(unknown, e.f.MaxTrips(loop))
	}
	if n, known := c.Trips(); known && n < ofAll*ofAll {
		guess = float64(n)
	} else if e.f.Uniformity().Partial[loop] {
		guess = ofData
	}
	return min(guess, e.f.MaxTrips(loop))
}

func (e *estimate) inGang(region []*ir.Instr, each costs) (cycles float64) {
	for _, in := range region {
		body := e.inGang(in.Body, each)
		if in.Op != ir.Loop {
			cycles += each(in) + body
			continue
		}
		trips := e.trips(in)
		if slices.ContainsFunc(in.Body, func(in *ir.Instr) bool { return in.Op == ir.Store && slices.Contains(e.copies, in.Root) }) {
			continue // it runs once, unlike what is around it
		}
		if c := e.counted[in]; c != nil && !slices.Contains(e.Off, loops.UnrollRows.Name) {
			if rows, times := c.Rows(); rows != nil && trips >= float64(times) {
				// Threads with rows of different lengths soon go on one element at a time.
				unrolled := trips - float64(times)/2
				if n, known := c.Trips(); e.f.Uniformity().Partial[in] {
					unrolled = trips / 2
				} else if known {
					unrolled = max(trips-float64(n%int64(times)), 0)
				}
				cycles, trips, e.unrolls = cycles+unrolled*e.unrolled(c, rows, each), trips-unrolled, true
			}
		}
		cycles += trips * body
	}
	return cycles
}

func (e *estimate) unrolled(c *loops.Counted, rows []*ir.Instr, each costs) (cycles float64) {
	for _, in := range c.Loop.Body {
		switch {
		case slices.Contains(rows, in):
			cycles += pieceByte*float64(in.AccessSize()) + 1/float64(e.throughput())
		case !c.IsSettled(in) && (len(in.Results) != 1 || !c.IsLinear(in.Result())):
			cycles += each(in) + e.inGang(in.Body, each)
		}
	}
	return cycles
}
