// Package cfamily emits a kernel as OpenCL C, CUDA or Metal, with one thread of
// the device for each of the grid.
//
// The function's arguments are Code.Buffers and then a struct of Code.Fields.
// It never traps: a thread that fails says so in a Status, and returns.
package cfamily

import (
	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/soften"
	"github.com/throng/throng/internal/ir"
)

// warpSize is NVIDIA's. Dialects without warps pass values through shared memory.
const warpSize = 32

// A Kernel is a linked kernel, made ready for a target and for launches that keep to facts.
type Kernel struct {
	*opt.Prover
	// Emulated is the first use of float64, if the target has none.
	Emulated *ir.Pos
	// Axes is how many of the grid's axes it can tell apart.
	Axes int

	f      *ir.Func
	facts  analysis.Facts
	target Target
}

// Prepare fails if the target cannot run f.
func Prepare(f *ir.Func, facts analysis.Facts, target Target) (*Kernel, error) {
	if !target.Scalar {
		facts.Warp = warpSize
	}
	f = opt.Run(opt.NewPipeline(facts, opt.Settings{}).Run(f, opt.Specialise...), plainAtomics)
	if !target.Atomic64 {
		var err error
		if f, err = soften.Atomic64(f); err != nil {
			return nil, err
		}
	}
	k := &Kernel{Prover: opt.NewProver(f, facts), Axes: 1, f: f, facts: facts, target: target}
	if !target.Float64 {
		k.Emulated = soften.Uses(f)
	}
	for in := range ir.All(f.Body) {
		if in.Op == ir.ThreadID || in.Op == ir.GroupID {
			k.Axes = max(k.Axes, int(in.Imm)+1)
		}
	}
	return k, nil
}

// Options are what the launches of one build of a kernel have in common.
type Options struct {
	// Proved says which of the kernel's Checks are left out. Nil means none.
	Proved []bool
	// Axes is how many of the grid's axes may have a size other than 1.
	Axes int
	// Split lets the grid be run in pieces.
	Split bool
	// Follows lets it be queued behind a launch that may fail, and then do nothing.
	Follows bool
	// Slots gives, for each global root, the first that lies in the same block.
	// Nil gives each an argument of its own.
	Slots []int
}

// Code is an emitted kernel.
type Code struct {
	Source  string
	Buffers []Buffer
	Fields  []Field
	// ByValue is how many bytes of the fields are in the last argument. The rest are in the buffer MoreFields.
	ByValue int
	// Offsets says that the buffers of roots are whole blocks, and their offsets are fields.
	Offsets bool
	// Reports says that the kernel has a Status of its own, which can blame Checks.
	Reports bool
	Checks  []*ir.Instr

	SharedBytes, PrivateBytes int64
}

// Emit writes the kernel's source.
func (k *Kernel) Emit(o Options) *Code {
	f := opt.Run(k.f, k.assume(o.Proved), opt.Sweep)
	if k.target.needs(MisplacesBarriers) && k.target.Scalar && misleads(f) {
		f = opt.Run(f, func(f *ir.Func) *ir.Func { return takeTurns(f, k.facts) }, opt.Sweep)
	}
	if !k.target.Scalar {
		f = narrow(f, k.facts)
	}
	var library []*ir.Func
	if !k.target.Float64 {
		f, library = soften.Float64(f)
	}
	f = opt.Run(f, reportFailures)
	if !k.target.Dialect.warps {
		f = opt.Run(f, emulateWarps(k.facts))
	}
	f = opt.Run(f, zeroShared(k.facts))

	u := &unit{Code: &Code{Offsets: o.Slots != nil || !k.target.Dialect.Pointers}, Options: o, Target: k.target, facts: k.facts}
	if k.target.needs(InlinesCalls) {
		// This comes last, since the passes above must see which values are the same for a group.
		f = opt.Run(f, func(f *ir.Func) *ir.Func {
			f, u.tables = soften.Interpret(f, library)
			return f
		})
	}
	for _, callee := range library {
		u.function(callee)
	}
	u.kernel(f)
	u.Source = u.link(f.Name)
	return u.Code
}

// assume turns the checks that are proved into assumptions, which keep what they say of ranges.
func (k *Kernel) assume(proved []bool) opt.Rewrite {
	isProved := map[*ir.Instr]bool{}
	for i, p := range proved {
		isProved[k.Checks[i]] = p
	}
	return func(f *ir.Func) *ir.Func {
		return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
			switch n := len(in.Body); {
			case isProved[in]:
				r.Emit(ir.Assume, nil, ir.Attrs{}, r.Get(in.Args[0]))
			case in.Op == ir.If && n >= 2 && isProved[in.Body[n-2]] && in.Body[n-2].Args[0].Is(0) && isClosed(in) && !canFail(in.Body[:n-2]):
				// It leads only to a panic that no thread reaches.
				r.Emit(ir.Assume, nil, ir.Attrs{}, r.Op(ir.Not, r.Get(in.Args[0])))
			default:
				return false
			}
			return true
		})
	}
}

// narrow does in 32 bits what fits, except the scaling of indices, which is left to the access.
func narrow(f *ir.Func, facts analysis.Facts) *ir.Func {
	scaling := map[*ir.Value]bool{}
	for in := range ir.All(f.Body) {
		if in.Op.IsAccess() {
			for _, v := range addressOf(in).absorbed {
				scaling[v] = true
			}
		}
	}
	return opt.Run(f, func(f *ir.Func) *ir.Func {
		return opt.Narrow(analysis.Of(f, facts), func(v *ir.Value) bool { return !scaling[v] })
	}, opt.Sweep)
}
