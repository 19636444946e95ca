package plan

// Choosing the lanes of a kernel whose threads walk through memory of their own.

import (
	"fmt"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/loops"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

var loopLanesOption = opt.DefineOption("loop-lanes")

// A strategy has the costs of a thread, in cycles, for each choice of lanes.
type strategy struct {
	planner
	f       *analysis.Func
	counted map[*ir.Instr]*loops.Counted
	// outlined has the loops whose iterations would be lanes, and obstacles some that cannot.
	outlined  map[*ir.Instr]*Loop
	obstacles map[*ir.Instr]*loops.Obstacle
	unrolls   bool // threads as lanes would move rows in pieces

	threadLanes, loopLanes float64
}

// weigh returns nil if no loop has to gather or scatter while threads are lanes.
func (p planner) weigh(f *analysis.Func) *strategy {
	if !p.Forces(loopLanesOption) && p.Facts.Group[0] != 1 && !gathersInLoop(f) {
		return nil
	}
	s := &strategy{planner: p, f: f, counted: map[*ir.Instr]*loops.Counted{}, outlined: map[*ir.Instr]*Loop{}, obstacles: map[*ir.Instr]*loops.Obstacle{}}
	for in := range ir.All(f.Body) {
		if in.Op == ir.Loop {
			s.counted[in] = loops.Count(f, in)
		}
	}
	body := versioning.PerGang(f.Func)
	s.threadLanes, s.loopLanes = s.inGang(body, vectorCosts(f, p.throughput())), s.alone(body, scalarCosts(f))
	return s
}

// throughput is the lanes that a cycle's work has. Many processors take two cycles over a vector of 512 bits.
func (p planner) throughput() int { return min(p.plan.Target.Lanes(), 8) }

func gathersInLoop(f *analysis.Func) bool {
	for in, runs := range analysis.Weighted(f.Body) {
		if runs > 1 && in.Op.IsAccess() && !isWhole(in, f.Uniformity()) {
			return true
		}
	}
	return false
}

// trips guesses how often a loop runs. A bound that all threads share is a row's length, and mostly longer than one from data.
func (s *strategy) trips(loop *ir.Instr) float64 {
	const unknown, ofData, ofAll = 16, 32, 128
	c, guess := s.counted[loop], float64(ofAll)
	if c == nil {
		return min(unknown, s.f.MaxTrips(loop))
	}
	if n, known := c.Trips(); known && n < ofAll*ofAll {
		guess = float64(n)
	} else if s.f.Uniformity().Partial[loop] {
		guess = ofData
	}
	return min(guess, s.f.MaxTrips(loop))
}

// inGang is the cost of a region with threads as lanes.
func (s *strategy) inGang(region []*ir.Instr, each costs) (cycles float64) {
	for _, in := range region {
		body := s.inGang(in.Body, each)
		if in.Op != ir.Loop {
			cycles += each(in) + body
			continue
		}
		trips := s.trips(in)
		if c := s.counted[in]; c != nil && !slices.Contains(s.Off, loops.UnrollRows.Name) {
			if rows, times := c.Rows(); rows != nil && trips >= float64(times) {
				// Threads with rows of different lengths soon go on one element at a time.
				unrolled := trips - float64(times)/2
				if s.f.Uniformity().Partial[in] {
					unrolled = trips / 2
				}
				cycles, trips, s.unrolls = cycles+unrolled*s.unrolled(c, rows, each), trips-unrolled, true
			}
		}
		cycles += trips * body
	}
	return cycles
}

func (s *strategy) unrolled(c *loops.Counted, rows []*ir.Instr, each costs) (cycles float64) {
	for _, in := range c.Loop.Body {
		switch {
		case slices.Contains(rows, in):
			cycles += pieceByte*float64(in.AccessSize()) + 1/float64(s.throughput())
		case !c.IsSettled(in) && (len(in.Results) != 1 || !c.IsLinear(in.Result())):
			cycles += each(in) + s.inGang(in.Body, each)
		}
	}
	return cycles
}

// alone is the cost of a region for a lone thread, with the best of its loops as lanes.
func (s *strategy) alone(region []*ir.Instr, each costs) (cycles float64) {
	for _, in := range region {
		body := s.alone(in.Body, each)
		if in.Op != ir.Loop {
			cycles += each(in) + body
			continue
		}
		trips := s.trips(in)
		body = trips * max(body, latency(in))
		if loop := s.outline(in, trips, body); loop != nil {
			for inner := range ir.All(in.Body) {
				delete(s.outlined, inner)
			}
			s.outlined[in], body = loop, loop.cost(trips)
		}
		cycles += body
	}
	return cycles
}

// latency is how long an iteration must wait for the last one's floats.
func latency(loop *ir.Instr) float64 {
	const ofFloat = 3
	if slices.ContainsFunc(loop.Last().Args, func(v *ir.Value) bool { return v.Op().Is(ir.FloatArith) }) {
		return ofFloat
	}
	return 0
}

// outline returns a loop with its iterations as lanes, if that costs less than some cycles.
func (s *strategy) outline(in *ir.Instr, trips, cycles float64) *Loop {
	if s.counted[in] == nil {
		s.obstacles[in] = &loops.Obstacle{Cause: "its length is not known when it starts"}
		return nil
	}
	o, obstacle := s.counted[in].Outline(fmt.Sprint(s.f.Name, " loop ", s.f.Order().Place(in)))
	var loop *Loop
	if obstacle == nil {
		loop, obstacle = s.prepare(o)
	}
	switch {
	case obstacle != nil:
		s.obstacles[in] = obstacle
	case loop.cost(trips) < cycles || s.Forces(loopLanesOption):
		return loop
	}
	return nil
}

// prefersLoops reports whether threads are to run one at a time, with their loops as lanes.
func (s *strategy) prefersLoops() bool {
	return s != nil && len(s.outlined) > 0 && (s.loopLanes < s.threadLanes || s.Facts.Group[0] == 1 || s.Forces(loopLanesOption))
}

// prefersScalars reports whether no lanes at all beat threads as lanes, whose wide version takes some cycles.
func (s *strategy) prefersScalars(f *analysis.Func, cycles float64) bool {
	if s != nil && s.unrolls {
		return s.loopLanes < s.threadLanes // the wide version has its loops twice
	}
	return scalarCost(f) < cycles
}

// alongLoops plans a phase for that, given the strategy for its fast version.
func (p planner) alongLoops(f *ir.Func, s *strategy) Phase {
	one := Shape{1, 1, 1}
	for _, loop := range s.outlined {
		// Which version runs a thread depends on timing, and so must not decide the order of its sums.
		if slices.ContainsFunc(loop.Reductions, func(r loops.Reduction) bool { return r.Op == ir.FAdd }) {
			if s = p.weigh(p.Analyse(f)); s != nil {
				return Phase{General: s.version()}
			}
			return Phase{General: p.version(f, one, false)}
		}
	}
	return Phase{General: p.version(f, one, false), Wide: s.version()}
}

func (s *strategy) version() *Version {
	calls, named := map[*ir.Instr]loops.Call{}, map[string]*Loop{}
	for in := range ir.All(s.f.Body) {
		if loop := s.outlined[in]; loop != nil {
			loop.finish()
			calls[in], named[loop.Body.Name] = loop.Call, loop
		}
	}
	f := opt.Sweep(loops.MakeCalls(s.f.Func, calls))
	s.Show(string(loopLanesOption), f)
	v := s.planner.version(f, Shape{1, 1, 1}, false)
	v.Loops = named
	return v
}
