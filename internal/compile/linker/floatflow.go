package linker

// Where a kernel's float64s come from and go to, for choosing the precision of its math.

import (
	"math"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A graph leads from each float64 to others. Values that no instruction defines stand for
// stores and for places in memory.
type graph map[*ir.Value][]*ir.Value

// reach returns all that the roots lead to, themselves included.
func (g graph) reach(roots []*ir.Value) map[*ir.Value]bool {
	reached := map[*ir.Value]bool{}
	for len(roots) > 0 {
		v := roots[len(roots)-1]
		if roots = roots[:len(roots)-1]; !reached[v] {
			reached[v], roots = true, append(roots, g[v]...)
		}
	}
	return reached
}

// floatFlow is how a kernel's float64s are made, copied and used.
type floatFlow struct {
	sources, copies graph // each the other's inverse
	keepsFloat32    graph // copies, and the operations whose result fits a float32 if their operands do
	stores          map[*ir.Instr]*ir.Value
	calls           []*ir.Instr
	computed        []*ir.Value // may not fit a float32
	used, rounded   []*ir.Value // as they are; by a conversion to float32
}

func (w *floatFlow) copy(from, to *ir.Value) {
	w.sources[to], w.copies[from] = append(w.sources[to], from), append(w.copies[from], to)
	w.derive(from, to)
}

func (w *floatFlow) derive(from, to *ir.Value) {
	w.keepsFloat32[from] = append(w.keepsFloat32[from], to)
	if from.IsConst && !fitsFloat32(from) {
		w.computed = append(w.computed, from)
	}
}

func fitsFloat32(c *ir.Value) bool {
	return float64(float32(c.Float())) == c.Float() || math.IsNaN(c.Float())
}

func findFloatFlow(f *ir.Func, pointers *pointsTo) *floatFlow {
	w := &floatFlow{sources: graph{}, copies: graph{}, keepsFloat32: graph{}, stores: map[*ir.Instr]*ir.Value{}}
	for to, sources := range analysis.Sources(f) {
		for _, from := range sources {
			if to.Type == ir.F64 {
				w.copy(from, to)
			}
		}
	}
	var accesses []*ir.Instr
	for in := range ir.All(f.Body) {
		switch in.Op {
		case ir.Block, ir.Loop, ir.Br, ir.Continue, ir.FExt:
		case ir.FRound:
			w.rounded = append(w.rounded, in.Args[0])
		case ir.Select:
			if in.Result().Type == ir.F64 {
				w.copy(in.Args[1], in.Result())
				w.copy(in.Args[2], in.Result())
			}
		case ir.FNeg, ir.FAbs, ir.FMin, ir.FMax, ir.Copysign, ir.Floor, ir.Ceil, ir.Trunc, ir.Round, ir.RoundEven:
			for _, a := range in.Args {
				w.derive(a, in.Result())
			}
			w.used = append(w.used, in.Args...)
		case ir.Load, ir.Store:
			if in.AccessType() == ir.F64 {
				accesses = append(accesses, in)
			}
		default:
			if in.Op == ir.Call {
				w.calls = append(w.calls, in)
			} else if in.Op.IsAtomic() {
				accesses = append(accesses, in)
			}
			w.used, w.computed = append(w.used, in.Args...), append(w.computed, in.Results...)
		}
	}
	w.throughMemory(accesses, pointers)
	return w
}

// throughMemory links the stores to local variables with the loads that may see them.
func (w *floatFlow) throughMemory(accesses []*ir.Instr, pointers *pointsTo) {
	places := map[*referent]map[location]*ir.Value{}
	for _, in := range accesses {
		if in.Op == ir.Load {
			continue
		}
		store := new(ir.Value)
		if w.stores[in] = store; in.Op == ir.Store {
			w.copy(in.Args[1], store)
		} else {
			w.computed, w.used = append(w.computed, store), append(w.used, store)
		}
		for _, at := range pointers.of(in.Args[0]) {
			switch {
			case at.ref == nil:
				continue
			case !isLocal(at.ref):
				w.used = append(w.used, store)
				continue
			case places[at.ref] == nil:
				places[at.ref] = map[location]*ir.Value{}
			}
			if places[at.ref][at] == nil {
				places[at.ref][at] = new(ir.Value)
			}
			w.copy(store, places[at.ref][at])
		}
	}
	for _, in := range accesses {
		if in.Op == ir.Store {
			continue
		}
		loaded := w.stores[in] // an atomic both loads and stores
		if in.Op == ir.Load {
			loaded = in.Result()
		}
		for _, at := range pointers.of(in.Args[0]) {
			if at.ref != nil && !isLocal(at.ref) {
				w.computed = append(w.computed, loaded)
			}
			for written, place := range places[at.ref] {
				if written.meets(at) {
					w.copy(place, loaded)
				}
			}
		}
	}
}
