package check

// Finding races. Only a barrier orders two threads, so whether accesses race
// follows from their threads and from how many barriers each had passed, whatever
// order they ran in. Memory has a shadow that remembers just enough of them.

import (
	"math/bits"
	"slices"

	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/ir"
)

// A stamp stands for one thread between two barriers. No launch reuses another's,
// so shadows need never be cleared.
type stamp = uint64

// A clock hands out stamps. A phase, which lasts up to a barrier, takes one for each lane.
type clock struct {
	launch, gang, phase stamp // the first of the running one
	next                stamp
	gangs               []stamp // the first of each in the launch
}

func (c *clock) startLaunch() { c.launch, c.gangs = c.next, c.gangs[:0] }

func (c *clock) startGang(width int) {
	c.gang, c.gangs = c.next, append(c.gangs, c.next)
	c.startPhase(width)
}

func (c *clock) startPhase(width int) { c.phase, c.next = c.next, c.next+stamp(width) }

// owner returns the gang and lane that had a stamp.
func (c *clock) owner(s stamp, width int) (int, lane) {
	next, _ := slices.BinarySearch(c.gangs, s+1)
	return next - 1, lane((s - c.gangs[next-1]) % stamp(width))
}

// A trace is an access: its stamp, above the number of its site.
type trace = uint64

// siteBits has room for linker.MaxOperations.
const siteBits = 16

// A site is an access in the source. Unrolling makes no new ones.
type site struct {
	pos  *ir.Pos
	root *ir.Root
	op   ir.Op
}

// A kind is a way to access memory.
type kind int

const (
	write kind = iota
	read
	atomicWrite
	atomicRead
	kinds
)

func kindOf(op ir.Op) kind {
	switch op {
	case ir.Store:
		return write
	case ir.Load:
		return read
	case ir.AtomicLoad:
		return atomicRead
	}
	return atomicWrite
}

// rivals lists the kinds that each races with.
var rivals = [kinds][]kind{
	write:       {write, read, atomicWrite, atomicRead},
	read:        {write, atomicWrite},
	atomicWrite: {write, read},
	atomicRead:  {write},
}

// traces is how many a cell keeps of a kind. Of accesses that do not race with
// each other it takes two, since the thread that made one may go on to write.
func (k kind) traces() int { return min(int(k)+1, 2) }

// A shadow has a cell for each element of some memory, with traces of the kinds of access that can race there.
type shadow struct {
	used   [kinds]bool
	shift  int        // log2 of the size of an element
	slots  [kinds]int // where a cell keeps each kind; -1 if it does not
	traces int        // in a cell
	shared bool

	pages [][]trace
	taken []int64 // the pages that are not nil
	spare *sparePages
}

const pageCells = 1024

// sparePages are kept from launch to launch, by the traces in a cell.
type sparePages [2 * kinds][][]trace

// mayOverlap reports whether a root may have bytes in common with another, of which one is written.
func mayOverlap(root *ir.Root) bool { return root.Space == ir.Global && !root.Stable && !root.Alone }

// castShadows gives one to each area in which there can be a race.
func (p *interpreter) castShadows() {
	var overlapping *shadow
	for in := range ir.All(p.f.Body) {
		if !in.Op.IsAccess() || in.Root.Space == ir.Private || in.Root.Stable {
			continue
		}
		a := p.areaOf(in.Root)
		if a.shadow == nil && mayOverlap(in.Root) {
			a.shadow = overlapping
		}
		if a.shadow == nil {
			a.shadow = &shadow{shift: 3, shared: in.Root.Space == ir.Shared, spare: &p.spare}
			p.shadows = append(p.shadows, a.shadow)
		}
		if mayOverlap(in.Root) {
			overlapping = a.shadow
		}
		a.shadow.used[kindOf(in.Op)] = true
		a.shadow.shift = min(a.shadow.shift, bits.TrailingZeros64(uint64(in.AccessSize())))
	}
	for _, s := range p.shadows {
		for k := range kinds {
			s.slots[k] = -1
			if s.used[k] && slices.ContainsFunc(rivals[k], func(rival kind) bool { return s.used[rival] }) {
				s.slots[k], s.traces = s.traces, s.traces+k.traces()
			}
		}
	}
}

