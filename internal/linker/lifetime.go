package linker

// A variable that is declared in a loop gets one piece of memory for all
// iterations, unless its address outlives one. If only the loop's parameters
// carry the address, it gets one more piece than there are such parameters,
// and takes whichever none of them points into.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// findCarriers returns, for each allocation, the parameters of the loops around
// it that may point into an earlier one. It refuses what that cannot serve.
func (a *pointsTo) findCarriers(f *ir.Func) map[*ir.Instr][]*ir.Value {
	carriers := map[*ir.Instr][]*ir.Value{}
	loopsOf := map[*ir.Instr][]*ir.Instr{}
	var stores []*ir.Instr
	var walk func(region, loops []*ir.Instr)
	walk = func(region, loops []*ir.Instr) {
		for _, in := range region {
			if in.Op == ir.Loop {
				walk(in.Body, append(slices.Clip(loops), in))
			} else {
				walk(in.Body, loops)
			}
			if in.Op == ir.Store && in.Args[1].Type == ir.Ptr {
				stores, loopsOf[in] = append(stores, in), loops
			}
			ref := a.allocs[in]
			if ref == nil || in.Op == ir.Share {
				continue
			}
			loopsOf[in] = loops
			for _, loop := range loops {
				for _, p := range loop.Results {
					if in.Imm > 0 && slices.Contains(a.of(p).referents(), ref) {
						carriers[in] = append(carriers[in], p)
					}
				}
			}
		}
	}
	walk(f.Body, nil)

	for _, store := range stores {
		for _, holder := range a.of(store.Args[0]).referents() {
			for _, held := range a.of(store.Args[1]).referents() {
				// The holder must not live to see the variable made again.
				repeats := func(loop *ir.Instr) bool {
					return slices.Contains(loopsOf[store], loop) && !slices.Contains(loopsOf[holder.alloc], loop) ||
						slices.ContainsFunc(carriers[holder.alloc], func(p *ir.Value) bool { return p.Def == loop })
				}
				if holder.alloc != nil && slices.ContainsFunc(loopsOf[held.alloc], repeats) && held.alloc.Imm > 0 {
					a.refuseKept(held)
				}
			}
		}
	}
	return carriers
}

func (a *pointsTo) refuseKept(held *referent) {
	what := cmp.Or(held.alloc.Sym, "this value")
	if held.fn != "" {
		what = "this closure"
	}
	a.refuse(held.alloc.Pos, &Problem{
		Cause:  fmt.Sprintf("allocate: %s is kept in memory past its loop iteration, so each would need a new one", what),
		Remedy: "keep values instead of pointers, or declare it outside the loop",
	})
}

// freePiece returns the offset of a piece of ref that no carrier points into.
func (w *lowerer) freePiece(r *ir.Rewriter, ref *referent, carriers []*ir.Value) *ir.Value {
	size := (ref.alloc.Imm + 7) &^ 7
	ref.root.Size = size * int64(len(carriers)+1)
	free := r.Int(0)
	for piece := size; piece < ref.root.Size; piece += size {
		taken := r.Bool(false)
		for _, p := range carriers {
			distance := r.OpConst(ir.Sub, w.tagged(r, p), w.tagOf(ref)+piece)
			taken = r.Op(ir.Or, taken, r.OpConst(ir.LtU, distance, size))
		}
		free = r.Op(ir.Select, taken, free, r.Int(piece))
	}
	return free
}
