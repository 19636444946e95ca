package cfamily

// Ways round the faults of drivers. Which driver needs which is for its back end to say.

import (
	"fmt"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// What Target.Defines can hold for OpenCL.
const (
	// FoldsFloats is for a compiler that takes x*0 and x-x for 0, and x+0 for x.
	FoldsFloats = "FOLDS_FLOATS"
	// MisroundsLongs is for a device that converts negative 64-bit integers to float32 badly.
	MisroundsLongs = "MISROUNDS_LONGS"
	// MiscomparesLongs is for a compiler that gets a signed comparison of 64 bits
	// wrong if it finds one side to be a constant, and the other a widened int.
	MiscomparesLongs = "MISCOMPARES_LONGS"
	// CrashesOnBytes is for a compiler that may crash if it can do arithmetic in the 8 or 16 bits that were loaded.
	CrashesOnBytes = "CRASHES_ON_BYTES"
	// CutsLoops is for a device that ends every loop once a thread has run too
	// many iterations in all. A launch in which that happens has the status CutShort.
	CutsLoops = "CUTS_LOOPS"
	// RunsIdleLanes is for a device whose threads are lanes of a vector, and whose
	// idle lanes go round loops with the others, loading zeros. So a thread that
	// has left a loop loses what it last loaded there, and a lane that has no
	// thread may never let the loop end.
	RunsIdleLanes = "RUNS_IDLE_LANES"
	// InlinesCalls is for a compiler that ignores noinline, and so is slow to build emulated float64.
	InlinesCalls = "INLINES_CALLS"
	// MisplacesBarriers is for PoCL on a processor, and turns.go describes it.
	MisplacesBarriers = "MISPLACES_BARRIERS"
	// MiscountsTrips is for NVIDIA's compiler, and trips.go describes it. CUDA always has it.
	MiscountsTrips = "MISCOUNTS_TRIPS"
)

func (t Target) needs(workaround string) bool {
	return slices.Contains(t.Defines, workaround) || t.Dialect == CUDA && workaround == MiscountsTrips
}

// veil hides from the compiler what the operands of an instruction are, and whether they are the same.
func (w *writer) veil(in *ir.Instr, args []string) {
	if w.needs(FoldsFloats) && in.Op >= ir.FAdd && in.Op <= ir.FDiv && !in.Fast {
		t := in.Result().Type
		args[0], args[1] = fmt.Sprintf("veil_left_%s(%s)", t, args[0]), fmt.Sprintf("veil_right_%s(%s)", t, args[1])
	}
	if w.needs(MiscomparesLongs) && slices.Contains([]ir.Op{ir.LtS, ir.LeS, ir.MinS, ir.MaxS}, in.Op) && in.Args[0].Type == ir.I64 {
		args[1] = fmt.Sprintf("veil_i64(%s)", args[1])
	}
}

// mayBeCut reports whether a kernel must end by testing that its loops have not been cut short.
func (w *writer) mayBeCut() bool {
	return w.needs(CutsLoops) && ir.Contains(w.f.Body, ir.Loop, ir.Call, ir.AtomicUpdate)
}
