package analysis

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/interp"
	"github.com/throng/throng/internal/testing/irtest"
)

// parse returns a kernel, and its values by name. Its parameter n is at most 100.
func parse(t *testing.T, body string) (*Func, map[string]*ir.Value) {
	f := irtest.Parse(t, `func "f" (%0.n:i64 %1.m:i64) {
	root $0 "in" global #0 stable
	root $1 "out" global #0 written alone
	root $2 "a" global #0 written
	root $3 "b" global #0
	root $4 "own" private #8 written
	%2.x:i64 = threadid
	`+body+"\n}")
	values := map[string]*ir.Value{"n": f.Params[0], "m": f.Params[1]}
	for in := range ir.All(f.Body) {
		for _, v := range in.Results {
			values[v.Name] = v
		}
	}
	facts := NoFacts(f)
	facts.Params[0] = Interval{0, 100}
	return Of(f, facts), values
}

func TestRangesHoldEveryValue(t *testing.T) {
	for seed := range uint64(2000) {
		p := irtest.RandomProgram(seed)
		facts := NoFacts(p.Func)
		for i, bounds := range p.Bounds {
			facts.Params[i] = Interval(bounds)
		}
		ranges := FindRanges(p.Func, facts)
		m := interp.Machine{Observe: func(v *ir.Value, got interp.Value) {
			if !ranges.Of(v).Has(got[0]) {
				t.Fatalf("seed %d: %s gave %d, which is not in %v\n%s", seed, v.Op(), got[0], ranges.Of(v), p.Func)
			}
		}}
		for _, args := range p.Calls {
			_, _ = m.Call(p.Func, args...) // many checks fail
		}
	}
}

func TestLoops(t *testing.T) {
	const loop = `block ^0 {
		%3.k:i64 %4.sum:i64 %5.doubled:i64 = loop 0:i64 0:i64 1:i64 {
			%6.end:i64 = add END 1:i64
			%7:bool = les %6.end %3.k
			if %7 {
				br ^0
			}
			%8.next:i64 = add %3.k STEP:i64
			%9:i64 = add %3.k %4.sum
			%10:i64 = mul %5.doubled 2:i64
			continue %8.next %9 %10
		}
	}
	return`
	for _, c := range []struct {
		end, step string
		counted   bool
		trips     float64
	}{{"%0.n", "1", true, 102}, {"%0.n", "4", false, 27}, {"%0.n", "-1", false, math.Inf(1)}, {"%5.doubled", "1", false, 1 << 63}} {
		f, v := parse(t, strings.NewReplacer("END", c.end, "STEP", c.step).Replace(loop))
		loop := v["k"].Def
		found := slices.Collect(Inductions(loop))
		if len(found) != 2 || fmt.Sprint(found[0].Stride()) != c.step || found[0].Next != v["next"] || found[1].Step != v["k"] || found[1].Stride() != 0 {
			t.Errorf("%v: the inductions are %v", c, found)
		}
		if counted, ok := f.Counted(loop); ok != c.counted || ok && (counted.End != v["end"] || counted.Tested != v["k"] || counted.Exit != 2) {
			t.Errorf("%v: counted as %v, %t", c, counted, ok)
		}
		if got := f.MaxTrips(loop); got != c.trips {
			t.Errorf("%v: at most %v trips", c, got)
		}
		if f.Invariant(loop, v["next"]) || !f.Invariant(loop, v["x"]) || len(f.Order().Exits(loop)) != 1 {
			t.Errorf("%v: wrong invariants or exits", c)
		}
	}
}

func TestAffineForms(t *testing.T) {
	f, v := parse(t, `%3:i64 = add %2.x %0.n
	%4.first:i64 = mul %3 4:i64
	%5:i64 = mul %0.n 4:i64
	%6:i64 = add %4.first 12:i64
	%7.apart:i64 = sub %6 %5
	%8.near:i64 = add %7.apart %5
	%9.word:i32 = load %4.first $0
	%10:i64 = sext %9.word
	%11:i64 = sub %10 %1.m
	%12.gathered:i64 = mul %11 8:i64
	return`)
	first := AffineOf(v["first"])
	if d, ok := first.DistanceTo(AffineOf(v["near"])); d != 12 || !ok {
		t.Errorf("the distance is %d, %t", d, ok)
	}
	if _, ok := first.DistanceTo(AffineOf(v["apart"])); ok {
		t.Error("forms with different terms are near")
	}
	if a := f.Uniformity().AddressOf(v["first"], true); a.Index != nil || a.Stride != 4 {
		t.Errorf("a consecutive address is %+v", a)
	}
	if a := f.Uniformity().AddressOf(v["gathered"], true); a.Index != v["word"] || a.Scale != 8 || !slices.Equal(a.Terms, []Term{{v["m"], -8}}) {
		t.Errorf("a gathered address is %+v", a)
	}
}

