package analysis

// What range analysis learns from a condition, for the code that it guards.

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/ir"
)

type sharpened struct {
	v   *ir.Value
	was Interval
	had bool
	// atMost, unless it is nil, is a value that v does not exceed.
	atMost *ir.Value
}

// assume sharpens ranges with the knowledge that c is truth.
func (a *Ranges) assume(c *ir.Value, truth bool) {
	budget := 16 // conditions share operands, so they can be exponentially large as trees
	var visit func(c *ir.Value, truth bool)
	visit = func(c *ir.Value, truth bool) {
		switch op := c.Op(); {
		case budget == 0:
		case op == ir.Not:
			visit(c.Arg(0), !truth)
		case op == ir.And && truth, op == ir.Or && !truth:
			budget--
			visit(c.Arg(0), truth)
			visit(c.Arg(1), truth)
		case op.Is(ir.IntCompare) && c.Arg(0).Type.IsInt():
			a.assumeCompare(op, c.Arg(0), c.Arg(1), truth)
		}
	}
	visit(c, truth)
}

func (a *Ranges) assumeCompare(op ir.Op, x, y *ir.Value, truth bool) {
	if !truth {
		op, x, y = op.Negated(), y, x
	}
	rx, ry := a.here(x), a.here(y)
	var gap int64
	if op == ir.LtS || op == ir.LtU {
		gap = 1
	}
	switch {
	case op == ir.Eq:
		a.sharpen(x, ry)
		a.sharpen(y, rx)
	case op == ir.Ne:
		if rx.Lo == rx.Hi {
			x, rx, ry = y, ry, rx
		}
		switch {
		case ry.Lo < ry.Hi || rx.Lo == rx.Hi:
		case rx.Lo == ry.Lo:
			a.sharpen(x, Interval{rx.Lo + 1, rx.Hi})
		case rx.Hi == ry.Lo:
			a.sharpen(x, Interval{rx.Lo, rx.Hi - 1})
		}
	case ry.Hi == math.MinInt64 || rx.Lo == math.MaxInt64:
	case op == ir.LtS || op == ir.LeS:
		a.sharpen(x, Interval{math.MinInt64, ry.Hi - gap})
		a.sharpen(y, Interval{rx.Lo + gap, math.MaxInt64})
	case ry.Lo >= 0 && ry.Hi >= gap:
		mark := len(a.undo)
		if a.sharpen(x, Interval{0, ry.Hi - gap}); mark < len(a.undo) {
			a.undo[mark].atMost = y
		}
	}
}

// isWithin reports whether a recent bounds check has found x between 0 and y. The length of s[x:] is then natural.
func (a *Ranges) isWithin(x, y *ir.Value) bool {
	const recent = 8
	return slices.ContainsFunc(a.undo[max(len(a.undo)-recent, 0):], func(s sharpened) bool { return s.v == x && s.atMost == y })
}

func (a *Ranges) sharpen(v *ir.Value, r Interval) {
	if v.IsConst {
		return
	}
	r = a.onSteps(v, a.here(v).meet(r))
	was, had := a.local.Lookup(v)
	a.undo = append(a.undo, sharpened{v: v, was: was, had: had})
	a.local.Set(v, r)
	if v.Op() == ir.SExt || v.Op() == ir.ZExt && r.In(Full(v.Arg(0).Type)) {
		a.sharpen(v.Arg(0), r)
	}
	// The builder folds (k+1)+1 into k+2, so what a range loop tells of k+1 must reach k.
	if v.Op() == ir.Add && v.Arg(1).IsConst && v.Arg(0).Op() == ir.Loop && a.NeverWraps(v.Def) {
		if before, ok := exact(ir.Sub, r, a.Of(v.Arg(1))); ok {
			a.sharpen(v.Arg(0), before)
		}
	}
}

// onSteps lowers the end of a counter's range to a value that it can have: k < 64 means k <= 48 in steps of 16 from 0.
func (a *Ranges) onSteps(v *ir.Value, r Interval) Interval {
	counter, ok := InductionOf(v)
	if !ok {
		return r
	}
	start := a.Of(counter.Start)
	if step := counter.Stride(); step > 1 && start.Lo == start.Hi && start.Lo >= 0 && r.Hi >= start.Lo && a.Of(v).Hi <= Full(v.Type).Hi-step {
		r.Hi = max(r.Hi-(r.Hi-start.Lo)%step, r.Lo)
	}
	return r
}

func (a *Ranges) forget(mark int) {
	for i := len(a.undo) - 1; i >= mark; i-- {
		if s := a.undo[i]; s.had {
			a.local.Set(s.v, s.was)
		} else {
			a.local.Delete(s.v)
		}
	}
	a.undo = a.undo[:mark]
}