// page returns the nth page, which may hold traces of earlier launches.
func (s *shadow) page(n int64) []trace {
	if missing := int(n) + 1 - len(s.pages); missing > 0 {
		s.pages = append(s.pages, make([][]trace, missing)...)
	}
	if s.pages[n] != nil {
		return s.pages[n]
	}
	spare := &s.spare[s.traces]
	if last := len(*spare) - 1; last >= 0 {
		s.pages[n], *spare = (*spare)[last], (*spare)[:last]
	} else {
		s.pages[n] = make([]trace, pageCells*s.traces)
	}
	s.taken = append(s.taken, n)
	return s.pages[n]
}

func (s *shadow) release() {
	for _, n := range s.taken {
		s.spare[s.traces], s.pages[n] = append(s.spare[s.traces], s.pages[n]), nil
	}
	s.taken = s.taken[:0]
}

// A watcher compares one access with the traces of others, and leaves its own.
type watcher struct {
	*interpreter
	in      *ir.Instr
	area    *area
	offsets column
	part    int64 // the offset of its cell in an access that covers several
	site    trace
	slot    int
	rivals  []int // slots
}

// watch returns the steps that must come before an access.
func (c *compiler) watch(in *ir.Instr) []step {
	a, k := c.areaOf(in.Root), kindOf(in.Op)
	if a.shadow == nil || a.shadow.slots[k] < 0 {
		return nil
	}
	key := site{in.Pos, in.Root, in.Op}
	if _, ok := c.sites[key]; !ok {
		c.sites[key], c.accesses = len(c.accesses), append(c.accesses, in)
	}
	w := watcher{interpreter: c.interpreter, in: in, area: a, offsets: c.of(in.Args[0]), site: trace(c.sites[key]), slot: a.shadow.slots[k]}
	for _, rival := range rivals[k] {
		for i := 0; i < rival.traces() && a.shadow.slots[rival] >= 0; i++ {
			w.rivals = append(w.rivals, a.shadow.slots[rival]+i)
		}
	}
	var steps []step
	for ; w.part < in.AccessSize(); w.part += 1 << a.shadow.shift {
		steps = append(steps, new(w).run)
	}
	return steps
}

func (w *watcher) run(active []lane) []lane {
	s, origin, writes := w.area.shadow, w.area.origin+w.part, w.in.Op == ir.Store
	oldest, gang, phase := w.clock.launch, w.clock.gang, w.clock.phase
	if s.shared {
		oldest = gang
	}
	var page []trace
	current := int64(-1)
	for _, i := range active {
		element := (origin + w.offsets[i]) >> s.shift
		if n := element / pageCells; n != current {
			current, page = n, s.page(n)
		}
		cell, own := page[int(element&(pageCells-1))*s.traces:], phase+stamp(i)
		for _, slot := range w.rivals {
			if other := cell[slot] >> siteBits; other >= oldest && other != own && (other < gang || other >= phase) {
				w.report(i, cell[slot])
				return nil
			}
		}
		// A trace from an earlier gang stays, since it races with all that this one would.
		switch first := cell[w.slot] >> siteBits; {
		case writes, first < oldest, first >= gang && first < phase:
			cell[w.slot] = own<<siteBits | w.site
		case first >= phase && first != own:
			cell[w.slot+1] = own<<siteBits | w.site
		}
	}
	return active
}

func (w *watcher) report(i lane, other trace) {
	rival, offset := w.accesses[other&(1<<siteBits-1)], w.offsets[i]+w.part
	w.failure = &backend.Failure{Check: w.in, Thread: w.thread(w.gang, i), Race: &backend.Race{
		Rival:   rival,
		Thread:  w.thread(w.clock.owner(other>>siteBits, len(w.lanes))),
		Offsets: [2]int64{offset, offset + w.area.origin - w.areaOf(rival.Root).origin},
	}}
}
