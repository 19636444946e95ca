package linker

// A kernel that is going to be refused is not worth inlining whole: one call of a
// parser can bring in a million operations. But a Refuse only counts if it survives
// optimisation, which nothing can tell beforehand.
//
// So once code that holds a Refuse has used up its budget, each further call in it is
// cut: the path ends there. What is left has only paths that the whole kernel has too,
// and a Refuse that survives in it is a true one. If cuts survive and no Refuse does,
// the kernel is linked again with larger budgets.

import (
	"cmp"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// budgetSizes are in instructions inlined.
type budgetSizes struct{ kernel, library int }

var firstBudgets = budgetSizes{kernel: 20_000, library: 1000}

const budgetGrowth = 8

// A budget is for the kernel, or for one call from the user's code into a library.
// That has its own, since each of the user's lines is to get its refusal.
type budget struct {
	size      int // for this round of inlining
	left      int
	hasRefuse bool
	// exit, while the library's call is being inlined, is the block that ends it.
	exit    *ir.Instr
	results []ir.Type

	cut, refused bool // what has survived
}

// cutProblem marks a cut. It is never reported.
var cutProblem = &Problem{}

func (l *linker) budgetAt(pos *ir.Pos) *budget {
	return cmp.Or(l.frames[pos.Caller].budget, l.budgets[0])
}

// budgetFor returns the budget that pays for a call at pos.
func (l *linker) budgetFor(callee *ir.Func, pos *ir.Pos) *budget {
	if callee.Origin.Flags&ir.Library == 0 {
		return l.budgets[0]
	}
	if caller := l.budgetAt(pos); caller != l.budgets[0] {
		return caller
	}
	return l.newBudget(l.sizes.library)
}

func (l *linker) newBudget(size int) *budget {
	b := &budget{size: size, left: size}
	l.budgets = append(l.budgets, b)
	return b
}

// renewBudgets starts a round of dispatch. The calls that it resolves may stand before
// the code that spent the last round's budget, and cutting them all would lose that too.
// Halving bounds the total.
func (l *linker) renewBudgets() {
	for _, b := range l.budgets {
		b.size /= 2
		b.left = max(b.left, b.size)
	}
}

// charge counts an instruction that is inlined.
func (l *linker) charge(to *budget, in *ir.Instr) {
	to.left--
	if to != l.budgets[0] {
		l.budgets[0].left--
	}
	if in.Op == ir.Refuse {
		l.noteRefuse(to)
	}
}

func (l *linker) noteRefuse(in *budget) { in.hasRefuse, l.budgets[0].hasRefuse = true, true }

// cutCall ends the path in place of a call, if its budget is spent, and reports whether it has.
func (l *linker) cutCall(b *ir.Builder) bool {
	paying := l.budgetAt(b.Pos)
	if !paying.hasRefuse || paying.left > 0 {
		return false
	}
	if paying.exit != nil {
		b.Br(paying.exit, l.emitProblem(b, cutProblem, paying.results...)...)
	} else {
		l.emitProblem(b, cutProblem)
		b.Fail("")
	}
	return true
}

// survives deals with the next Refuse that is in the finished kernel.
func (l *linker) survives(refuse *ir.Instr) {
	paying, p := l.budgetAt(refuse.Pos), l.problemOf(refuse)
	if p == cutProblem {
		paying.cut = true
		return
	}
	if !p.Unresolved {
		paying.refused, l.budgets[0].refused = true, true
		l.certain = l.certain || !slices.ContainsFunc(l.budgets, (*budget).cutTooSoon)
	}
	l.refuse(refuse.Pos, p)
}

// cutTooSoon reports whether code was cut that no refusal accounts for.
func (b *budget) cutTooSoon() bool { return b.cut && !b.refused }

// nextBudgets returns the budgets for another try, which are the same if none is needed.
func (l *linker) nextBudgets() budgetSizes {
	next := l.sizes
	if l.budgets[0].cutTooSoon() {
		next.kernel *= budgetGrowth
	}
	// A kernel that is certainly refused gets one more try if it is small, since that can only add to its refusals.
	if slices.ContainsFunc(l.budgets[1:], (*budget).cutTooSoon) && (!l.certain || l.sizes == firstBudgets && !l.budgets[0].cut) {
		next.library *= budgetGrowth
	}
	return next
}
