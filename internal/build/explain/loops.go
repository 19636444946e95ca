package explain

// How cpu runs each loop, and what holds it back.

import (
	"cmp"
	"iter"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/vector/loops"
	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/ir"
)

// A step is what a version makes of an instruction.
type step struct {
	runs   string // if it is a loop
	inLoop bool
	root   *ir.Root
	offset analysis.Shape // from lane to lane
}

// steps iterates over what a version runs most of the time. That leaves out the loops that only finish what others have begun.
func steps(v *plan.Version) iter.Seq2[*ir.Instr, step] {
	return func(yield func(*ir.Instr, step) bool) {
		w := walker{yield: yield, begun: map[*ir.Pos]bool{}, outlined: map[*ir.Pos]*plan.Loop{}}
		for _, loop := range v.Loops {
			w.outlined[loop.Loop.Pos] = loop
		}
		lanes := "threads"
		if v.Width() == 1 {
			lanes = ""
		}
		w.version(v, lanes, nil)
	}
}

type walker struct {
	yield    func(*ir.Instr, step) bool
	stopped  bool
	begun    map[*ir.Pos]bool
	outlined map[*ir.Pos]*plan.Loop
}

func (w *walker) emit(in *ir.Instr, s step) { w.stopped = w.stopped || !w.yield(in, s) }

// version is told what its lanes are, and which roots its own stand for.
func (w *walker) version(v *plan.Version, lanes string, roots map[*ir.Root]*ir.Root) {
	shapes := analysis.FindUniformity(v.Func)
	var region func([]*ir.Instr, bool)
	region = func(body []*ir.Instr, inLoop bool) {
		for _, in := range body {
			switch loop := v.Loops[in.Sym]; {
			case in.Op == ir.Call:
				w.call(loop)
			case in.Op == ir.Loop && in.Pos != nil && (w.begun[in.Pos] || roots == nil && w.outlined[in.Pos] != nil):
				if w.outlined[in.Pos] != nil {
					w.call(w.outlined[in.Pos])
				}
			case in.Op == ir.Loop:
				w.emit(in, step{runs: lanes})
				region(in.Body, true)
				w.begun[in.Pos] = hasPieces(in)
			case in.Op.IsAccess():
				w.emit(in, step{root: cmp.Or(roots[in.Root], in.Root), offset: shapes.Of(in.Args[0])})
			default:
				w.emit(in, step{inLoop: inLoop})
				region(in.Body, inLoop)
			}
		}
	}
	region(v.Body, roots != nil)
}

func (w *walker) call(loop *plan.Loop) {
	if w.begun[loop.Loop.Pos] {
		return
	}
	runs := "its iterations"
	if loop.Scan {
		runs = "its bytes"
	}
	w.emit(loop.Loop, step{runs: runs})
	w.version(cmp.Or(loop.Main, loop.Tail), "an outer loop's iterations", loop.Roots)
	w.begun[loop.Loop.Pos] = true
}

func hasPieces(loop *ir.Instr) bool {
	for in := range ir.All(loop.Body) {
		if in.Sym == ir.Piece && in.Op.IsAccess() {
			return true
		}
	}
	return false
}

// describeLoop is given what its lanes are, if it has any, and perhaps why they are not its own iterations.
func describeLoop(lanes string, obstacle *loops.Obstacle) string {
	text := "loop with " + lanes + " as lanes"
	if lanes == "" {
		text = "loop in scalar code"
	}
	switch {
	case obstacle == nil:
		return text
	case obstacle.Remedy == "":
		return text + ", since " + obstacle.Cause
	}
	return text + ", since " + obstacle.Cause + " (" + obstacle.Remedy + ")"
}
