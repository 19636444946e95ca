package launch

// Variants for the very values that a hot kernel keeps being launched with. One is compiled
// once launches with its values have taken as long as a compile does, so that no program loses more than it has spent.

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/device/backend"
)

const (
	// maxSpecials bounds a build's variants. Each key may have half of those that are left.
	maxSpecials = 64
	// maxTallies is how many different values a key may take before it counts as ever changing.
	maxTallies = 64
	// A briefLaunch has little to gain, and would feel the clock. So after one, only one
	// launch in timedOneIn is timed, and those of manyThreads.
	briefLaunch = 4 * time.Microsecond
	timedOneIn  = 256
	manyThreads = 1 << 15
)

// An operand is an index of a launch's parameters, or the complement of an axis of its grid.
type operand int

func (b *binding) valueOf(o operand) int64 {
	if o < 0 {
		return int64(b.Size[^o])
	}
	return b.Params[o]
}

// A setting is an operand with its value.
type setting struct {
	operand
	value int64
}

func (b *binding) has(settings []setting) bool {
	for _, s := range settings {
		if b.valueOf(s.operand) != s.value {
			return false
		}
	}
	return true
}

// A tally is the time that launches with some settings have taken.
type tally struct {
	settings []setting
	spent    time.Duration
}

// A special is a variant that has earned its compile. The next launch that it fits makes that.
type special struct {
	settings []setting
	started  atomic.Bool
	program  atomic.Pointer[backend.Program]
}

// A specialiser keeps the variants of one build.
type specialiser struct {
	facts  analysis.Facts
	cost   time.Duration // of a compile
	forced bool          // it waits for nothing

	specials atomic.Pointer[[]*special] // oldest first, and so those with the longest key
	brief    atomic.Bool                // the last launch that was timed
	settled  atomic.Bool                // there will be no more variants

	mu      sync.Mutex
	key     []operand
	quota   int // of further variants with this key
	tallies []tally
}

// newSpecialiser returns nil if a build is to stay as it is.
func (e *Engine) newSpecialiser(k *linker.Kernel, facts analysis.Facts, cost time.Duration) *specialiser {
	d, ok := e.Device.(backend.Specialiser)
	if !ok {
		return nil
	}
	settings, err := backend.Settings()
	s := &specialiser{facts: facts, cost: cost, forced: slices.Contains(settings.Forced, backend.SpecialiseValues), quota: maxSpecials / 2}
	// How a relaxed sum is split must not depend on when the launch is made.
	if err != nil || slices.Contains(settings.Off, backend.SpecialiseValues) || !s.forced && !d.CompilesQuickly() || analysis.HasRelaxedSum(k.Func.Body) {
		return nil
	}
	structure := analysis.StructureOf(analysis.Of(k.Func, facts))
	for _, i := range structure.Params {
		if k.Params[i].Kind == linker.Scalar {
			s.key = append(s.key, operand(i))
		}
	}
	for _, axis := range structure.Axes {
		s.key = append(s.key, ^operand(axis))
	}
	if len(s.key) == 0 {
		return nil
	}
	s.specials.Store(new([]*special))
	return s
}

// specialise gives a launch its variant if it has one, and otherwise decides whether it is to be timed.
func (b *binding) specialise(s *specialiser) error {
	if s.forced {
		s.mu.Lock()
		s.count(b, s.cost)
		s.mu.Unlock()
	}
	if v := s.find(b); v != nil {
		if p := v.program.Load(); p != nil {
			b.program = *p
		} else if !v.started.Swap(true) { // other launches do not wait
			return b.compileSpecial(s, v)
		}
		return nil
	}
	// A counter would fall into step with a program's cycle of launches.
	b.dice = b.dice*1664525 + 1013904223
	if (b.dice < 1<<32/timedOneIn || !s.brief.Load() || b.Size[0]*b.Size[1]*b.Size[2] >= manyThreads) && !s.settled.Load() {
		b.timedBy = s
	}
	return nil
}

