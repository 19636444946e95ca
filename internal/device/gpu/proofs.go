package gpu

// Proving that a launch cannot fail its checks, as often as that pays.

import (
	"slices"
	"time"

	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/device/backend"
)

// A proof is what holds for launches of one size, with certain parameters.
type proof struct {
	size   [3]int
	params []int64 // those that matter
	proved []bool
}

// proofs are those of one kernel. Each takes longer than all the rest of a
// launch, so quick launches whose parameters keep changing mostly go without.
type proofs struct {
	*opt.Prover
	latest []proof // newest first
	made   int
	due    time.Time // of the next
}

const (
	maxProofs = 8
	// freeProofs are made at any rate, so that a few odd launches do not cost a build.
	freeProofs = 64
	// Later ones take at most one part in proofShare of the time, over about proofWindow.
	proofShare  = 32
	proofWindow = 100 * time.Millisecond
)

// of returns which checks a launch cannot fail, or false if there is no time to find out.
func (p *proofs) of(l *backend.Launch) (proved []bool, ok bool) {
	if len(p.Checks) == 0 {
		return nil, true
	}
	for i := range p.latest {
		if known := &p.latest[i]; p.covers(known, l) {
			return known.proved, true
		}
	}
	if p.made >= freeProofs && time.Until(p.due) > 0 {
		return nil, false
	}
	start := time.Now()
	fresh := proof{size: l.Size, proved: p.Prove(l.Params, l.Size)}
	for _, param := range p.Params {
		fresh.params = append(fresh.params, l.Params[param])
	}
	p.latest = slices.Insert(p.latest[:min(len(p.latest), maxProofs-1)], 0, fresh)
	if p.made++; p.made <= freeProofs || start.Sub(p.due) > proofWindow {
		p.due = start.Add(-proofWindow)
	}
	p.due = p.due.Add(proofShare * time.Since(start))
	return fresh.proved, true
}

func (p *proofs) covers(known *proof, l *backend.Launch) bool {
	for i, param := range p.Params {
		if known.params[i] != l.Params[param] {
			return false
		}
	}
	return known.size == l.Size
}
