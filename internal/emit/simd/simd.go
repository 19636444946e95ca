// Package simd emits a kernel as C with GCC and Clang's vector types. Threads
// that are neighbours along x become lanes, and run in lockstep as a gang.
//
// The kernel is emitted twice. The general version is one vector wide, and runs
// under a mask, so it serves the ends of rows. The wide version interleaves
// several full vectors, and assumes what holds for nearly all gangs (see
// span.go and guard.go); where that fails it hands its threads to the general one.
package simd

import (
	_ "embed"
	"fmt"
	"math/bits"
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
	memory := newScratch(phases, len(f.Roots), threads)

	var source, table strings.Builder
	fmt.Fprintf(&source, "// Kernel %q for %s.\n// Compile with -fwrapv -fno-strict-aliasing -ffp-contract=off %s\n\n#define LANES %d\n",
		f.Name, target.Name, strings.Join(target.Flags, " "), target.Lanes)
	if code.Grouped {
		states := phases[0].Roots[len(f.Roots):]
		fmt.Fprintf(&source, "#define GROUP_X %d\n#define GROUP_Y %d\n#define GROUP_Z %d\n#define ZEROED %d\n#define STATE %d\n#define NEXT_STATE %d\n",
			facts.Group[0], facts.Group[1], facts.Group[2], memory.zeroed, memory.offsets[states[0]], memory.offsets[states[1]])
	}
	fmt.Fprintf(&source, "\n%s\n%s\n%s\n", prelude, vectorHelpers, memoryHelpers)
	for i, phase := range phases {
		write := func(linkage, name string, f *ir.Func, vectors int) string {
			if i > 0 {
				name += fmt.Sprint(i)
			}
			source.WriteString(linkage + newWriter(f, facts, code, target.Lanes, vectors, memory).function(name))
			return name
		}
		general, wide, rows, vectors := write("static NOINLINE ", "general", narrow(phase, facts), 1), "0", "0", 0
		if version := widen(phase, facts); version != nil {
			vectors = interleaving(version, memory.private)
			if code.Grouped {
				vectors = min(vectors, 1<<bits.Len64(uint64(facts.Group[0])/uint64(target.Lanes))>>1)
			}
			if strip := stripWidth(version, vectors*target.Lanes); strip > 0 && !code.Grouped {
				code.Strips = true
				fmt.Fprintf(&source, "#define STRIP %d\n\n", strip)
			}
			switch code.Gang = max(code.Gang, vectors*target.Lanes); {
			case vectors == 0:
			case code.Grouped && facts.Group[0] <= shortRow:
				rows = fmt.Sprint("rows", i)
				fmt.Fprintf(&source, "SHORT_ROWS(%s, %s, %s)\n\n", rows, write("INLINE ", "wide", version, vectors), general)
			default:
				wide = write("static NOINLINE ", "wide", version, vectors)
			}
		}
		fmt.Fprintf(&table, "\t{%s, %s, %d, %s},\n", general, wide, vectors*target.Lanes, rows)
	}
	fmt.Fprintf(&source, "static const struct phase phases[] = {\n%s};\n\n%s", &table, scheduler)
	code.Source, code.Scratch = source.String(), memory.shared+memory.private*int64(code.Gang)
	return code
}

// Usual returns what most threads of a specialised kernel run: of each phase, the wide version if there is one.
func Usual(f *ir.Func, facts opt.Facts) []*ir.Func {
	phases := phasesOf(f, facts)
	for i, phase := range phases {
		if phases[i] = widen(phase, facts); phases[i] == nil {
			phases[i] = narrow(phase, facts)
		}
	}
	return phases
}

func phasesOf(f *ir.Func, facts opt.Facts) []*ir.Func {
	if !facts.Grouped() {
		return []*ir.Func{f}
	}
	phases := opt.SplitPhases(f, facts.Group)
	for i := range phases {
		phases[i] = opt.Clean(phases[i])
	}
	return phases
}

// widen returns the wide version, or nil if there is to be none.
func widen(f *ir.Func, facts opt.Facts) *ir.Func {
	if ir.Count(f.Body, maxWide) == maxWide {
		return nil
	}
	f = opt.Run(f, func(f *ir.Func) *ir.Func { return splitRows(f, facts) }, opt.Clean, addGuards, opt.Sweep)
	return opt.Run(narrow(f, facts), mergeGuards, opt.Sweep)
}

// narrow moves into 32-bit lanes what fits, of all that is not kept scalar.
func narrow(f *ir.Func, facts opt.Facts) *ir.Func {
	f = opt.Run(f, func(f *ir.Func) *ir.Func { return mergeBytes(f, facts) }, mergeGathers)
	shapes := opt.FindUniformity(f)
	// Scaling an index is left to the instruction that loads.
	scaling := map[*ir.Value]bool{}
	for in := range ir.All(f.Body) {
		if in.Op.IsAccess() && in.Root.Space != ir.Private {
			for _, v := range splitAddress(in.Args[0], shapes).absorbed {
				scaling[v] = true
			}
		}
	}
	return opt.Run(f, func(f *ir.Func) *ir.Func {
		return opt.Narrow(f, facts, func(v *ir.Value) bool { return shapes.Of(v).Varying && !scaling[v] })
	}, opt.Sweep)
}

// shortRow is the longest row of a group for which a call would weigh.
const shortRow = 64

// maxWide is the size of the largest kernel that is worth compiling twice.
const maxWide = 2000