func TestIdempotent(t *testing.T) {
	for roots, want := range map[[2]string]bool{
		{"$0", "$1"}: true, {"$3", "$1"}: true, {"$4", "$4"}: true, {"$1", "$2"}: true, {"$1", "$1"}: false, {"$3", "$2"}: false,
	} {
		f, _ := parse(t, fmt.Sprintf("%%3:i64 = load %%2.x %s\nstore %%2.x %%3 %s\nreturn", roots[0], roots[1]))
		if Idempotent(f.Func) != want {
			t.Errorf("a copy from %s to %s: want %t", roots[0], roots[1], want)
		}
	}
}

func TestTallies(t *testing.T) {
	const add = "%3:i64 = atomicadd %2.x 1:i64 $1\n"
	update := func(op ir.Op, flags string) string {
		return fmt.Sprintf("%%4:i32 = atomicupdate 0:i64 1:i32 #%d $1 %s\n", op, flags)
	}
	for body, want := range map[string][]Tally{
		add:                                  {{true, true, ir.I64}},
		add + "store 0:i64 %3 $2":            {{Adds: true}},
		add + "%4:i64 = load 0:i64 $1":       {{Adds: true}},
		add + "%4:i64 = atomicload 0:i64 $1": nil,
		add + update(ir.MaxS, ""):            {{Adds: true}},
		add + update(ir.FAdd, "relaxed"):     {{Adds: true, Blind: true}},
		update(ir.FMin, ""):                  {{}},
		update(ir.FAdd, ""):                  {{Adds: true, Blind: true}},
		update(ir.FAdd, "relaxed"):           {{true, true, ir.F32}},
		"%4:i64 = atomicadd 0:i64 1:i64 $2":  nil,
	} {
		f, _ := parse(t, body+"\nreturn")
		if got := slices.Collect(maps.Values(Tallies(f.Func))); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", body, got, want)
		}
	}
}

func TestLiveness(t *testing.T) {
	f, v := parse(t, `%3.low:i32 = load %2.x $0
	%4.both:i32 = load %0.n $0
	%5.sum:i32 = add %3.low %4.both
	%6.shifted:i32 = shru %4.both 3:i32
	%7.k:i64 = loop 0:i64 {
		store %7.k %5.sum $1 u16
		%8.next:i64 = add %7.k 2:i64
		continue %8.next
	}`)
	l := f.Liveness()
	if l.HighUsed(v["low"]) || !l.HighUsed(v["both"]) || l.HighUsed(v["sum"]) || l.Used(v["shifted"]) {
		t.Error("wrong bits are in use")
	}
	if !l.UsedAfter(v["sum"], v["next"].Def) || l.UsedAfter(v["k"], v["next"].Def) || l.UsedAfter(v["low"], v["sum"].Def) {
		t.Error("wrong values are live")
	}
	if got := f.Dependents(func(in *ir.Instr) bool { return in.Op == ir.ThreadID }); len(got) != 3 || !got[v["sum"]] {
		t.Errorf("%d values depend on x", len(got))
	}
}

func TestDivergentBarriers(t *testing.T) {
	for operand, want := range map[string]int{"%2.x": 1, "%1.m": 0} {
		f, _ := parse(t, "%3:bool = lts %0.n "+operand+`
		block ^0 {
			if %3 {
				br ^0
			}
			barrier
			br ^0
		}
		barrier
		return`)
		if got := len(DivergentBarriers(f.Func)); got != want {
			t.Errorf("by %s, %d barriers are divergent, want %d", operand, got, want)
		}
	}
}
