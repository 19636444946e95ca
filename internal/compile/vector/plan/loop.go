package plan

// The versions of a loop whose iterations are lanes.

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/loops"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

var scanOption = opt.DefineOption("scan-bytes")

// A Loop is one of a lone thread's. Both its versions have a span.
type Loop struct {
	loops.Call
	// Main runs full gangs, and then Tail runs the rest, a masked vector at a time. Either may be nil.
	Main, Tail *Version
	// Scan says that they are as loops.IsScan says.
	Scan bool

	planner planner
	fast    *ir.Func
	each    float64 // cycles for an iteration
}

// prepare makes the fast version of a loop's body, and finds its cost.
func (p planner) prepare(o *loops.Outlined) (*Loop, *loops.Obstacle) {
	o.Narrow()
	l := &Loop{Call: loops.Call{Outlined: o}, planner: planner{opt.NewPipeline(o.Facts, p.Settings), &Plan{Target: p.plan.Target, Facts: o.Facts}}}
	p = l.planner
	p.Show("outline", o.Body)
	split := p.Run(p.Run(o.Body, splitting...), versioning.GuardLoops)
	f := p.Run(p.Run(split, loops.UnrollRows), guarding...)
	if versioning.SpanOf(f) < 0 || ir.Contains(f.Body, ir.Check) || !ir.Contains(f.Body[len(f.Body)-1:], ir.Return) {
		return nil, &loops.Obstacle{Cause: "a bounds check comes after a store"}
	}
	if p.plan.Target.IsAVX() && loops.IsScan(p.Analyse(f), versioning.PerGang(f), o.Reductions) && p.Allows(scanOption) {
		l.Scan, l.fast, l.each = true, f, 0.05
		return l, nil
	}
	l.fast = p.Run(p.Run(f, narrowing...), merging...)
	if l.each = vectorCost(p.Analyse(l.fast), p.throughput()); ir.Contains(split.Body, ir.Loop) {
		l.each = p.estimate(p.Analyse(split)).ofGang()
	}
	return l, nil
}

// cost includes counting the iterations, a last vector that is mostly idle, and combining the lanes.
func (l *Loop) cost(trips float64) float64 {
	const counting, folding = 6, 4
	cycles := counting + l.each*(trips+float64(l.planner.throughput())/2)
	for _, r := range l.Reductions {
		if cycles += folding; r.IsSearch() {
			cycles += 4 * folding
		}
	}
	return cycles
}

// finish makes the versions, given the kernel's planner.
func (l *Loop) finish(outer planner) {
	p, lanes := l.planner, l.planner.plan.Target.Lanes()
	guarded := ir.Contains(versioning.PerGang(l.fast), ir.Guard)
	l.Whole = !l.Scan && !ir.Contains(l.fast.Body, ir.Guard) && l.fast.Body[versioning.SpanOf(l.fast)].Args[0].Is(versioning.Endless)
	if l.Scan {
		l.Main, l.Tail = p.masked(l.fast, loops.ScanLanes), p.masked(l.fast, loops.ScanLanes)
		l.Lanes, l.Fewest = loops.ScanLanes, 3
		return
	}
	// A guard gives up a whole vector, of which the loop itself must then find the lane.
	if l.Fewest = int(l.cost(0)/4) + 2; guarded {
		l.Patience = lanes
	}
	most := maxGang
	trips, known := l.Trips()
	if known {
		most = powerOfTwoIn(int(trips) / lanes)
	}
	vectors := outer.interleave(l.interleaving(p.Analyse(l.fast)), most)
	if l.Lanes = lanes * max(vectors, 1); vectors > 0 {
		l.Main = p.version(l.fast, Shape{lanes, vectors, 1}, false)
	}
	if !known || !l.Whole || trips%int64(l.Lanes) != 0 || trips > l.Facts.Size[0] || l.HasChecks() {
		l.Tail = p.masked(l.fast, lanes)
	}
}

// interleaving counts the lanes of reductions as carried.
func (l *Loop) interleaving(f *analysis.Func) int {
	t, carried := l.planner.plan.Target, int64(1)
	for _, r := range l.Reductions {
		if carried += r.Type.Size() / 4; r.IsSearch() {
			carried++
		}
	}
	return min(interleaving(f, 0, t), max(powerOfTwoIn(t.Registers*3/4/int(carried)), 1))
}

// masked returns a version that has had none of the passes which count on full gangs.
func (p planner) masked(f *ir.Func, lanes int) *Version {
	if p.Facts.Interruptible {
		f = p.Run(f, pollsPass)
	}
	return &Version{Func: f, Shape: Shape{lanes, 1, 1}, Shapes: p.Analyse(f).Uniformity(), Live: p.Analyse(f).Liveness()}
}
