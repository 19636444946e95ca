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
	return i.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
		failure := i.Block(failureTypes, func(failed *ir.Instr) {
			g := &gang{
				Instance: i, Uniformity: i.version.Shapes, width: i.version.Width(), thread: [3]*ir.Value{x, y, z},
				values: ir.ValueTable[*ir.Value](i.version.Func), depths: ir.ValueTable[int](i.version.Func), results: map[*ir.Value]ir.Cell{}, done: done, failed: failed,
			}
			for n, p := range i.version.Params {
				g.values.Set(p, i.params[n])
			}
			g.row(end)
		})
		i.Pos = nil
		i.report(failure, y, z)
		i.Br(done, i.Int(Failed))
	})[0]
}
