package simd

// Atomics run thread by thread.

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/ir"
)

var atomicBuiltins = map[ir.Op]string{
	ir.AtomicLoad: "__atomic_load_n", ir.AtomicSwap: "__atomic_exchange_n", ir.AtomicCAS: "ATOMIC_CAS", ir.AtomicUpdate: "ATOMIC_UPDATE",
	ir.AtomicAdd: "__atomic_fetch_add", ir.AtomicAnd: "__atomic_fetch_and", ir.AtomicOr: "__atomic_fetch_or",
}

func (w *writer) atomic(a access) {
	args := []string{fmt.Sprintf("(%s *)(%s)", a.kind, w.laneAddress(a))}
	for _, v := range a.Args[1:] {
		args = append(args, w.atLane(w.get(v), "j"))
	}
	if a.Op == ir.AtomicUpdate {
		args = append([]string{fmt.Sprintf("%s_%s", ir.Op(a.Imm), a.kind)}, args...)
	}
	call := func() string {
		return fmt.Sprintf("%s(%s, __ATOMIC_RELAXED)", atomicBuiltins[a.Op], strings.Join(args, ", "))
	}
	old := w.name("a", "")
	switch {
	case w.width() == 1:
		w.declare(w.result(a.Result()), func(int) string { return call() })
	case w.needed[a.Result()]:
		w.printf("%s %s[%d] = {0};", a.kind, old, w.width())
		w.eachLane()
		w.printf("%s[j] = %s;", old, call())
		w.close()
		w.declare(w.result(a.Result()), func(k int) string {
			return fmt.Sprintf("load_%s((char *)(%s + %d))", a.kind, old, k*w.width()/w.parts(a.long))
		})
	case a.Op == ir.AtomicAdd && a.index == nil && a.stride == 0:
		// One addition serves the gang.
		w.printf("%s %s = 0;", a.kind, old)
		w.eachLane()
		w.printf("%s += %s;", old, args[1])
		w.close()
		args[1] = old
		w.printf("%s;", call())
	default:
		w.eachLane()
		w.printf("%s;", call())
		w.close()
	}
}
