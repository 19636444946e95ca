package loops

// A row that an outer loop has a thread walk again and again, as to measure its distance from
// many points, is copied to private memory the first time. There the threads' elements lie side by side.

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// maxCached is the bytes of a thread's copies that leave a gang's in the nearest cache.
const maxCached = 1 << 10

// A cachedLoop has a constant length, and some loads that every iteration makes.
type cachedLoop struct {
	*Counted
	trips  int64
	loads  []*ir.Instr
	copies map[*ir.Instr]*ir.Root // by load
	filled ir.Cell
}

func cacheRows(f *analysis.Func) *ir.Func {
	inner, byOuter, roots, room := map[*ir.Instr]*cachedLoop{}, map[*ir.Instr][]*cachedLoop{}, f.Roots, int64(maxCached)
	var visit func(region []*ir.Instr, outer *ir.Instr)
	visit = func(region []*ir.Instr, outer *ir.Instr) {
		for _, in := range region {
			if in.Op != ir.Loop {
				visit(in.Body, outer)
			} else if c := findCached(f, in, outer); c == nil {
				visit(in.Body, in)
			} else if size := c.size(); size <= room {
				room, inner[in], byOuter[outer] = room-size, c, append(byOuter[outer], c)
				roots = c.addCopies(roots)
			}
		}
	}
	if visit(f.Body, nil); len(inner) == 0 {
		return f.Func
	}
	cached := ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		for _, c := range byOuter[in] {
			c.filled = r.NewCell("filled", r.Bool(false))
		}
		if c := inner[in]; c != nil {
			r.When(r.Op(ir.Not, c.filled.Get()), func() {
				c.fill(r)
				c.filled.Set(r.Bool(true))
			})
			c.read(r)
		}
		return inner[in] != nil
	})
	cached.Roots = roots
	return opt.Run(cached, opt.Promote, opt.Sweep)
}

func findCached(f *analysis.Func, loop, outer *ir.Instr) *cachedLoop {
	if outer == nil || f.MaxTrips(outer) < 4 {
		return nil
	}
	return cacheable(f, loop, func(c *cachedLoop, load *ir.Instr) bool {
		return isGather(f, load) && c.startsAlike(load.Args[0], func(v *ir.Value) bool {
			return !f.Order().Encloses(outer, v.Def) || v.Op().Is(ir.Position)
		})
	})
}

func isGather(f *analysis.Func, load *ir.Instr) bool {
	s := f.Uniformity().Of(load.Args[0])
	return s.Varying || max(s.Stride, -s.Stride) > load.AccessSize()
}

// cacheable returns a loop with those of its loads that are worth copying, or nil if it has none.
func cacheable(f *analysis.Func, loop *ir.Instr, worth func(c *cachedLoop, load *ir.Instr) bool) *cachedLoop {
	if ir.Contains(loop.Body, ir.Loop, ir.Check, ir.Guard, ir.Unreachable) {
		return nil
	}
	counted := Count(f, loop)
	if counted == nil || len(counted.rest) != 1 || counted.MayLeaveEarly() {
		return nil
	}
	trips, known := counted.Trips()
	if !known || trips < 2 {
		return nil
	}
	c := &cachedLoop{Counted: counted, trips: trips, copies: map[*ir.Instr]*ir.Root{}}
	tested := c.bottom != nil // what comes before the test runs once more
	for _, in := range loop.Body {
		if tested = tested || c.IsSettled(in); in.Op == ir.Load && tested && in.Root.Stable && c.IsLinear(in.Args[0]) && worth(c, in) {
			c.loads = append(c.loads, in)
		}
	}
	if c.loads == nil {
		return nil
	}
	return c
}

// startsAlike reports whether a linear value starts out as arithmetic on those that stay the same.
func (c *cachedLoop) startsAlike(v *ir.Value, stays func(*ir.Value) bool) bool {
	budget := 64 // expressions share operands, so they can be exponentially large as trees
	var same func(v *ir.Value) bool
	same = func(v *ir.Value) bool {
		switch budget--; {
		case stays(v):
			return true
		case v.Def == c.Loop:
			return same(c.Loop.Args[slices.Index(c.Loop.Results, v)])
		case budget <= 0 || len(v.Def.Args) == 0:
			return false
		}
		return (v.Def.Pure() || v.Op() == ir.Load && v.Def.Root.Stable) && !slices.ContainsFunc(v.Def.Args, func(a *ir.Value) bool { return !same(a) })
	}
	return same(v)
}

func (c *cachedLoop) size() (bytes int64) {
	for _, load := range c.loads {
		bytes += c.trips * load.AccessType().Size()
	}
	return bytes
}

func (c *cachedLoop) addCopies(roots []*ir.Root) []*ir.Root {
	for _, load := range c.loads {
		c.copies[load] = &ir.Root{Name: load.Root.Name, Space: ir.Private, Size: c.trips * load.AccessType().Size(), Written: true}
		roots = append(slices.Clip(roots), c.copies[load])
	}
	return roots
}

// slot returns where the copy of what a load gives in the nth iteration is.
func (c *cachedLoop) slot(r *ir.Rewriter, load *ir.Instr, n *ir.Value) (ir.Attrs, *ir.Value) {
	return ir.Attrs{Root: c.copies[load]}, r.OpConst(ir.Mul, n, load.AccessType().Size())
}

func (c *cachedLoop) fill(r *ir.Rewriter) {
	start := c.at(r, r.GetAll(c.Loop.Args))
	for _, load := range c.loads {
		start.now(load.Args[0])
	}
	r.Count(c.trips, 1, func(n *ir.Value) {
		for _, load := range c.loads {
			r.Locate(load)
			attrs, offset := c.slot(r, load, n)
			r.Emit(ir.Store, nil, attrs, offset, r.Value(ir.Load, load.AccessType(), load.Attrs, start.after(load.Args[0], n)))
		}
	})
}

// read copies the loop, with loads from the copies.
func (c *cachedLoop) read(r *ir.Rewriter) {
	initial, outer := r.GetAll(c.Loop.Args), r.Visit
	defer func() { r.Visit = outer }()
	r.Loop(append(initial, r.Int(0)), func(params []*ir.Value) []*ir.Value {
		n := params[len(initial)]
		r.SetAll(c.Loop.Results, params)
		for _, counter := range c.Counters {
			if counter.Value.Type == ir.I64 && counter.Start.Is(0) && counter.Stride() == 1 {
				n = r.Get(counter.Value) // which saves one
			}
		}
		r.Visit = func(rest []*ir.Instr) int {
			load := rest[0]
			if c.copies[load] == nil {
				return 0
			}
			attrs, offset := c.slot(r, load, n)
			r.Set(load.Result(), r.Value(ir.Load, load.AccessType(), attrs, offset))
			return 1
		}
		return append(r.Iteration(c.Loop), r.OpConst(ir.Add, params[len(initial)], 1))
	})
}
