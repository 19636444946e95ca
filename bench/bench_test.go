// This file checks the harness and the kernels' agreement. It times nothing.

package main

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/heldout"
	"github.com/throng/throng/bench/kernels/relaxed"
	"github.com/throng/throng/bench/kernels/spellings"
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
	p := kernels.Problem{N: 1, For: func(int) { total[0]++ }, Out: total}
	var order string
	step := func(name string, by int32) variant {
		return variant{name, waited(func() error { order += name; total[0] += by; return nil })}
	}
	results, err := measure("count", p, once, []contender{
		scripted{list: []variant{step("a", 1)}},
		scripted{list: []variant{step("b", 0), step("c", 1)}},
	}, 2, 0)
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

func someTable() (*table, string) {
	const ms = 1e-3
	t := newTable([]contender{throngDevice{}, &ispcCompiler{}}, section{unit: milliseconds})
	text := t.heading()
	text += t.row(row{title: "one", Kernel: kernels.Kernel{Kind: "first"}}, kernels.Problem{}, []result{{best: ms}, {best: 8 * ms, label: "wide"}})
	text += t.row(row{title: "<two>"}, kernels.Problem{Traffic: 8e6}, []result{{best: 4 * ms, check: check{wrong: 1}}, {best: 2 * ms}})
	text += t.failure(row{title: "three"})
	text += t.row(row{title: "four"}, kernels.Problem{Repeats: 5}, []result{{best: ms}, {best: math.NaN()}})
	return t, text + t.footing()
}

