package analysis

// Aliasing: which accesses may reach the same memory.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// MayAlias reports whether a write to one root may change what is read from another.
func MayAlias(written, read *ir.Root) bool {
	switch {
	case read.Stable:
		return false
	case written == read:
		return true
	}
	return written.Space == ir.Global && read.Space == ir.Global && !written.Alone && !read.Alone
}

// Writes are the roots that some code writes.
type Writes []*ir.Root

// WritesOf finds those of a region.
func WritesOf(region []*ir.Instr) (roots Writes) {
	for in := range ir.All(region) {
		if in.Op.IsWrite() && !slices.Contains(roots, in.Root) {
			roots = append(roots, in.Root)
		}
	}
	return roots
}

// Reach reports whether the writes may change what is read from a root.
func (w Writes) Reach(read *ir.Root) bool {
	return slices.ContainsFunc(w, func(written *ir.Root) bool { return MayAlias(written, read) })
}

// Idempotent reports whether running a thread twice is the same as running it once.
func Idempotent(f *ir.Func) bool {
	writes := WritesOf(f.Body)
	for in := range ir.All(f.Body) {
		if in.Op.IsAtomic() || in.Op == ir.Record || in.Op.Is(ir.Reads) && in.Root.Space != ir.Private && writes.Reach(in.Root) {
			return false
		}
	}
	return true
}

// SelfContained reports whether an instruction's body is left only by its end, and
// reaches no memory that anything outside the thread changes.
func (f *Func) SelfContained(outer *ir.Instr) bool {
	for in := range ir.All(outer.Body) {
		if in.Op.IsAccess() && in.Root != nil && !in.Root.Stable && in.Root.Space != ir.Private {
			return false
		}
	}
	return len(f.Order().Exits(outer)) == 0
}
