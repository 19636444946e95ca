// Package vectorise turns the scalar code of a thread into the vector code of a gang,
// as a plan says. Its vectors are as long as the gang, whatever the target's registers.
//
// A value that is uniform stays a scalar, and so does one that is affine, as its first
// lane. Divergent control flow becomes masks (Karrenberg and Hack, "Whole-function
// vectorization", 2011). Variables are ir.Cells, so the pass Promote must follow.
package vectorise

import (
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/compile/vector/plan"
	"github.com/throng/throng/internal/compile/vector/versioning"
	"github.com/throng/throng/internal/ir"
)

// A Kernel is what the versions of one plan share.
type Kernel struct {
	*plan.Plan
	Checks  []*ir.Instr // by the number that a failure reports
	Helpers []*ir.Func  // that versions call
}

// Failed is what Row gives once the launch has failed or been interrupted.
const Failed = -1

// An Instance is a version in a function that is being built.
type Instance struct {
	*ir.Builder
	kernel  *Kernel
	version *plan.Version

	launch, scratch *ir.Value
	params          []*ir.Value
	roots           map[*ir.Root]*ir.Value
	tallyWords      map[*ir.Root]*ir.Value
	size, group     [3]*ir.Value
	total, cached   *ir.Value
}

// Enter loads all that a version reads and that is fixed while the function runs.
// Loops over rows then need not, and nothing has to prove that no store reaches it.
func (k *Kernel) Enter(b *ir.Builder, v *plan.Version, launch, scratch *ir.Value) *Instance {
	i := &Instance{Builder: b, kernel: k, version: v, launch: launch, scratch: scratch, roots: map[*ir.Root]*ir.Value{}}
	b.Func.Roots = v.Roots
	for n, p := range v.Params {
		i.params = append(i.params, named(i.scalarLoad(p.Type, ir.Attrs{}, b.Offset(launch, abi.Arguments+8*int64(n))), p.Name))
	}
	used := ir.RootsOf(v.Body)
	for n, root := range v.Roots {
		if root.Space == ir.Global {
			i.roots[root] = named(b.Field(ir.Ptr, launch, abi.Arguments+8*int64(len(v.Params)+n)), root.Name)
		} else if used[root] {
			i.roots[root] = b.Offset(scratch, k.Scratch.Offset(root, v.Width()))
		}
	}
	i.enterTallies()
	for axis := range int64(3) {
		i.size[axis], i.group[axis] = b.Field(ir.I64, launch, abi.Size+8*axis), b.Field(ir.I64, scratch, 8*axis)
	}
	i.total, i.cached = b.Field(ir.I64, launch, abi.Total), b.Field(ir.I64, launch, abi.Cached)
	for in := range ir.All(v.Body) {
		// The root is stable, so the builder will find these again.
		if in.Op == ir.Load && in.Root == k.Scratch.State && in.Args[0].IsConst {
			i.scalarLoad(in.Result().Type, in.Attrs, b.Offset(i.roots[in.Root], in.Args[0].Bits))
		}
	}
	return i
}

func named(v *ir.Value, name string) *ir.Value {
	if v.Def != nil && v.Name == "" {
		v.Name = name
	}
	return v
}

// Row runs the threads of a row, or a band, from x up to end, which is further.
// It gives the first that it has not run, or Failed.
func (i *Instance) Row(x, end, y, z *ir.Value) *ir.Value {
	return i.newGang(x, y, i.OpConst(ir.Add, y, int64(i.version.Height)), z).row(i.version.Body, end)
}

// Rows is Row for each row, or band, from top up to bottom, until one stops short.
// It counts their threads as if they lay end to end.
func (i *Instance) Rows(x, end, top, bottom, z *ir.Value) *ir.Value {
	height := int64(i.version.Height)
	return i.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
		g := i.newGang(x, top, bottom, z)
		once, each := versioning.ByRow(i.version.Func)
		g.done = done
		if g.region(once); g.Dead() {
			return
		}
		i.Loop([]*ir.Value{top}, func(y []*ir.Value) []*ir.Value {
			g.thread[1] = named(y[0], "y")
			reached, next := g.row(each, end), i.OpConst(ir.Add, y[0], height)
			i.If(i.Op(ir.Unlikely, i.Op(ir.Ne, reached, end)), func() {
				i.BrIf(i.OpConst(ir.Eq, reached, Failed), done, reached)
				i.Br(done, i.Op(ir.Add, reached, Area(i.Builder, x, end, top, y[0], height)))
			})
			i.If(i.Op(ir.LeS, bottom, next), func() { i.Br(done, i.Op(ir.Add, x, Area(i.Builder, x, end, top, bottom, height))) })
			return []*ir.Value{next}
		})
	})[0]
}

// Area counts as Rows does.
func Area(b *ir.Builder, x, end, top, bottom *ir.Value, height int64) *ir.Value {
	return b.Op(ir.Mul, b.Op(ir.Sub, end, x), b.OpConst(ir.DivU, b.Op(ir.Sub, bottom, top), height))
}

func (i *Instance) newGang(x, top, bottom, z *ir.Value) *gang {
	g := &gang{
		Instance: i, Uniformity: i.version.Shapes, width: i.version.Width(), thread: [3]*ir.Value{x, top, z}, lastRow: i.OpConst(ir.Sub, bottom, 1),
		values: ir.ValueTable[*ir.Value](i.version.Func), depths: ir.ValueTable[int](i.version.Func), results: map[*ir.Value]ir.Cell{}, visited: map[*ir.Instr]ir.Cell{},
	}
	for n, p := range i.version.Params {
		g.values.Set(p, i.params[n])
	}
	for in := range ir.All(i.version.Body) {
		if in.Op == ir.Revisits {
			g.visited[in] = i.NewCell("visited", i.Int(-1))
		}
	}
	return g
}
