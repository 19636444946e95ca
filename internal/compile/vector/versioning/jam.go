package versioning

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// Where neighbours along y load the same vectors, as in a matrix product, a gang
// takes its threads from a band of rows, and loads each once. This is
// unroll-and-jam (Callahan, Cocke and Kennedy, 1988), of the loop over rows.

// A Jammer makes one function of several rows' copies of a fast version.
type Jammer struct {
	f       *analysis.Func
	differs map[*ir.Value]bool // from row to row
	early   map[*ir.Instr]bool // comes before the span
	forks   []*ir.Value        // conditions that differ, and must not for the band to run

	*ir.Builder
	rows   []*ir.Rewriter
	labels map[*ir.Instr]*ir.Instr
}

// NewJammer returns nil if the rows of a band would not differ, or could not keep in step.
func NewJammer(f *analysis.Func) *Jammer {
	j := &Jammer{f: f, differs: findRowDependence(f), early: map[*ir.Instr]bool{}, labels: map[*ir.Instr]*ir.Instr{}}
	spanned := false
	for in := range ir.All(f.Body) {
		switch spanned = spanned || in.Op == ir.Span; {
		case !spanned:
			j.early[in] = true
		case in.Op == ir.Check, in.Op == ir.Record, in.Op.IsAtomic(), in.Op.IsAccess() && in.Root.Space == ir.Private && !in.Root.Agreed:
			return nil
		case in.Op != ir.If || !j.differs[in.Args[0]]:
		case !j.early[in.Args[0].Def]:
			return nil
		default:
			j.forks = append(j.forks, in.Args[0])
		}
	}
	if !spanned || len(j.differs) == 0 {
		return nil
	}
	return j
}

// findRowDependence finds the values that may depend on y, if all rows take the same branches.
func findRowDependence(f *analysis.Func) map[*ir.Value]bool {
	written := ir.RootsOf(f.Body, ir.Store)
	return f.Dependents(func(in *ir.Instr) bool {
		if in.Op != ir.Load {
			return isRow(in)
		}
		return written[in.Root] && (in.Root.Space != ir.Private || !in.Root.Agreed) || in.Root.Space == ir.Global && !in.Root.Stable
	})
}

// MayGiveUp reports whether the rows of a band can branch differently, and then have to run one by one.
func (j *Jammer) MayGiveUp() bool { return len(j.forks) > 0 }

// Shares reports whether a good part of the vector work is the same for all rows.
func (j *Jammer) Shares() bool {
	shapes, shared, all := j.f.Uniformity(), 0.0, 0.0
	for in, runs := range analysis.Weighted(j.f.Body) {
		if in.Removable() && shapes.Of(in.Result()).Varying {
			if all += runs; !j.differs[in.Result()] {
				shared += runs
			}
		}
	}
	const leastWork = 16
	return all >= leastWork && shared >= all/4
}

// Jam returns the version for a band of some rows.
func (j *Jammer) Jam(height int) *ir.Func {
	j.Builder = ir.NewBuilder(j.f.Name, j.f.Origin, nil)
	j.Func.Roots = j.f.Roots
	for _, p := range j.f.Params {
		j.Param(p.Type, p.Name)
	}
	for range height {
		r := ir.NewRewriter(j.Builder)
		r.SetAll(j.f.Params, j.Func.Params)
		j.rows = append(j.rows, r)
	}
	j.region(j.f.Body)
	return j.Finish()
}

// copies returns how many rows need their own copy of a value.
func (j *Jammer) copies(v *ir.Value) int {
	if j.differs[v] {
		return len(j.rows)
	}
	return 1
}

// flow returns the copies of the values that go into a block's results or a loop's parameters.
func (j *Jammer) flow(into *ir.Instr, values []*ir.Value) (all []*ir.Value) {
	for i, v := range into.Results {
		for _, r := range j.rows[:j.copies(v)] {
			all = append(all, r.Get(values[i]))
		}
	}
	return all
}

// define is the inverse of flow.
func (j *Jammer) define(in *ir.Instr, all []*ir.Value) {
	for _, v := range in.Results {
		n := j.copies(v)
		for i, r := range j.rows {
			r.Set(v, all[i%n])
		}
		all = all[n:]
	}
}

func (j *Jammer) region(region []*ir.Instr) {
	for _, in := range region {
		if j.Dead() {
			return
		}
		switch j.Pos = in.Pos; in.Op {
		case ir.Block:
			var types []ir.Type
			for _, v := range in.Results {
				types = append(types, slices.Repeat([]ir.Type{v.Type}, j.copies(v))...)
			}
			j.define(in, j.Block(types, func(label *ir.Instr) {
				j.labels[in] = label
				j.region(in.Body)
			}))
		case ir.If:
			if j.early[in] {
				j.agree(in.Args[0])
			}
			j.If(j.rows[0].Get(in.Args[0]), func() { j.region(in.Body) })
		case ir.Loop:
			j.Loop(j.flow(in, in.Args), func(params []*ir.Value) []*ir.Value {
				j.define(in, params)
				if j.region(in.Body); j.Dead() {
					return params
				}
				return j.flow(in, in.Last().Args)
			})
		case ir.Continue:
		case ir.Br:
			j.Br(j.labels[in.Target], j.flow(in.Target, in.Args)...)
		case ir.Span:
			j.span(in)
		default:
			j.plain(in)
		}
	}
}

// span is the shortest of the rows' spans.
func (j *Jammer) span(in *ir.Instr) {
	length := j.rows[0].Get(in.Args[0])
	for _, r := range j.rows {
		length = j.Op(ir.MinS, length, r.Get(in.Args[0]))
	}
	for _, c := range j.forks {
		j.agree(c)
	}
	j.Emit(ir.Span, nil, ir.Attrs{}, length)
}

// agree gives the band up unless a condition is the same in all its rows.
func (j *Jammer) agree(c *ir.Value) {
	for _, r := range j.rows[1:j.copies(c)] {
		guard(r, j.Op(ir.Eq, r.Get(c), j.rows[0].Get(c)))
	}
}

// plain copies an instruction for all rows before the next, so their guards stay ahead of their effects.
func (j *Jammer) plain(in *ir.Instr) {
	same := !slices.ContainsFunc(slices.Concat(in.Args, in.Results), func(v *ir.Value) bool { return j.differs[v] })
	for i, r := range j.rows {
		switch {
		case i > 0 && same:
			r.SetAll(in.Results, j.rows[0].GetAll(in.Results))
		case i > 0 && in.Op == ir.ThreadID:
			r.Set(in.Result(), j.OpConst(ir.Add, j.rows[0].Get(in.Result()), int64(i)))
		default:
			r.Copy(in)
		}
	}
}
