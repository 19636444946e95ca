package launch

// A relaxed sum is split as the compiler sees fit for a build's facts, and the same launch must give the same bits each time.
// So the facts of such a kernel follow from the launch alone, and not from those that came before it.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/linker"
)

// A repeatable is what those facts are made from.
type repeatable struct {
	typical analysis.Facts
	// lengths are the parameters that shape its loops and indices. It is never specialised later, so their facts are finer.
	lengths []int
}

// newRepeatable returns nil if a kernel has no such sum.
func newRepeatable(k *linker.Kernel) *repeatable {
	if !analysis.HasRelaxedSum(k.Func.Body) {
		return nil
	}
	typical := k.TypicalFacts()
	lengths := analysis.StructureOf(analysis.Of(k.Func, typical)).Params
	return &repeatable{typical, slices.DeleteFunc(lengths, func(i int) bool { return k.Params[i].Kind != linker.Scalar })}
}

// param returns the fact for the ith, given its value.
func (r *repeatable) param(b *binding, i int) analysis.Interval {
	const exact, short = 16, 64
	switch x, typical := b.Params[i], r.typical.Params[i]; {
	case !b.plan.Params[i].Type.IsInt():
		return typical
	case x > 0 && x <= exact && slices.Contains(r.lengths, i):
		return analysis.Interval{Lo: x, Hi: x}
	case x > 0 && x <= short && slices.Contains(r.lengths, i):
		return analysis.Interval{Lo: exact + 1, Hi: short}
	case typical.Has(x):
		return typical
	default:
		return typical.Union(analysis.Interval{Lo: x, Hi: x}.Widen())
	}
}

func (r *repeatable) size(b *binding) (size [3]int64) {
	for i, n := range b.Size {
		size[i] = max(r.typical.Size[i], analysis.Interval{Hi: int64(n)}.Widen().Hi)
	}
	return size
}

func (r *repeatable) facts(b *binding) analysis.Facts {
	facts := analysis.Facts{Size: r.size(b)}
	for i := range b.Params {
		facts.Params = append(facts.Params, r.param(b, i))
	}
	return facts
}

// gives reports whether some facts are a launch's.
func (r *repeatable) gives(b *binding, facts *analysis.Facts) bool {
	for i, fact := range facts.Params {
		if fact != r.param(b, i) {
			return false
		}
	}
	return facts.Size == r.size(b)
}
