// Package simd emits a kernel as C with GCC and Clang's vector types. Threads
// that are neighbours along x become lanes, and run in lockstep as a gang.
//
// A kernel is emitted in two or three versions, which plan.go chooses. The general one
// is one vector wide, and runs under a mask, so it serves the ends of rows. The wide
// one interleaves several full vectors, and assumes what holds for nearly all gangs
// (see span.go and guard.go); where that fails it hands its threads to the general
// one. A band is the wide version for several rows at once.
package simd

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/opt"
)

var (
	//go:embed c/prelude.h
	prelude string
	//go:embed c/vector.h
	vectorHelpers string
	//go:embed c/memory.h
	memoryHelpers string
	//go:embed c/fields.h
	fieldHelpers string
	//go:embed c/atomic.h
	atomicHelpers string
	//go:embed c/schedule.h
	scheduler string
)

// A Target is a vector unit.
type Target struct {
	Name  string
	Lanes int      // of 32 bits, in one vector
	Flags []string // for the C compiler
}

// Native returns the best target that this machine runs.
func Native() Target {
	switch x := cpu.X86; {
	case x.HasAVX2 && x.HasFMA && x.HasBMI1 && x.HasBMI2 && x.HasPOPCNT:
		return Target{"AVX2", 8, []string{"-mavx2", "-mfma", "-mbmi", "-mbmi2", "-mpopcnt"}}
	case x.HasSSE42:
		return Target{"SSE4.2", 4, []string{"-msse4.2"}}
	case cpu.ARM64.HasASIMD:
		return Target{"NEON", 4, nil}
	}
	return Target{"128-bit vectors", 4, nil}
}

// Code is an emitted kernel. Its entry point is described in c/schedule.h.
type Code struct {
	Source    string
	Checks    []*ir.Instr // by the number that a failure reports
	Gang      int         // the most threads that run together
	Scratch   int64       // bytes of memory for each worker
	Grouped   bool        // chunks are of groups, not threads
	Strips    bool        // chunks of whole rows are run in strips, and the more rows the better
	GroupSize int64       // 1 unless Grouped
	// Cost is the number of operations in a thread, or 0 if it has loops.
	Cost int
}

// Emit vectorises a linked kernel, for launches that keep to facts.
func Emit(f *ir.Func, facts opt.Facts, target Target) *Code {
	f = opt.Specialise(f, facts)
	threads := facts.GroupThreads()
	code := &Code{Gang: target.Lanes, Grouped: facts.Grouped(), GroupSize: max(threads, 1)}
	if !ir.Contains(f.Body, ir.Loop) {
		code.Cost = ir.Count(f.Body, 1<<20)
	}
	phases := phasesOf(f, facts)
	memory := newScratch(f, phases, threads)

	var source, table strings.Builder
	fmt.Fprintf(&source, "// Kernel %q for %s.\n// Compile with -fwrapv -fno-strict-aliasing -ffp-contract=off %s\n\n#define LANES %d\n",
		f.Name, target.Name, strings.Join(target.Flags, " "), target.Lanes)
	if code.Grouped {
		states := phases[0].Roots[len(f.Roots):]
		fmt.Fprintf(&source, "#define GROUP_X %d\n#define GROUP_Y %d\n#define GROUP_Z %d\n#define ZEROED %d\n#define STATE %d\n#define NEXT_STATE %d\n",
			facts.Group[0], facts.Group[1], facts.Group[2], memory.zeroed, memory.offsets[states[0]], memory.offsets[states[1]])
	}
	if len(memory.counters) > 0 {
		fmt.Fprintf(&source, "#define PENDING %d\n#define PLACES %d\n", memory.pending, pendingPlaces)
	}
	source.WriteString(strings.Join([]string{"", prelude, vectorHelpers, memoryHelpers, fieldHelpers, atomicHelpers, ""}, "\n"))
	for i, phase := range phases {
		write := func(linkage, name string, v *version) string {
			if i > 0 {
				name += fmt.Sprint(i)
			}
			source.WriteString(linkage + newWriter(v, facts, code, memory).function(name))
			code.Gang = max(code.Gang, v.width())
			return name
		}
		p := planOf(phase, facts, target, memory.private)
		general := write("static NOINLINE ", "general", p.general)
		fmt.Fprintf(&table, "\t{.general = %s", general)
		switch {
		case p.wide == nil:
		case code.Grouped && facts.Group[0] <= shortRow:
			v := cmp.Or(p.band, p.wide)
			fmt.Fprintf(&source, "SHORT_ROWS(rows%d, %s, %d, %s)\n\n", i, write("INLINE ", "wide", v), v.height, general)
			fmt.Fprintf(&table, ", .rows = rows%d", i)
		case p.band != nil:
			fmt.Fprintf(&table, ", .band = %s, .height = %d", write("static NOINLINE ", "band", p.band), p.band.height)
			fallthrough
		default:
			fmt.Fprintf(&table, ", .wide = %s, .width = %d", write("static NOINLINE ", "wide", p.wide), p.wide.width())
		}
		table.WriteString("},\n")
		if code.Strips = !code.Grouped && (p.strip > 0 || p.band != nil); code.Strips {
			fmt.Fprintf(&source, "#define STRIP %d\n\n", cmp.Or(p.strip, longStrip))
		}
	}
	fmt.Fprintf(&source, "static const struct phase phases[] = {\n%s};\n\n%s", &table, scheduler)
	code.Source, code.Scratch = source.String(), memory.shared+memory.private*int64(code.Gang)
	return code
}

// Usual returns what most threads of a specialised kernel run: of each phase, the wide version if there is one.
func Usual(f *ir.Func, facts opt.Facts) []*ir.Func {
	phases := phasesOf(f, facts)
	for i, phase := range phases {
		p := planOf(phase, facts, Native(), 0)
		phases[i] = cmp.Or(p.wide, p.general).f
	}
	return phases
}

func phasesOf(f *ir.Func, facts opt.Facts) []*ir.Func {
	if !facts.Grouped() {
		return []*ir.Func{f}
	}
	return opt.SplitPhases(f, facts)
}

// longStrip is for bands, which need whole rows but not strips.
const longStrip = 1 << 24

// shortRow is the longest row of a group for which a call would weigh.
const shortRow = 64