func TestTable(t *testing.T) {
	want := `| kernel         | kind            | throng ms |  ISPC ms | vs ISPC | results                  | notes            |
|----------------|-----------------|----------:|---------:|--------:|--------------------------|------------------|
| one            | first           |      1.00 |     8.00 |   8.00x | same bits                | ISPC wide        |
| <two>          |                 |      4.00 |     2.00 |   0.50x | WRONG                    | throng 2.0 GB/s, ISPC 4.0 GB/s |
| three          |                 |           |          |         | FAILED                   |                  |
| four           |                 |      1.00 |          |         | same bits                | 5 launches       |
| geometric mean |                 |           |          |   2.00x |                          | ISPC over 2 of 3 rows |
`
	if _, got := someTable(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestSpellingsAreComparedEitherWay(t *testing.T) {
	table := newTable([]contender{throngDevice{}, twin{}}, section{unit: milliseconds, symmetric: true})
	for _, results := range [][]result{{{best: 1}, {best: 4}}, {{best: 4}, {best: 1}}} {
		if got := table.row(row{}, kernels.Problem{}, results); !strings.Contains(got, " 0.25x ") {
			t.Errorf("got %q, want 0.25x", got)
		}
	}
}

func TestAWrongTwinIsCaught(t *testing.T) {
	dev, err := throng.Open("host")
	if err != nil {
		t.Fatal(err)
	}
	out := make([]int32, 3)
	p := kernels.Problem{N: 3, For: func(i int) { out[i] = 1 }, Out: out, Twin: &kernels.Problem{N: 2, For: func(i int) { out[i] = 1 }}}
	results, err := measure("ones", p, once, []contender{throngDevice{dev: dev}, twin{throngDevice{dev: dev}}}, 0, 0)
	if err = cmp.Or(err, dev.Close()); err != nil || results[0].check.wrong != 0 || results[1].check.wrong != 1 {
		t.Errorf("got %+v, %v, want one wrong value in the twin", results, err)
	}
}

func TestChart(t *testing.T) {
	table, _ := someTable()
	var svg struct {
		Texts []string `xml:"text"`
		Paths []struct {
			D string `xml:"d,attr"`
		} `xml:"path"`
	}
	if err := xml.Unmarshal([]byte(table.chart()), &svg); err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(svg.Texts[1:]), "[ISPC 1/8 1/4 1/2 throng 2x one <two> four geometric mean]"; got != want {
		t.Errorf("the labels are %s, want %s", got, want)
	}
	var places []string
	for _, p := range svg.Paths[1:] {
		if strings.HasSuffix(p.D, marks[0].path) {
			places = append(places, strings.Fields(p.D)[0])
		}
	}
	if got, want := fmt.Sprint(places), "[M130.0 M730.0 M430.0]"; got != want {
		t.Errorf("the marks are at %s, want %s: the two ends and the middle", got, want)
	}
}

func TestChoose(t *testing.T) {
	if got, err := suites["general"].choose("^s[ap]"); err != nil || fmt.Sprint(namesOf(got.kernels())) != "[saxpy spmv]" || len(got.sections) != 1 {
		t.Errorf("got %v, %v, want saxpy and spmv", got, err)
	}
	if _, err := suites["general"].choose("nothing"); err == nil || !strings.Contains(err.Error(), "mandelbrot") {
		t.Errorf("got %v, want a list of the kernels", err)
	}
}

func TestReportSaysWhyAPeerIsLeftOut(t *testing.T) {
	o := options{device: "host", suite: "gpu", pattern: "triad", threads: runtime.GOMAXPROCS(0), reps: 1, small: true}
	o.markdown = filepath.Join(t.TempDir(), "report.md")
	var stdout strings.Builder
	if err := run(&stdout, o); err != nil {
		t.Error(err)
	}
	written, err := os.ReadFile(o.markdown)
	if got := stdout.String(); err != nil || string(written) != got || !strings.Contains(got, "left out: CUDA: host is not a CUDA device") || !strings.Contains(got, "| triad ") {
		t.Errorf("printed\n%s\nand wrote\n%s\nwith error %v", got, written, err)
	}
}

func TestChoosingPeers(t *testing.T) {
	for _, c := range []struct {
		peers     []string
		peersOnly bool
		want      string // the heading, or the error
	}{
		{[]string{"go"}, false, "| throng ms |    Go ms |   vs Go |"},
		{[]string{"Go"}, true, "| kind            |    Go ms | results "},
		{[]string{"Go", "Fortran"}, false, `"Fortran" is not among the peers`},
		{[]string{}, true, "no contender is left"},
	} {
		var out strings.Builder
		err := run(&out, options{device: "host", suite: "general", pattern: "hash", peers: c.peers, peersOnly: c.peersOnly,
			threads: runtime.GOMAXPROCS(0), reps: 1, small: true})
		if got := fmt.Sprint(&out, err); !strings.Contains(got, c.want) {
			t.Errorf("with %v, got\n%s\nwant %q", c.peers, got, c.want)
		}
	}
}

func TestLibrariesAreBuiltOnce(t *testing.T) {
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	var built []string
	for _, c := range [][2]string{{"-O2", "a"}, {"-O2", "a"}, {"-O3", "a"}, {"-O2", "b"}, {"-O3", "a"}} {
		// An empty file does not load, but is kept all the same.
		_, _ = cachedLibrary(c[0], c[1], ".c", func(output, source string) error {
			text, err := os.ReadFile(source)
			built = append(built, c[0]+" "+string(text))
			return cmp.Or(err, os.WriteFile(output, nil, 0o600))
		})
	}
	if want := []string{"-O2 a", "-O3 a", "-O2 b"}; !slices.Equal(built, want) {
		t.Errorf("built %q, want %q", built, want)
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
	agrees(t, throngDevice{dev: dev}, rowsOf(slices.Concat(kernels.All, heldout.All, spellings.All, relaxed.All), once))
	agrees(t, twin{throngDevice{dev: dev}}, rowsOf(spellings.All, once))
	for _, section := range suites["gpu"].sections {
		if section.appliesTo(dev) {
			agrees(t, throngDevice{dev: dev}, section.rows)
		}
	}
	if err := dev.Close(); err != nil {
		t.Error(err)
	}
}

func TestTransfersAgree(t *testing.T) {
	dev, err := throng.Open("opencl:pocl")
	if err != nil {
		t.Skip(err)
	}
	agrees(t, throngDevice{dev: dev}, transfers.rows)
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
	list := slices.Concat(kernels.All, heldout.All)
	if err := ispc.compile(list); err != nil {
		t.Fatal(err)
	}
	agrees(t, ispc, rowsOf(list, once))
}

func TestArchSIMDAgrees(t *testing.T) {
	if err := relaxed.Missing(); err != nil {
		t.Skip(err)
	}
	agrees(t, archSIMD{}, rowsOf(relaxed.All, once))
}

func TestOpenCLAgrees(t *testing.T) {
	pocl, err := openOpenCL("PoCL", "opencl:pocl")
	if err != nil {
		t.Skip(err)
	}
	pocl.indices, pocl.groups = pocl.indices[:1], groupChoice{pocl.groups[0][:1], pocl.groups[1][:1]}
	agrees(t, pocl, rowsOf(kernels.Ported, once))
	if err := pocl.Close(); err != nil {
		t.Error(err)
	}
}

func TestOpenMPAgrees(t *testing.T) {
	for name, find := range map[string]func() (*openMP, error){"host": findOpenMP, "offload": findOffload} {
		t.Run(name, func(t *testing.T) {
			c, err := find()
			if err != nil {
				t.Skip(err)
			}
			c.choices = c.choices[:1]
			if err := c.compile(kernels.All); err != nil {
				t.Fatal(err)
			}
			agrees(t, c, append(rowsOf(kernels.Ported, once), waitedLaunch))
		})
	}
}

// It needs no card, and so runs nothing.
func TestCUDACompiles(t *testing.T) {
	c, err := findNVCC("sm_90")
	if err != nil {
		t.Skip(err)
	}
	list := suites["gpu"].kernels()
	if err := c.compile(list); err != nil {
		t.Fatal(err)
	}
	for _, name := range namesOf(list) {
		if _, err := c.library.find("run_" + name); err != nil {
			t.Error(err)
		}
	}
	if got := c.errorText.text(2); got != "out of memory" {
		t.Errorf("error 2 is %q", got)
	}
}

func agrees(t *testing.T, c contender, rows []row) {
	if goFuses {
		t.Skip(plainGo{}.about())
	}
	contenders := []contender{c}
	for _, r := range rows {
		if err := runRow(io.Discard, newTable(contenders, section{unit: milliseconds}), r, contenders, options{small: true}); err != nil {
			t.Errorf("%s: %v", r.title, err)
		}
	}
}
