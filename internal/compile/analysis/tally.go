package analysis

// Tallies: the roots whose atomics need not be atomic, if a launch has the root to itself.

import "github.com/throng/throng/internal/ir"

// A Tally is a root that atomics only do arithmetic on. None of them loads, swaps or compares, as
// would one that signals to another launch.
type Tally struct {
	// Adds says that some of them add, and so write it every time.
	Adds bool
	// Blind says that the kernel does nothing but add to it, and never looks at the sums. So additions may wait.
	Blind bool
	// Sum is the type of all the additions to a blind tally, if they may be made in any grouping.
	Sum ir.Type
}

// Tallies finds those of a kernel.
func Tallies(f *ir.Func) map[*ir.Root]Tally {
	tallies := map[*ir.Root]Tally{}
	for in := range ir.All(f.Body) {
		if isArithmeticAtomic(in) && in.Root.Space == ir.Global && in.Root.Alone {
			tallies[in.Root] = Tally{Adds: tallies[in.Root].Adds || isAtomicSum(in), Blind: true, Sum: ArithmeticType(in)}
		}
	}
	if len(tallies) == 0 {
		return nil
	}
	see := func(root *ir.Root) {
		if t, ok := tallies[root]; ok {
			tallies[root] = Tally{Adds: t.Adds}
		}
	}
	for in := range ir.All(f.Body) {
		switch t, ok := tallies[in.Root]; {
		case !ok:
		case in.Op.IsAtomic() && !isArithmeticAtomic(in):
			delete(tallies, in.Root)
		case !isAtomicSum(in):
			see(in.Root)
		case ArithmeticType(in) != t.Sum || in.AtomicOp() == ir.FAdd && !in.Relaxed:
			tallies[in.Root] = Tally{Adds: true, Blind: t.Blind}
		}
		for _, a := range in.Args {
			if a.Op().IsAtomic() {
				see(a.Def.Root)
			}
		}
	}
	return tallies
}

func isArithmeticAtomic(in *ir.Instr) bool { return in.Op.IsAtomic() && in.AtomicOp() != in.Op }

func isAtomicSum(in *ir.Instr) bool {
	return in.Op.IsAtomic() && (in.AtomicOp() == ir.Add || in.AtomicOp() == ir.FAdd)
}

// ArithmeticType returns the type that an atomic computes in. Its operands and its result are floats' bits.
func ArithmeticType(atomic *ir.Instr) ir.Type {
	if atomic.AtomicOp().Is(ir.FloatArith) {
		return atomic.Result().Type.Float()
	}
	return atomic.Result().Type
}
