package frontend

// Which package a refusal is the fault of. That is the one that hands the kernel to
// a launch: the faulty line may be in a helper that other packages use without harm.

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/throng/throng/internal/build/lower"
	"github.com/throng/throng/internal/compile/linker"
)

// blame records the refusals of a kernel that a call hands on.
func (lc *launchChecker) blame(refusals linker.Refusals, call ssa.CallInstruction) {
	if len(refusals) == 0 {
		return
	}
	lc.refusals = append(lc.refusals, refusals...)
	for _, culprit := range lc.culprits(call) {
		file := lc.fileAt(lc.packages[lower.Package(culprit.Parent())], culprit.Parent().Pos(), culprit.Pos())
		lc.blamed[file] = append(lc.blamed[file], refusals...)
	}
}

// culprits follows a call outwards, as far as the user's code. A generic function's
// instance is the doing of whoever calls it.
func (p *ssaProgram) culprits(call ssa.CallInstruction) (culprits []ssa.CallInstruction) {
	reached := []ssa.CallInstruction{call}
	for i := 0; i < len(reached); i++ {
		fn := reached[i].Parent()
		for fn.Parent() != nil {
			fn = fn.Parent()
		}
		callers, isWrapper := p.callsOf(fn), fn.Syntax() == nil && fn.Object() != nil
		if len(callers) == 0 || p.isOwn(lower.Package(fn)) && len(fn.TypeArgs()) == 0 && !isWrapper {
			culprits = append(culprits, reached[i])
			continue
		}
		for _, caller := range callers {
			if !slices.Contains(reached, caller) {
				reached = append(reached, caller)
			}
		}
	}
	if len(culprits) == 0 {
		return reached[:1] // they only call each other
	}
	return culprits
}

// fileAt returns the source file of a package that holds any of the positions, or "".
func (p *ssaProgram) fileAt(pkg *packages.Package, positions ...token.Pos) string {
	for _, syntax := range pkg.Syntax {
		if slices.ContainsFunc(positions, func(pos token.Pos) bool { return syntax.FileStart <= pos && pos < syntax.FileEnd }) {
			return p.sourceName(pkg, syntax)
		}
	}
	return ""
}

func messages(refusals linker.Refusals) (texts []string) {
	for _, r := range refusals.Tidy() {
		texts = append(texts, r.Error())
	}
	return texts
}
