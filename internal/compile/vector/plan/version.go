package plan

// What is decided for each version, once its gang has a shape.

import (
	"fmt"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/combine"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

// A Shape is that of a gang. Scalar code has one of each.
type Shape struct {
	Lanes, Vectors int
	Height         int // the rows that it takes threads from
}

// Width is the number of threads that a gang takes from a row.
func (s Shape) Width() int { return s.Lanes * s.Vectors }

func (s Shape) String() string { return fmt.Sprintf("%dx%dx%d", s.Lanes, s.Vectors, s.Height) }

// A Version is a phase in ir.GangForm, and how its gangs run. One that has a Span runs only full gangs.
type Version struct {
	*ir.Func
	Shape
	Shapes *analysis.Uniformity
	Live   *analysis.Liveness
	// Loops are those that a lone thread calls, by name.
	Loops map[string]*Loop
	// Align is a power of two, no more than the width, of which each gang's first x is a multiple; or else 0.
	Align int
	// Overlap says that threads may run twice: to reach the end of a span, or an aligned address.
	Overlap bool
	// Streams are the stores that go round the cache, if the launch's output would not stay there anyway.
	Streams map[*ir.Instr]bool
	// SkipIdle says that a gang which does nothing that depends on its threads ends the span.
	// Most do not in the last steps of a reduction, and then neither would the rest.
	SkipIdle bool
}

var (
	overlapOption = opt.DefineOption("overlap-gangs")
	streamOption  = opt.DefineOption("stream-stores")
	idleOption    = opt.DefineOption("skip-idle")
)

// lightCycles is about how long a core takes to move a few words of memory. Memory sets the pace of a light version.
const lightCycles = 4

func (p planner) version(f *ir.Func, s Shape, light bool) *Version {
	v, row, width := &Version{Shape: s}, p.Facts.Group[0], int64(s.Width())
	if p.Facts.Interruptible {
		f = p.Run(f, pollsPass)
	}
	if versioning.SpanOf(f) >= 0 && width > 1 {
		if f = p.Run(f, combine.GroupFields); s.Vectors%2 == 0 {
			f = p.Run(f, combine.Demote)
		}
		v.Overlap = (row == 0 || row%width != 0) && analysis.Idempotent(f) && p.Allows(overlapOption)
		v.SkipIdle = row > width && p.Allows(idleOption)
	}
	if width > 1 {
		f = p.Run(f, combine.TransposeStores)
	}
	if width > 1 && p.plan.Target.IsAVX() {
		f = p.Run(f, combine.Reduce)
	}
	v.Func, v.Live, v.Shapes = f, p.Analyse(f).Liveness(), p.Analyse(f).Uniformity()
	if width == 1 {
		v.Shapes = new(analysis.Uniformity) // to a lone thread, everything is uniform
	}
	if light && v.Overlap && row == 0 && p.plan.Target.IsAVX() {
		if streams := findStreams(f, v.Shapes); len(streams) > 0 && p.Allows(streamOption) {
			v.Streams = streams
		}
	}
	return v
}

// findStreams finds the stores of whole vectors that each thread makes once, to memory that nothing reads.
func findStreams(f *ir.Func, shapes *analysis.Uniformity) map[*ir.Instr]bool {
	streams, loaded := map[*ir.Instr]bool{}, ir.RootsOf(f.Body, ir.Load)
	for in, runs := range analysis.Weighted(f.Body) {
		if in.Op == ir.Store && runs == 1 && in.Root.Alone && !loaded[in.Root] && !shapes.Masked[in] &&
			in.AccessSize() >= 4 && shapes.Of(in.Args[0]).Stride == in.AccessSize() {
			streams[in] = true
		}
	}
	return streams
}
