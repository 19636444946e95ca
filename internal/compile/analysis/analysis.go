// Package analysis finds what is true of a linked kernel, for the CPU's and the GPUs'
// passes alike. Nothing here changes the IR.
package analysis

import "github.com/throng/throng/internal/ir"

// A Func is a function, the facts of its launches, and its analyses. Each is
// computed when it is first asked for, so the function must not change meanwhile.
type Func struct {
	*ir.Func
	Facts Facts

	order      *Order
	sources    map[*ir.Value][]*ir.Value
	ranges     *Ranges
	uniformity *Uniformity
	liveness   *Liveness
}

// Of returns f, with nothing analysed yet.
func Of(f *ir.Func, facts Facts) *Func { return &Func{Func: f, Facts: facts} }

// Recycle ends the analyses, to which nothing may refer any more.
func (f *Func) Recycle() {
	if f.order != nil {
		spanTables.Put(f.order.spans)
		f.order.spans = nil
	}
	if f.ranges != nil {
		f.ranges.recycle()
	}
}

// Order tells where instructions stand.
func (f *Func) Order() *Order {
	if f.order == nil {
		f.order = findOrder(f.Func)
	}
	return f.order
}

// Sources gives the values that flow into each block result and loop parameter.
func (f *Func) Sources() map[*ir.Value][]*ir.Value {
	if f.sources == nil {
		f.sources = Sources(f.Func)
	}
	return f.sources
}

// Ranges bounds the integers.
func (f *Func) Ranges() *Ranges {
	if f.ranges == nil {
		f.ranges = FindRanges(f.Func, f.Facts)
	}
	return f.ranges
}

// Uniformity tells how values differ between neighbours along x that run in lockstep.
func (f *Func) Uniformity() *Uniformity {
	if f.uniformity == nil {
		f.uniformity = FindUniformity(f.Func)
	}
	return f.uniformity
}

// Liveness tells which values, and which of their bits, are needed.
func (f *Func) Liveness() *Liveness {
	if f.liveness == nil {
		f.liveness = findLiveness(f)
	}
	return f.liveness
}
