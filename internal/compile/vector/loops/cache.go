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
				for _, load := range c.loads {
					c.copies[load] = &ir.Root{Name: load.Root.Name, Space: ir.Private, Size: c.trips * load.AccessType().Size(), Written: true}
					roots = append(slices.Clip(roots), c.copies[load])
				}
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
		if inner[in] != nil {
			inner[in].build(r)
		}
		return inner[in] != nil
	})
	cached.Roots = roots
	return opt.Run(cached, opt.Promote, opt.Sweep)
}

func findCached(f *analysis.Func, loop, outer *ir.Instr) *cachedLoop {
	if outer == nil || ir.Contains(loop.Body, ir.Loop, ir.Check, ir.Guard, ir.Unreachable) || f.MaxTrips(outer) < 4 {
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
		tested = tested || c.IsSettled(in)
		if in.Op != ir.Load || !tested || !in.Root.Stable || !c.IsLinear(in.Args[0]) || !c.isSameEachTime(in.Args[0], outer) {
			continue
		}
		if s := f.Uniformity().Of(in.Args[0]); s.Varying || max(s.Stride, -s.Stride) > in.AccessSize() {
			c.loads = append(c.loads, in)
		}
	}
	if c.loads == nil {
		return nil
	}
	return c
}

// isSameEachTime reports whether a linear value starts alike in every iteration of an outer loop.
func (c *cachedLoop) isSameEachTime(v *ir.Value, outer *ir.Instr) bool {
	budget := 64 // expressions share operands, so they can be exponentially large as trees
	var same func(v *ir.Value) bool
	same = func(v *ir.Value) bool {
		switch budget--; {
		case !c.f.Order().Encloses(outer, v.Def):
			return true
		case v.Def == c.Loop:
			return same(c.Loop.Args[slices.Index(c.Loop.Results, v)])
		}
		return budget > 0 && v.Def.Pure() && !slices.ContainsFunc(v.Def.Args, func(a *ir.Value) bool { return !same(a) })
	}
	return same(v)
}

func (c *cachedLoop) size() (bytes int64) {
	for _, load := range c.loads {
		bytes += c.trips * load.AccessType().Size()
	}
	return bytes
}

func (c *cachedLoop) build(r *ir.Rewriter) {
	initial := r.GetAll(c.Loop.Args)
	slot := func(load *ir.Instr, n *ir.Value) (ir.Attrs, *ir.Value) {
		return ir.Attrs{Root: c.copies[load]}, r.OpConst(ir.Mul, n, load.AccessType().Size())
	}
	r.When(r.Op(ir.Not, c.filled.Get()), func() {
		start := c.at(r, initial)
		for _, load := range c.loads {
			start.now(load.Args[0])
		}
		r.Count(c.trips, 1, func(n *ir.Value) {
			for _, load := range c.loads {
				r.Locate(load)
				attrs, offset := slot(load, n)
				r.Emit(ir.Store, nil, attrs, offset, r.Value(ir.Load, load.AccessType(), load.Attrs, start.after(load.Args[0], n)))
			}
		})
		c.filled.Set(r.Bool(true))
	})
	outer := r.Visit
	defer func() { r.Visit = outer }()
	r.Loop(append(initial, r.Int(0)), func(params []*ir.Value) []*ir.Value {
		n := params[len(initial)]
		r.SetAll(c.Loop.Results, params)
		r.Visit = func(rest []*ir.Instr) int {
			load := rest[0]
			if c.copies[load] == nil {
				return 0
			}
			attrs, offset := slot(load, n)
			r.Set(load.Result(), r.Value(ir.Load, load.AccessType(), attrs, offset))
			return 1
		}
		return append(r.Iteration(c.Loop), r.OpConst(ir.Add, n, 1))
	})
}
