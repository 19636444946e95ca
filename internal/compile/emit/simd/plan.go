package simd

import (
	"math/bits"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// Which versions of a kernel there are, and the passes that make each.

// A version is a phase in the form in which it is written, and the shape of its gang.
type version struct {
	f              *ir.Func
	lanes, vectors int  // one of each in scalar code
	height         int  // the rows that a gang takes threads from
	light          bool // it does so little that memory sets its pace
}

func scalar(f *ir.Func) *version { return &version{f: f, lanes: 1, vectors: 1, height: 1} }

// width is the number of threads that a gang takes from a row.
func (v *version) width() int { return v.lanes * v.vectors }

// A plan is how a phase runs.
type plan struct {
	general *version
	wide    *version // or nil
	band    *version // or nil
	single  *version // the wide one with one vector, for rows that are too short for it; or nil
	strip   int      // how many threads of a row run before the next row does, or 0 for all
}

// lightCycles is about how long a core takes to move a few words of memory.
const lightCycles = 4

// longGang is longer than many grids' rows.
const longGang = 32

// maxWide is the size of the largest kernel that is worth compiling twice.
const maxWide = 2000

func planOf(f *ir.Func, facts analysis.Facts, target Target, private int64) plan {
	p := plan{general: &version{f: narrow(f, facts), lanes: target.Lanes, vectors: 1, height: 1}}
	if ir.Count(f.Body, maxWide) == maxWide {
		return p
	}
	split := splitVersion(f, facts)
	wide := widen(split, facts)
	vectors := interleaving(wide, private, target)
	if facts.Grouped() {
		vectors = min(vectors, 1<<bits.Len64(uint64(facts.Group[0])/uint64(target.Lanes))>>1)
	} else if how := walkOf(wide); how == downColumns {
		p.strip = max(vectors*target.Lanes, 32)
	} else if how == acrossRows {
		// Each thread has a cache line of its own, and more than 16 evict each other.
		p.strip, vectors = 64, min(vectors, 16/target.Lanes)
	}
	// Many processors take two cycles over a vector of 512 bits.
	cycles := vectorCost(wide, min(target.Lanes, 8))
	if facts.Group[0] == 1 || p.strip == 0 && scalarCost(split) < cycles {
		return plan{general: scalar(f), wide: scalar(split), strip: p.strip}
	}
	if vectors > 0 {
		p.wide = &version{wide, target.Lanes, vectors, 1, cycles < lightCycles}
		p.band = bandOf(p.wide, facts)
	}
	if vectors*target.Lanes >= longGang && !facts.Grouped() && hasRows(wide) {
		p.single = &version{wide, target.Lanes, 1, 1, p.wide.light}
	}
	return p
}

// bandOf returns a version for several rows at once, or nil if that would not pay.
func bandOf(wide *version, facts analysis.Facts) *version {
	const accumulators, maxHeight = 8, 4
	shapes, j := analysis.FindUniformity(wide.f), newJammer(wide.f)
	streams := wide.light && hasRows(wide.f) // several rows keep more of memory busy
	if j == nil || len(j.differs) == 0 || !j.pays(shapes) && !facts.Grouped() && !streams {
		return nil
	}
	room := accumulators / max(carriedRegisters(wide.f, shapes), 1)
	if room < 2 {
		return nil
	}
	height := 1 << bits.Len(uint(min(room, maxHeight))) >> 1
	vectors := min(wide.vectors, room/height)
	// In a group it takes the wide version's place, so it must serve for every row.
	if facts.Grouped() && (facts.Group[0] > shortRow || facts.Group[1]%int64(height) != 0 || len(j.forks) > 0) {
		return nil
	}
	return &version{opt.Run(wide.f, func(*ir.Func) *ir.Func { return j.jam(height) }, opt.Sweep), wide.lanes, vectors, height, wide.light}
}

// splitVersion returns the kernel as it runs within a span.
func splitVersion(f *ir.Func, facts analysis.Facts) *ir.Func {
	split := func(f *ir.Func) *ir.Func { return splitRows(f, facts) }
	guard := func(f *ir.Func) *ir.Func {
		return guardLoops(f, facts)
	}
	return opt.NewPipeline(facts, opt.Settings{}).Run(f, opt.UnrollBranchesPass, opt.CleanPass, opt.Step("split", opt.Plain(split)), opt.TightenPass, opt.CleanPass, opt.SinkStoresPass, opt.CleanPass, opt.Step("guard", opt.Plain(guard)))
}

// widen makes a wide version of a kernel whose rows are split.
func widen(f *ir.Func, facts analysis.Facts) *ir.Func {
	return opt.Run(narrow(opt.Run(f, addGuards, opt.Sweep), facts), mergeGuards, opt.Sweep)
}

// narrow moves into 32-bit lanes what fits, of all that is not kept scalar.
func narrow(f *ir.Func, facts analysis.Facts) *ir.Func {
	f = opt.Run(f, func(f *ir.Func) *ir.Func { return mergeBytes(f, facts) }, mergeGathers)
	shapes := analysis.FindUniformity(f)
	// Scaling an index is left to the instruction that loads.
	scaling := map[*ir.Value]bool{}
	for in := range ir.All(f.Body) {
		if in.Op.IsAccess() && in.Root.Space != ir.Private {
			for _, v := range addressOf(in, shapes).absorbed {
				scaling[v] = true
			}
		}
	}
	return opt.Run(f, func(f *ir.Func) *ir.Func {
		return opt.Narrow(analysis.Of(f, facts), func(v *ir.Value) bool { return shapes.Of(v).Varying && !scaling[v] })
	}, opt.Sweep)
}
