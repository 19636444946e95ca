package explain

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/soften"
	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// What each line of Go costs.

// A place is a line of the user's, inside or outside the kernel's loops.
type place struct {
	file  string
	line  int
	loops int // 1 if it is in any
}

// A cost is what is left of a place.
type cost struct {
	place
	accesses             map[string][]string // names, by pattern
	runs                 []string            // how the loops that start here do
	float64s             int
	cpuChecks, gpuChecks int
}

func (k kernel) costs() []*cost {
	// Barriers cut loops up on the cpu, so they are looked for beforehand.
	loops := map[*ir.Pos]int{}
	markLoops(k.f.Body, 0, loops)
	costs := map[place]*cost{}
	at := func(in *ir.Instr) *cost {
		pos := linker.UserLine(in)
		p := place{pos.File, pos.Line, loops[in.Pos]}
		if costs[p] == nil {
			costs[p] = &cost{place: p, accesses: map[string][]string{}}
		}
		return costs[p]
	}
	for in := range ir.All(k.f.Body) {
		if soften.Emulates(in) {
			at(in).float64s++
		}
	}
	for _, check := range k.unprovedOnGPUs() {
		at(check).gpuChecks++
	}
	unseen := boundsChecks(k.f)
	planned := plan.New(k.f, target.Native(), opt.NewPipeline(k.facts, opt.Settings{}))
	for _, phase := range planned.Phases {
		for in, step := range steps(phase.Usual()) {
			switch {
			case in.Op == ir.Loop && in.Pos != nil:
				c := at(in)
				c.runs = append(c.runs, describeLoop(step.runs, planned.Obstacles[in.Pos]))
			case loops[in.Pos] > 0 && !step.inLoop && !in.Op.IsAccess() && !k.facts.Grouped(): // it is made once, before its loop
			case (in.Op == ir.Check || in.Op == ir.Guard) && unseen[in.Pos] != nil:
				at(in).cpuChecks++
				delete(unseen, in.Pos)
			case in.Op.IsAccess() && slices.Contains(k.f.Roots, step.root):
				if how := pattern(in, step.offset); how != "" {
					at(in).accesses[how] = append(at(in).accesses[how], k.name(step.root))
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(costs), func(a, b *cost) int {
		return cmp.Or(cmp.Compare(a.file, b.file), a.line-b.line, a.loops-b.loops)
	})
}

func markLoops(region []*ir.Instr, inside int, loops map[*ir.Pos]int) {
	for _, in := range region {
		loops[in.Pos] = max(loops[in.Pos], inside)
		if in.Op == ir.Loop {
			markLoops(in.Body, 1, loops)
		} else {
			markLoops(in.Body, inside, loops)
		}
	}
}

// pattern words an access, unless neighbouring threads use one element or neighbouring ones.
func pattern(in *ir.Instr, offset analysis.Shape) string {
	size := in.AccessSize()
	// Each thread has its own private memory, so only one offset for all of them is a whole vector.
	scattered := offset.Varying || in.Root.Space == ir.Private && !offset.Uniform()
	switch {
	case in.Op.IsAtomic():
		return "atomic on"
	case in.Sym == ir.Piece && in.Op == ir.Load:
		return "transposed load from"
	case in.Sym == ir.Piece:
		return "transposed store to"
	case scattered && in.Op == ir.Load:
		return "gather from"
	case scattered:
		return "scatter to"
	case offset.Uniform(), offset.Stride == size, offset.Stride == -size && in.Op == ir.Load:
		return ""
	case in.Op == ir.Load:
		return "strided load from"
	}
	return "strided store to"
}

func (c *cost) label() string {
	if c.line == 0 {
		return "no line"
	}
	label := strings.TrimSuffix(linker.Position(&ir.Pos{File: c.file, Line: c.line}), ":0")
	if filepath.IsAbs(label) {
		label = filepath.Join(filepath.Base(filepath.Dir(label)), filepath.Base(label))
	}
	if c.loops > 0 {
		label += " (loop)"
	}
	return label
}

func (c *cost) String() string {
	items := slices.Compact(c.runs)
	for _, how := range slices.Sorted(maps.Keys(c.accesses)) {
		items = append(items, how+" "+list(c.accesses[how]))
	}
	if c.float64s > 0 {
		items = append(items, count(c.float64s, "float64 operation"))
	}
	switch cpu, gpu := count(c.cpuChecks, "bounds check"), count(c.gpuChecks, "bounds check"); {
	case c.cpuChecks+c.gpuChecks == 0:
	case cpu == gpu:
		items = append(items, cpu)
	case c.gpuChecks == 0:
		items = append(items, cpu+" on cpu")
	case c.cpuChecks == 0:
		items = append(items, gpu+" on GPUs")
	default:
		items = append(items, fmt.Sprintf("%s on cpu and %d on GPUs", cpu, c.gpuChecks))
	}
	return strings.Join(items, "; ")
}
