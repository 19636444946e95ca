package soften

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/throng/throng/internal/compile/blame"
	"github.com/throng/throng/internal/ir"
)

// splitAdd returns a kernel that adds its parameter at offset 8, in halves.
func splitAdd(t *testing.T) *ir.Func {
	t.Helper()
	// Go's atomic.AddInt64 computes the new value, wanted or not.
	f := kernel(t, "%n:i64", "%old:i64 = atomicadd 8:i64 %n $0\n%new:i64 = add %old %n")
	before := f.String()
	split, err := Atomic64(f)
	if err == nil {
		err = ir.Verify(split)
	}
	if err != nil || find(split, isAtomic64) != nil || f.String() != before {
		t.Fatalf("error %v, with\n%s%s", err, f, split)
	}
	return split
}

func TestAddsMayInterleave(t *testing.T) {
	f, rng := splitAdd(t), rand.New(rand.NewPCG(1, 2))
	m, want := &machine{memory: make([]byte, 16)}, int64(0)
	add := func() {
		n := operand(rng, ir.I64) << (32 * rng.IntN(2))
		want += n
		m.call(f, n)
	}
	m.beforeAtomic = func(*ir.Instr) {
		if rng.IntN(3) == 0 {
			add()
		}
	}
	for range 2000 {
		add()
		if got := m.load(ir.I64, 8).Bits; got != want {
			t.Fatalf("got %#x, want %#x", got, want)
		}
	}
}

func TestHighHalfIsAddedOnlyIfItChanges(t *testing.T) {
	f := splitAdd(t)
	for _, c := range []struct{ start, n, adds int64 }{{5, 1, 1}, {5, -1, 1}, {5, 0, 1}, {1<<32 - 1, 1, 2}, {0, -1, 2}, {5, 1 << 32, 2}} {
		adds := int64(0)
		m := &machine{memory: make([]byte, 16), beforeAtomic: func(*ir.Instr) { adds++ }}
		m.store(8, constant(ir.I64, c.start))
		m.call(f, c.n)
		if got := m.load(ir.I64, 8).Bits; got != c.start+c.n || adds != c.adds {
			t.Errorf("%d + %d gives %d in %d adds, want %d adds", c.start, c.n, got, adds, c.adds)
		}
	}
}

func TestOtherAtomicsAreRefused(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{"atomicadd 0:i64 %n $0 @7:3\nstore 8:i64 %old $0", "ignore the result"},
		{"atomicload 0:i64 $0 @7:3", "use a 32-bit integer"},
		{"atomicswap 0:i64 %n $0 @7:3", "use a 32-bit integer"},
		{"atomicand 0:i64 %n $0 @7:3", "use a 32-bit integer"},
		{"atomicor 0:i64 %n $0 @7:3", "use a 32-bit integer"},
		{"atomiccas 0:i64 %n %n $0 @7:3", "use a 32-bit integer"},
		{fmt.Sprintf("atomicupdate 0:i64 %%n #%d $0 @7:3", ir.MaxS), "use a 32-bit integer"},
		{fmt.Sprintf("atomicupdate 0:i64 %%n #%d $0 @7:3", ir.FAdd), "use a float32"},
	} {
		f := kernel(t, "%n:i64", "%old:i64 = "+c.body)
		insideLibrary(f.Body[0])
		_, err := Atomic64(f)
		if !errors.Is(err, blame.ErrUnsupported) || !strings.Contains(err.Error(), "k.go:7:3") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want a refusal at k.go:7:3 that says %q", c.body, err, c.want)
		}
	}
}

func TestNarrowAtomicsAreUntouched(t *testing.T) {
	f := kernel(t, "%n:i32", "%old:i32 = atomicswap 0:i64 %n $0\nstore 8:i64 %old $0")
	if got, err := Atomic64(f); got != f || err != nil {
		t.Errorf("got %v and\n%s", err, got)
	}
}
