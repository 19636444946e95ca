package plan

// Making room for the ways in which a worker may update a tally: see abi.Tally.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/ir"
)

var talliesOption = opt.DefineOption("privatise-counters")

// LogEntries is how many additions a log holds. They take long beside handing over a lock and a small tally.
const LogEntries = 4096

const logSize = abi.CacheLine + 16*LogEntries

func (p planner) planTallies(f *ir.Func) {
	s, tallies := &p.plan.Scratch, analysis.Tallies(f)
	if len(tallies) == 0 || !p.Allows(talliesOption) {
		return
	}
	s.Logged = map[*ir.Root]bool{}
	for i, root := range f.Roots {
		if t, ok := tallies[root]; ok {
			s.Logged[root] = t.Blind && p.plan.Target.IsAVX() // a lock needs a Fence
			s.Tallies = append(s.Tallies, abi.Tally{Root: i, Word: s.Shared, Adds: t.Adds, MayLog: s.Logged[root], Sum: t.Sum})
			s.Shared += 8
		}
	}
	for in := range ir.All(f.Body) {
		if s.Logged[in.Root] && !slices.Contains(s.Logs, analysis.ArithmeticType(in)) {
			s.Logs = append(s.Logs, analysis.ArithmeticType(in))
		}
	}
	s.logs = (s.Shared + abi.CacheLine - 1) &^ (abi.CacheLine - 1)
	s.Shared = s.logs + int64(len(s.Logs))*logSize
}

// LogOf returns where the log of a type lies.
func (s *Scratch) LogOf(t ir.Type) int64 { return s.logs + int64(slices.Index(s.Logs, t))*logSize }
