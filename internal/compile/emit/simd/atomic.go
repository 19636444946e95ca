package simd

// A locked instruction takes some twenty cycles, and far more if cores fight over
// its cache line. So atomics are as few as their results allow.

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/compile/emit"
	"github.com/throng/throng/internal/ir"
)

var atomicBuiltins = map[ir.Op]string{
	ir.AtomicLoad: "__atomic_load_n", ir.AtomicSwap: "__atomic_exchange_n", ir.AtomicCAS: "ATOMIC_CAS", ir.AtomicUpdate: "ATOMIC_UPDATE",
	ir.AtomicAdd: "__atomic_fetch_add", ir.AtomicAnd: "__atomic_fetch_and", ir.AtomicOr: "__atomic_fetch_or",
}

// findCounters returns the roots that a kernel only adds to, without looking at
// the sums. A worker may keep its additions to itself until it has finished.
func findCounters(f *ir.Func) map[*ir.Root]bool {
	counters := ir.RootsOf(f.Body, ir.AtomicAdd)
	for in := range ir.All(f.Body) {
		if in.Root != nil && (in.Op != ir.AtomicAdd || in.Root.Space != ir.Global || !in.Root.Alone) {
			delete(counters, in.Root)
		}
		for _, a := range in.Args {
			if a.Op() == ir.AtomicAdd {
				delete(counters, a.Def.Root)
			}
		}
	}
	return counters
}

// An atomicAccess has its address and further operands in lane j.
type atomicAccess struct {
	access
	pointer  string
	operands []string
	old      string // an array for the results
}

func (w *writer) atomic(acc access) {
	a := atomicAccess{access: acc, pointer: fmt.Sprintf("(%s *)(%s)", acc.kind, w.laneAddress(acc)), old: w.name("a", "")}
	for _, v := range a.Args[1:] {
		a.operands = append(a.operands, w.atLane(w.get(v), "j"))
	}
	if w.needed[a.Result()] {
		w.printf("%s %s[%d] = {0};", a.kind, a.old, w.width())
	} else {
		w.printf("%s %s[%d];", a.kind, a.old, w.width())
	}
	together := a.index == nil && a.stride == 0 && w.width() > 1
	switch {
	case a.Root.Space != ir.Global: // no other worker can see it
		w.eachLane()
		w.printf("%s[j] = *%s, *%[2]s = %s;", a.old, a.pointer, a.update(a.old+"[j]"))
		w.close()
	case together && a.Op == ir.AtomicAdd:
		w.addTogether(a)
	case together && a.Op != ir.AtomicLoad:
		w.updateTogether(a)
	default:
		w.eachLane()
		w.printf("%s[j] = %s;", a.old, w.atomicCall(a, a.operands...))
		w.close()
	}
	if !w.needed[a.Result()] {
		return
	}
	w.declare(w.result(a.Result()), func(k int) string {
		if w.width() == 1 {
			return a.old + "[0]"
		}
		return fmt.Sprintf("load_%s((char *)(%s + %d))", a.kind, a.old, k*w.width()/w.parts(a.long))
	})
}

func (w *writer) atomicCall(a atomicAccess, operands ...string) string {
	args := append([]string{a.pointer}, operands...)
	switch {
	case w.scratch.counters[a.Root]:
		return fmt.Sprintf("add_later(locals + PENDING, %s, sizeof(%s))", strings.Join(args, ", "), a.kind)
	case a.Op == ir.AtomicUpdate:
		args = append([]string{fmt.Sprintf("%s_%s", ir.Op(a.Imm), a.kind)}, args...)
	}
	return fmt.Sprintf("%s(%s, __ATOMIC_RELAXED)", atomicBuiltins[a.Op], strings.Join(args, ", "))
}

// update returns what lane j makes of a value in memory.
func (a atomicAccess) update(old string) string {
	switch a.Op {
	case ir.AtomicLoad:
		return old
	case ir.AtomicSwap:
		return a.operands[0]
	case ir.AtomicCAS:
		return fmt.Sprintf("%s == %s ? %s : %[1]s", old, a.operands[0], a.operands[1])
	case ir.AtomicUpdate:
		return fmt.Sprintf("%s_%s(%s, %s)", ir.Op(a.Imm), a.kind, old, a.operands[0])
	}
	op := map[ir.Op]ir.Op{ir.AtomicAdd: ir.Add, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or}[a.Op]
	return fmt.Sprintf("%s %s %s", old, emit.Operators[op], a.operands[0])
}

// inTurn applies the lanes' updates to the variable next, one after the other.
func (w *writer) inTurn(a atomicAccess) {
	w.eachLane()
	w.printf("%s[j] = next, next = %s;", a.old, a.update("next"))
	w.close()
}

// addTogether makes one addition for a gang whose threads have one address.
func (w *writer) addTogether(a atomicAccess) {
	w.open("")
	w.printf("%s next = 0;", a.kind)
	w.inTurn(a)
	w.printf("next = %s;", w.atomicCall(a, "next"))
	if w.needed[a.Result()] {
		w.eachLane()
		w.printf("%s[j] += next;", a.old)
		w.close()
	}
	w.close()
}

// updateTogether makes one exchange for such a gang, or none if the value stays as it is.
func (w *writer) updateTogether(a atomicAccess) {
	w.open("for (%s seen = __atomic_load_n(%s, __ATOMIC_RELAXED);;)", a.kind, a.pointer)
	w.printf("%s next = seen;", a.kind)
	w.inTurn(a)
	w.printf("if (REPLACE(%s, seen, next, __ATOMIC_RELAXED)) break;", a.pointer)
	w.close()
}