func (s *specialiser) find(b *binding) *special {
	for _, v := range *s.specials.Load() {
		if b.has(v.settings) {
			return v
		}
	}
	return nil
}

// compileSpecial leaves the launch with the build's own program if the compile fails.
func (b *binding) compileSpecial(s *specialiser, v *special) error {
	facts := s.facts
	facts.Params = slices.Clone(facts.Params)
	for _, set := range v.settings {
		if set.operand < 0 {
			facts.Size[^set.operand], facts.Exact[^set.operand] = set.value, set.value
		} else {
			facts.Params[set.operand] = analysis.Interval{Lo: set.value, Hi: set.value}
		}
	}
	program, err := b.compileFor(facts)
	switch {
	case err == nil:
		b.program = program
		v.program.Store(&program)
	case s.forced:
		return err
	default:
		b.engine.log.Warn("throng: a kernel stays unspecialised", "error", err)
	}
	return nil
}

// runTimed runs a launch, and counts its time towards a variant.
func (b *binding) runTimed() (*backend.Failure, error) {
	s, start := b.timedBy, time.Now()
	failure, err := b.run()
	took := time.Since(start)
	if brief := took < briefLaunch; brief != s.brief.Load() {
		s.brief.Store(brief)
	}
	if took >= briefLaunch && s.mu.TryLock() {
		defer s.mu.Unlock()
		// One launch is never enough: its values may not come again, or its thread may have lost its core.
		s.count(b, min(took, (s.cost+1)/2))
	}
	return failure, err
}

// count adds to the tally of a launch's values. It is called with mu held.
func (s *specialiser) count(b *binding, took time.Duration) {
	if s.settled.Load() || s.find(b) != nil {
		return
	}
	i := slices.IndexFunc(s.tallies, func(t tally) bool { return b.has(t.settings) })
	if i < 0 {
		var fresh tally
		for _, o := range s.key {
			fresh.settings = append(fresh.settings, setting{o, b.valueOf(o)})
		}
		i, s.tallies = len(s.tallies), append(s.tallies, fresh)
	}
	t := &s.tallies[i]
	if t.spent += took; t.spent >= s.cost {
		s.specials.Store(new(append(slices.Clone(*s.specials.Load()), &special{settings: t.settings})))
		s.quota--
	}
	if s.quota == 0 || len(s.tallies) > maxTallies {
		s.shortenKey()
	}
}

// shortenKey drops the operands that change most, until the others have few enough values for a variant each.
func (s *specialiser) shortenKey() {
	s.quota = (maxSpecials - len(*s.specials.Load())) / 2
	for dropped := false; len(s.key) > 0 && (!dropped || len(s.tallies) > s.quota); dropped = true {
		s.drop(slices.MaxFunc(s.key, func(x, y operand) int { return cmp.Compare(s.diversity(x), s.diversity(y)) }))
	}
	s.settled.Store(len(s.key) == 0)
}

// diversity is the number of values that an operand has been seen with.
func (s *specialiser) diversity(o operand) int {
	at, seen := slices.Index(s.key, o), map[int64]bool{}
	for _, t := range s.tallies {
		seen[t.settings[at].value] = true
	}
	return len(seen)
}

// drop takes an operand out of the key, and merges the tallies that differ only in that.
func (s *specialiser) drop(o operand) {
	at, old := slices.Index(s.key, o), s.tallies
	s.key, s.tallies = slices.Delete(s.key, at, at+1), nil
	for _, t := range old {
		t.settings = slices.Concat(t.settings[:at], t.settings[at+1:])
		if i := slices.IndexFunc(s.tallies, func(other tally) bool { return slices.Equal(other.settings, t.settings) }); i >= 0 {
			s.tallies[i].spent += t.spent
		} else {
			s.tallies = append(s.tallies, t)
		}
	}
}
