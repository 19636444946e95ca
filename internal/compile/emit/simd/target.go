package simd

import (
	"embed"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/throng/throng/internal/compile/analysis"
)

// Vector units, and the C that each is given.

// A Target is a vector unit.
type Target struct {
	Name      string
	Lanes     int // of 32 bits, in one vector
	Registers int
	Flags     []string // for the C compiler
}

// Native returns the best target that this machine runs.
func Native() Target {
	x := cpu.X86
	avx2, flags := x.HasAVX2 && x.HasFMA && x.HasBMI1 && x.HasBMI2 && x.HasPOPCNT, []string{"-mavx2", "-mfma", "-mbmi", "-mbmi2", "-mpopcnt"}
	switch {
	case avx2 && x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL:
		return Target{"AVX-512", 16, 32, append(flags, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl")}
	case avx2:
		return Target{"AVX2", 8, 16, flags}
	case x.HasSSE42:
		return Target{"SSE4.2", 4, 16, []string{"-msse4.2"}}
	case cpu.ARM64.HasASIMD:
		return Target{"NEON", 4, 32, nil}
	}
	return Target{"128-bit vectors", 4, 16, nil}
}

// suited halves the vectors of AVX-512 for groups whose rows would not fill them.
func (t Target) suited(facts analysis.Facts) Target {
	if t.Lanes == 16 && facts.Group[0]%16 != 0 {
		t.Lanes = 8
	}
	return t
}

//go:embed c
var headers embed.FS

func header(name string) string {
	text, err := headers.ReadFile("c/" + name + ".h")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// helpers returns what a kernel's versions call.
func (t Target) helpers() string {
	unit := map[int]string{4: "portable", 8: "x86 avx2", 16: "x86 avx512"}[t.Lanes]
	var text strings.Builder
	for name := range strings.FieldsSeq("prelude lanes " + unit + " vector memory fields atomic") {
		text.WriteString("\n" + header(name))
	}
	return text.String() + "\n"
}
