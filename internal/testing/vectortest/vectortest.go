// Package vectortest runs kernels' vector code in the interpreter, and finds the pass that is to blame for a wrong result.
package vectortest

import (
	"fmt"
	"sort"
	"sync"
	"unsafe"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/compile/vector/legalise"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/cpu"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/interp"
)

// Interpret returns a program that launches a module as cpu does, but in the interpreter, where a stray access is an error.
func Interpret(m *vector.Module) backend.Program { return program{m} }

type program struct{ *vector.Module }

func (p program) Run(l *backend.Launch) (*backend.Failure, error) {
	var once sync.Once
	var fault error
	failure, err := cpu.NewProgram(p.Needs, func(w *abi.Worker, l *backend.Launch) {
		m := interp.Machine{Funcs: p.Funcs, Memory: p.memory(w, l)}
		if _, err := m.Call(p.Funcs[len(p.Funcs)-1], interp.Value{interp.Address(m.Memory[0])}); err != nil {
			once.Do(func() { fault = err })
		}
	}).Run(l)
	if fault != nil {
		return nil, fault
	}
	return failure, err
}

func bytesOf[T int64 | abi.Worker | abi.Part](first *T, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), n*int(unsafe.Sizeof(*first)))
}

func pointer(address *uintptr) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(address)) }

// memory returns all that a worker may reach, itself first.
func (p program) memory(w *abi.Worker, l *backend.Launch) [][]byte {
	launch := (*abi.Launch)(pointer(&w.Launch))
	pieces := [][]byte{
		bytesOf(w, 1), bytesOf(&l.Room[0], len(l.Room)), bytesOf((*abi.Part)(pointer(&launch.Parts)), int(launch.Workers)),
		unsafe.Slice((*byte)(pointer(&w.Scratch)), p.Scratch),
	}
	for _, b := range l.Buffers {
		pieces = append(pieces, unsafe.Slice((*byte)(b.Data), b.Size))
	}
	for _, t := range p.Tallies {
		if word := t.WordOf(w); *word > abi.Logged {
			pieces = append(pieces, unsafe.Slice((*byte)(pointer(word)), l.Buffers[t.Root].Size))
		}
	}
	for _, c := range l.Channels {
		pieces = append(pieces, bytesOf(unsafe.SliceData(c.Words), len(c.Words)))
	}
	return pieces
}

// A Compiler makes programs of kernels.
type Compiler func(kernel *ir.Func, facts analysis.Facts) backend.Program

// Blame names the first step after which some launches go wrong. differs makes
// them, one after the other, with a compiler that stops optimising at some step.
func Blame(t target.Target, differs func(Compiler) bool) string {
	var steps []opt.Option
	wrongAfter := func(limit int) bool {
		steps = nil
		gate := func(name opt.Option, required bool) bool {
			if required && name != legalise.Expand && name != legalise.Split {
				return true
			}
			steps = append(steps, name)
			return limit < 0 || len(steps) <= limit
		}
		return differs(func(kernel *ir.Func, facts analysis.Facts) backend.Program {
			settings, _ := backend.Settings() // the device has reported any error
			settings.Gate = gate
			return Interpret(vector.Compile(kernel, t, opt.NewPipeline(facts, settings)))
		})
	}
	if !wrongAfter(-1) {
		return "the emitter, or what follows it: the interpreter is right after every pass"
	}
	all := steps
	first := sort.Search(len(all), wrongAfter)
	if first == 0 {
		return "the vectoriser, or what precedes it: the interpreter is wrong before any optimisation"
	}
	return fmt.Sprintf("the pass %s, which is step %d of %d", all[first-1], first, len(all))
}
