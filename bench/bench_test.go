// This file checks the harness and the kernels' agreement. It times nothing.

package main

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
)

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		got, want, tolerance float64
		verdict              string
	}{
		{1, 1, 0, "same bits"},
		{math.Nextafter(1, 2), 1, 0, "WRONG"},
		{math.Copysign(0, -1), 0, 0, "WRONG"},
		{100.002, 100, 1e-4, "error 2e-05, limit 1e-04"},
		{3e-5, 0, 1e-4, "error 3e-05, limit 1e-04"},
		{100.02, 100, 1e-4, "WRONG"},
		{math.NaN(), 1, 1e-4, "WRONG"},
	} {
		s := []float64{7, c.want}
		out := newOutput(s)
		out.accept()
		s[1] = c.got
		if got := out.compare(c.tolerance).String(); got != c.verdict {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// scripted is a contender with given variants.
type scripted struct {
	plainGo
	list []variant
}

func (s scripted) enter(string, kernels.Problem) (entry, error) {
	return entry{s.list, inPlace{}}, nil
}

func TestMeasureCatchesAVariantThatDoesNothing(t *testing.T) {
	total := []int32{10}
	k := kernels.Kernel{New: func(int) kernels.Problem {
		return kernels.Problem{N: 1, For: func(int) { total[0]++ }, Out: total}
	}}
	var order string
	step := func(name string, by int32) variant {
		return variant{name, func() error { order += name; total[0] += by; return nil }}
	}
	results, err := measure(k, []contender{
		scripted{list: []variant{step("a", 1)}},
		scripted{list: []variant{step("b", 0), step("c", 1)}},
	}, 2)
	if err != nil {
		t.Fatal(err)
	}
	if got := results[0].check; got.wrong != 0 {
		t.Errorf("the right contender has %s", got.detail())
	}
	if got, want := results[1].check.detail(), "1 wrong, first [0] = 10, want 11"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if order != "abcabcabc" {
		t.Errorf("ran in the order %s, want a check and two rounds, all in turn", order)
	}
}

func TestChunksCoverEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 63, 64, 65, 10_000} {
		for _, p := range []kernels.Problem{{N: n, For: func(int) {}}, {N: n, For2: func(int, int) {}}} {
			visits := make([]int32, n)
			inChunks(p, func(lo, hi int) {
				for i := lo; i < hi; i++ {
					atomic.AddInt32(&visits[i], 1)
				}
			})
			if i := slices.IndexFunc(visits, func(v int32) bool { return v != 1 }); i >= 0 {
				t.Errorf("index %d of %d was visited %d times", i, n, visits[i])
			}
		}
	}
}

func TestTable(t *testing.T) {
	const ms = time.Millisecond
	table := newTable([]contender{throngDevice{}, &ispcCompiler{}})
	got := table.heading()
	got += table.row(kernels.Kernel{Name: "one", Kind: "first"}, []result{{best: ms}, {best: 8 * ms, label: "wide"}})
	got += table.row(kernels.Kernel{Name: "two", Kind: "second"}, []result{{best: 4 * ms, check: check{wrong: 1}}, {best: 2 * ms}})
	got += table.means()
	want := `| kernel         | kind            |  throng ms |    ISPC ms |   vs ISPC | best variants                    | results                  |
|----------------|-----------------|------------|------------|-----------|----------------------------------|--------------------------|
| one            | first           |       1.00 |       8.00 |     8.00x | wide                             | same bits                |
| two            | second          |       4.00 |       2.00 |     0.50x |                                  | WRONG                    |
| geometric mean |                 |            |            |     2.00x |                                  |                          |
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestChoose(t *testing.T) {
	if got, err := choose("^s[ap]"); err != nil || len(got) != 2 || got[0].Name != "saxpy" || got[1].Name != "spmv" {
		t.Errorf("got %v, %v, want saxpy and spmv", got, err)
	}
	if _, err := choose("nothing"); err == nil || !strings.Contains(err.Error(), "mandelbrot") {
		t.Errorf("got %v, want a list of the kernels", err)
	}
}

func TestMissingISPC(t *testing.T) {
	t.Setenv("ISPC", filepath.Join(t.TempDir(), "ispc"))
	if _, err := findISPC(); err == nil || !strings.Contains(err.Error(), "set ISPC") {
		t.Errorf("got %v, want the remedy", err)
	}
}

func TestPack(t *testing.T) {
	half, weights := 0.5, [3]uint8{7, 8, 9}
	got := pack(kernels.Problem{N: 1, Args: []any{[]int32{0}, &half, &weights, 2, &weights}})
	want := []byte{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xe0, 0x3f, 7, 8, 9, 0, 2, 0, 0, 0, 7, 8, 9, 0, 0, 0, 0, 0}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestThrongAgrees(t *testing.T) {
	dev, err := throng.Open("auto")
	if err != nil {
		t.Fatal(err)
	}
	agrees(t, throngDevice{dev: dev})
	if err := dev.Close(); err != nil {
		t.Error(err)
	}
}

func TestISPCAgrees(t *testing.T) {
	ispc, err := findISPC()
	if err != nil {
		t.Skip(err)
	}
	ispc.targets = ispc.targets[:1]
	if err := ispc.compile(kernels.All); err != nil {
		t.Fatal(err)
	}
	agrees(t, ispc)
}

func TestOpenCLAgrees(t *testing.T) {
	pocl, err := openOpenCL("PoCL", "opencl:pocl")
	if err != nil {
		t.Skip(err)
	}
	pocl.indices, pocl.groups = pocl.indices[:1], [2][][2]int{pocl.groups[0][:1], pocl.groups[1][:1]}
	agrees(t, pocl)
	if err := pocl.Close(); err != nil {
		t.Error(err)
	}
}

func agrees(t *testing.T, c contender) {
	if goFuses {
		t.Skip(plainGo{}.about())
	}
	for _, k := range kernels.All {
		k.Size = smallSize
		if results, err := measure(k, []contender{c}, 0); err != nil {
			t.Errorf("%s: %v", k.Name, err)
		} else if results[0].check.wrong > 0 {
			t.Errorf("%s: %s", k.Name, results[0].check.detail())
		}
	}
}
