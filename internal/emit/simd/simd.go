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
	Source  string
	Checks  []*ir.Instr // by the number that a failure reports
	Gang    int         // the most threads that run together
	Scratch int64       // bytes of private memory for each worker
	// Cost is the number of operations in a thread, or 0 if it has loops.
	Cost int
}

// Emit vectorises a linked kernel, for launches that keep to facts.
func Emit(f *ir.Func, facts opt.Facts, target Target) *Code {
	f = opt.Run(f, opt.Tighten(facts), opt.Clean, opt.Tighten(facts), opt.Legalise, opt.Fuse, opt.Hoist, opt.Clean)
	code := &Code{Gang: target.Lanes}
	if !ir.Contains(f.Body, ir.Loop) {
		code.Cost = ir.Count(f.Body, 1<<20)
	}
	var private int64
	offsets := map[*ir.Root]int64{}
	for _, root := range f.Roots {
		if root.Space == ir.Private {
			offsets[root], private = private, private+(root.Size+7)&^7
		}
	}

	var functions strings.Builder
	write := func(name string, f *ir.Func, vectors int) {
		w := newWriter(f, facts, code, target.Lanes, vectors, offsets)
		functions.WriteString(w.function(name))
	}
	wide := 0
	if ir.Count(f.Body, maxWide) < maxWide {
		split := narrow(opt.Run(f, func(f *ir.Func) *ir.Func { return splitRows(f, facts) }, opt.Clean, addGuards, opt.Sweep), facts)
		vectors := interleaving(split, private)
		code.Gang, wide = vectors*target.Lanes, vectors*target.Lanes
		write("wide", split, vectors)
	}
	write("general", narrow(f, facts), 1)
	code.Scratch = private * int64(code.Gang)

	header := fmt.Sprintf("// Kernel %q for %s.\n// Compile with -fwrapv -fno-strict-aliasing -ffp-contract=off %s\n\n#define LANES %d\n#define WIDE %d\n\n",
		f.Name, target.Name, strings.Join(target.Flags, " "), target.Lanes, wide)
	code.Source = header + prelude + "\n" + vectorHelpers + "\n" + memoryHelpers + "\n" + functions.String() + scheduler
	return code
}

// narrow moves into 32-bit lanes what fits, of all that is not kept scalar.
func narrow(f *ir.Func, facts opt.Facts) *ir.Func {
	f = opt.Run(f, mergeBytes)
	shapes := opt.FindUniformity(f)
	// Scaling an index is left to the instruction that loads.
	scaling := map[*ir.Value]bool{}
	for in := range ir.All(f.Body) {
		if in.Op.IsAccess() && in.Root.Space == ir.Global {
			for _, v := range splitAddress(in.Args[0], shapes).absorbed {
				scaling[v] = true
			}
		}
	}
	return opt.Run(f, func(f *ir.Func) *ir.Func {
		return opt.Narrow(f, facts, func(v *ir.Value) bool { return shapes.Of(v).Varying && !scaling[v] })
	}, opt.Sweep)
}

// maxWide is the size of the largest kernel that is worth compiling twice.
const maxWide = 2000
