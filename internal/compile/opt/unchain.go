package opt

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// Unchain gives one allocation to a loop's variable that has a new one in each
// iteration, as it does once a closure has captured it, if nothing can tell them
// apart any more. Promote can then make it a value, which may be uniform.
func Unchain(f *ir.Func) *ir.Func {
	chains := findChains(f)
	if len(chains) == 0 {
		return f
	}
	return ir.Replace(f, func(r *ir.Rewriter, loop *ir.Instr) bool {
		if loop.Op != ir.Loop || !slices.ContainsFunc(loop.Results, func(p *ir.Value) bool { return chains[p] != nil }) {
			return false
		}
		homes := map[*ir.Value]*ir.Value{}
		for i, p := range loop.Results {
			if chains[p] != nil {
				homes[p] = r.Value(ir.Alloc, ir.Ptr, loop.Args[i].Def.Attrs)
			}
		}
		// carry copies what the loop reads of each chained variable, in place of passing its address.
		carry := func(args []*ir.Value) []*ir.Value {
			for i, p := range loop.Results {
				for _, load := range chains[p] {
					_, offset := ir.Split(load.Args[0])
					r.Store(load.Narrow, r.Offset(homes[p], offset), r.Load(load.Result().Type, load.Narrow, r.Offset(args[i], offset)))
				}
				if homes[p] != nil {
					args[i] = r.Const(ir.Ptr, 0)
				}
			}
			return args
		}
		r.Loop(carry(r.GetAll(loop.Args)), func(params []*ir.Value) []*ir.Value {
			r.SetAll(loop.Results, params)
			for p, home := range homes {
				r.Set(p, home)
			}
			return carry(r.Iteration(loop))
		})
		return true
	})
}

// findChains returns the loads through each loop parameter that is the only way
// to a variable: first to one made before the loop, and then to one made in it.
func findChains(f *ir.Func) map[*ir.Value][]*ir.Instr {
	var loops []*ir.Instr
	for in := range ir.All(f.Body) {
		if in.Op == ir.Loop && in.Last().Op == ir.Continue && slices.ContainsFunc(in.Args, func(a *ir.Value) bool { return a.Op() == ir.Alloc }) {
			loops = append(loops, in)
		}
	}
	if loops == nil {
		return nil
	}

	order, around := map[*ir.Instr]int{}, map[*ir.Instr]*ir.Instr{}
	escapes, lastAccess, loads := map[*ir.Value]int{}, map[*ir.Value]int{}, map[*ir.Value][]*ir.Instr{}
	var walk func(region []*ir.Instr, loop *ir.Instr)
	walk = func(region []*ir.Instr, loop *ir.Instr) {
		for _, in := range region {
			order[in], around[in] = len(order), loop
			for i, a := range in.Args {
				switch base, _ := ir.Split(a); {
				case a.Type != ir.Ptr || in.Op == ir.Offset && a == base:
				case (in.Op == ir.Eq || in.Op == ir.Ne) && in.Args[1-i].Is(0): // none of them is nil
				case i == 0 && in.Op == ir.Load:
					loads[base] = append(loads[base], in)
					fallthrough
				case i == 0 && in.Op == ir.Store:
					lastAccess[base] = order[in]
				default:
					escapes[base]++
				}
			}
			if in.Op == ir.Loop {
				walk(in.Body, in)
			} else {
				walk(in.Body, loop)
			}
		}
	}
	walk(f.Body, nil)

	chains := map[*ir.Value][]*ir.Instr{}
	for _, loop := range loops {
		for i, p := range loop.Results {
			first, next := loop.Args[i], loop.Last().Args[i]
			if first.Op() == ir.Alloc && escapes[first] == 1 && around[first.Def] == around[loop] && lastAccess[first] < order[loop] &&
				next.Op() == ir.Alloc && escapes[next] == 1 && around[next.Def] == loop && next.Def.Imm == first.Def.Imm &&
				escapes[p] == 0 && loads[p] != nil {
				chains[p] = loads[p]
			}
		}
	}
	return chains
}
