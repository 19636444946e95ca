// Package simd emits a kernel as C with GCC and Clang's vector types. Threads
// that are neighbours along x become lanes, and run in lockstep as a gang.
//
// A kernel is emitted in several versions, which plan.go chooses. The general one
// is one vector wide, and runs under a mask, so it serves the ends of rows. The wide
// one interleaves several full vectors, and assumes what holds for nearly all gangs
// (see span.go and guard.go); where that fails it hands its threads to the general
// one. A band is the wide version for several rows at once, and a single one for short rows.
package simd

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// Code is an emitted kernel. Its entry point is described in c/schedule.h.
type Code struct {
	Source    string
	Checks    []*ir.Instr // by the number that a failure reports
	Lanes     int         // the threads in a vector
	Gang      int         // the most threads that run together
	Scratch   int64       // bytes of memory for each worker
	Grouped   bool        // chunks are of groups, not threads
	Strips    bool        // chunks of whole rows are run in strips, and the more rows the better
	GroupSize int64       // 1 unless Grouped
	// Cost is the number of operations in a thread, or 0 if it has loops.
	Cost int
}

// Emit vectorises a linked kernel, for launches that keep to facts.
func Emit(f *ir.Func, facts analysis.Facts, target Target) *Code {
	f, target = opt.NewPipeline(facts, opt.Settings{}).Run(f, opt.Specialise...), target.suited(facts)
	threads := facts.GroupThreads()
	code := &Code{Lanes: target.Lanes, Gang: target.Lanes, Grouped: facts.Grouped(), GroupSize: max(threads, 1)}
	if !ir.Contains(f.Body, ir.Loop) {
		code.Cost = ir.Count(f.Body, 1<<20)
	}
	phases := phasesOf(f, facts)
	memory := newScratch(f, phases, threads)

	var source, table strings.Builder
	fmt.Fprintf(&source, "// Kernel %q for %s.\n// Compile with -fwrapv -fno-strict-aliasing -ffp-contract=off %s\n\n#define LANES %d\n",
		f.Name, target.Name, strings.Join(target.Flags, " "), target.Lanes)
	if code.Grouped {
		fmt.Fprintf(&source, "#define GROUP_X %d\n#define GROUP_Y %d\n#define GROUP_Z %d\n#define ZEROED %d\n#define STATE %d\n#define NEXT_STATE %d\n#define ARGS %d\n",
			facts.Group[0], facts.Group[1], facts.Group[2], memory.zeroed, memory.offsets[memory.state], memory.offsets[memory.next], usedArgs(f))
	}
	if len(memory.counters) > 0 {
		fmt.Fprintf(&source, "#define PENDING %d\n#define PLACES %d\n", memory.pending, pendingPlaces)
	}
	source.WriteString(target.helpers())
	for i, phase := range phases {
		write := func(name string, v *version, inlined bool) string {
			if i > 0 {
				name += fmt.Sprint(i)
			}
			source.WriteString(newWriter(v, facts, code, memory).function(name, inlined))
			code.Gang = max(code.Gang, v.width())
			return name
		}
		p := planOf(phase, facts, target, memory.private)
		general := write("general", p.general, false)
		fmt.Fprintf(&table, "\t{.general = %s", general)
		switch {
		case p.wide == nil:
		case code.Grouped && facts.Group[0] <= shortRow:
			v := cmp.Or(p.band, p.wide)
			fmt.Fprintf(&source, "SHORT_ROWS(rows%d, %s, %d, %s)\n\n", i, write("wide", v, true), v.height, general)
			fmt.Fprintf(&table, ", .rows = rows%d", i)
		case p.band != nil:
			fmt.Fprintf(&table, ", .band = %s, .height = %d", write("band", p.band, false), p.band.height)
			fallthrough
		default:
			fmt.Fprintf(&table, ", .wide = %s, .width = %d", write("wide", p.wide, false), p.wide.width())
		}
		if p.single != nil {
			fmt.Fprintf(&table, ", .single = %s", write("single", p.single, false))
		}
		table.WriteString("},\n")
		if code.Strips = !code.Grouped && (p.strip > 0 || p.band != nil); code.Strips {
			fmt.Fprintf(&source, "#define STRIP %d\n\n", cmp.Or(p.strip, longStrip))
		}
	}
	fmt.Fprintf(&source, "static const struct phase phases[] = {\n%s};\n\n%s", &table, header("schedule"))
	code.Source, code.Scratch = source.String(), memory.shared+memory.private*int64(code.Gang)
	return code
}

// Usual returns what most threads of a specialised kernel run: of each phase, the wide version if there is one.
func Usual(f *ir.Func, facts analysis.Facts) []*ir.Func {
	phases := phasesOf(f, facts)
	for i, phase := range phases {
		p := planOf(phase, facts, Native().suited(facts), 0)
		phases[i] = cmp.Or(p.wide, p.general).f
	}
	return phases
}

func phasesOf(f *ir.Func, facts analysis.Facts) []*ir.Func {
	if !facts.Grouped() {
		return []*ir.Func{f}
	}
	return opt.SplitPhases(analysis.Of(f, facts))
}

// usedArgs counts the words of a launch up to the last that a kernel reads.
func usedArgs(f *ir.Func) int {
	roots := len(f.Roots)
	for roots > 0 && f.Roots[roots-1].Space != ir.Global {
		roots--
	}
	return len(f.Params) + roots
}

// longStrip is for bands, which need whole rows but not strips.
const longStrip = 1 << 24

// shortRow is the longest row of a group for which a call would weigh.
const shortRow = 64
