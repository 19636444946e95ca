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
	*estimate
	outlined map[*ir.Instr]*Loop // whose iterations would be lanes
	unrolls  bool                // threads as lanes would move rows in pieces
	cached   *ir.Func            // for threads as lanes

	threadLanes, loopLanes, scalars float64
}

// weigh returns nil if no loop has to gather or scatter while threads are lanes.
func (p planner) weigh(f *analysis.Func) *strategy {
	if !p.Forces(loopLanesOption) && p.Facts.Group[0] != 1 && !gathersInLoop(f) {
		return nil
	}
	s := &strategy{estimate: p.estimate(f), outlined: map[*ir.Instr]*Loop{}, cached: p.Run(f.Func, loops.CacheRows, loops.PackPanels)}
	gang := p.estimate(p.Analyse(s.cached))
	gang.copies = s.cached.Roots[len(f.Roots):]
	s.threadLanes = gang.ofGang()
	s.loopLanes, s.scalars = s.alone(versioning.PerGang(f.Func), scalarCosts(f))
	s.unrolls = gang.unrolls || s.cached != f.Func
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

// alone returns the costs of a region for a lone thread: with the best of its loops as lanes, and with none.
func (s *strategy) alone(region []*ir.Instr, each costs) (cycles, scalar float64) {
	for _, in := range region {
		body, scalarBody := s.alone(in.Body, each)
		if in.Op != ir.Loop {
			cycles, scalar = cycles+each(in)+body, scalar+each(in)+scalarBody
			continue
		}
		trips := s.trips(in)
		body, scalar = trips*max(body, latency(in)), scalar+trips*max(scalarBody, latency(in))
		if loop := s.outline(in, trips, body); loop != nil {
			for inner := range ir.All(in.Body) {
				delete(s.outlined, inner)
			}
			s.outlined[in], body = loop, loop.cost(trips)
		}
		cycles += body
	}
	return cycles, scalar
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
		s.plan.Obstacles[in.Pos] = &loops.Obstacle{Cause: "its length is not known when it starts"}
		return nil
	}
	o, obstacle := s.counted[in].Outline(fmt.Sprint(s.f.Name, " loop ", s.f.Order().Place(in)))
	var loop *Loop
	if obstacle == nil {
		loop, obstacle = s.prepare(o)
	}
	switch {
	case obstacle != nil:
		s.plan.Obstacles[in.Pos] = obstacle
	case loop.cost(trips) < cycles || s.Forces(loopLanesOption):
		return loop
	}
	return nil
}

// forThreads returns the function that threads as lanes are to run, of which f is the plain form.
func (p planner) forThreads(s *strategy, f *ir.Func) (cached *ir.Func) {
	if s == nil {
		cached = p.Run(f, loops.PackPanels)
	} else {
		cached = s.cached
	}
	p.plan.Scratch.admit(cached, len(f.Roots))
	return cached
}

// prefersLoops reports whether threads are to run one at a time, with their loops as lanes.
func (s *strategy) prefersLoops() bool {
	switch {
	case s == nil || len(s.outlined) == 0:
		return false
	case s.Facts.Group[0] == 1 || s.Forces(loopLanesOption):
		return true
	case s.Forces(threadLanesOption) || s.Forces(scalarOption):
		return false
	case s.loopLanes < s.threadLanes:
		s.offerLanes(threadLanesOption, s.threadLanes, s.loopLanes)
		s.offerLanes(scalarOption, s.scalars, s.loopLanes)
		return true
	}
	s.offerLanes(loopLanesOption, s.loopLanes, s.threadLanes)
	return false
}

// staysScalar reports whether no lanes at all beat threads as lanes, whose wide version takes some cycles.
func (p planner) staysScalar(s *strategy, f *analysis.Func, cycles float64, how traversal) bool {
	scalar := scalarCost(f)
	if s != nil && s.unrolls {
		scalar, cycles = s.scalars, s.threadLanes // the wide version has its loops twice
	}
	switch {
	case p.Facts.Group[0] == 1 || p.Forces(scalarOption) && p.Allows(scalarOption):
		return true
	case p.Forces(threadLanesOption):
		return false
	case how == alongRows && scalar < cycles && p.Allows(scalarOption):
		p.offerLanes(threadLanesOption, cycles, scalar)
		return true
	}
	p.offerLanes(scalarOption, scalar, cycles)
	return false
}

// alongLoops plans a phase for that, given the strategy for its fast version.
func (p planner) alongLoops(f *ir.Func, s *strategy) Phase {
	one := Shape{1, 1, 1}
	for _, loop := range s.outlined {
		// Which version runs a thread depends on timing, and so must not decide the order of its sums.
		if slices.ContainsFunc(loop.Reductions, func(r loops.Reduction) bool { return r.Op == ir.FAdd }) {
			p.plan.Reorders = true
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
			loop.finish(s.planner)
			calls[in], named[loop.Body.Name] = loop.Call, loop
		}
	}
	f := opt.Sweep(loops.MakeCalls(s.f.Func, calls))
	s.Show(string(loopLanesOption), f)
	v := s.planner.version(f, Shape{1, 1, 1}, false)
	v.Loops = named
	return v
}
