package throng_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"
	"weak"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/throngtest"
)

// TestManyRows launches on more rows than cpu would sort or list.
func TestManyRows(t *testing.T) {
	if !throngtest.Compiled {
		throngtest.Rerun(t)
		return
	}
	throngtest.NeedCPU(t)
	for name, test := range map[string]func(*testing.T, *throng.Device, *gatedOutput){
		"Changing": testChangingRows, "Nested": testNestedRows, "Aliased": testAliasedRows, "Queued": testQueuedStrings, "Shared": testSharedRows,
	} {
		t.Run(name, func(t *testing.T) {
			output := new(gatedOutput)
			dev, err := throng.Open("cpu", throng.WithOutput(output))
			if err != nil {
				t.Fatal(err)
			}
			if test(t, dev, output); dev.Close() != nil {
				t.Error("cannot close the device")
			}
		})
	}
}

// A gatedOutput holds up launches that print while it is locked.
type gatedOutput struct {
	sync.Mutex
	text bytes.Buffer
}

func (o *gatedOutput) Write(p []byte) (int, error) {
	o.Lock()
	defer o.Unlock()
	return o.text.Write(p)
}

func testChangingRows(t *testing.T, dev *throng.Device, _ *gatedOutput) {
	const n = 500
	random := rand.New(rand.NewPCG(1, 2))
	lines, rows, table, got := make([]string, n), make([][]int32, n), new([2][n / 2]string), make([]int32, n)
	renew := func(i int) {
		lines[i], rows[i] = []string{"", "literal", fmt.Sprint(random.Int())}[random.IntN(3)], nil
		if table[i%2][i/2] = fmt.Sprint(i, lines[i]); random.IntN(5) > 0 {
			rows[i] = slices.Repeat([]int32{random.Int32()}, random.IntN(3))
		}
	}
	body := func(i int) {
		line := lines[i]
		if rows[i] == nil {
			line = table[i%2][i/2]
		}
		got[i] = int32(len(line))
		if len(line) > 0 {
			got[i] += int32(line[0]) << 8
		}
		for _, x := range rows[i] {
			got[i] += x
		}
	}
	for step := range 200 {
		switch i, j := random.IntN(n), random.IntN(n); step % 5 {
		case 1:
			lines[i], lines[j], rows[i], rows[j] = lines[j], lines[i], rows[j], rows[i]
		case 2:
			renew(i)
		case 3:
			for k := i; k < n; k++ {
				renew(k)
			}
		}
		if step%50 == 49 {
			runtime.GC() // so that addresses are used again
		}
		for i := range n {
			body(i)
		}
		want := slices.Clone(got)
		if clear(got); dev.For(n, body) != nil || !slices.Equal(got, want) {
			t.Fatalf("step %d: got %v\nwant %v", step, got, want)
		}
	}
	rows[3] = make([]int32, 2, 8)
	if _, ok := errors.AsType[*throng.PanicError](dev.For(1, func(i int) { got[i] = rows[i+3][:i+3][0] })); !ok {
		t.Error("a row reaches past its length")
	}
}

func testNestedRows(t *testing.T, dev *throng.Device, _ *gatedOutput) {
	const n = 300
	random := rand.New(rand.NewPCG(3, 4))
	records, lengths := make([][]string, n), make([][][]int32, n)
	body := func(i int) {
		for k, field := range records[i] {
			lengths[i][k][0] = int32(len(field))<<8 + int32(field[0])
		}
	}
	for step := range 60 {
		if err := dev.For(n, body); err != nil {
			t.Fatal(err)
		}
		for i, record := range records {
			for k, field := range record {
				if want := int32(len(field))<<8 + int32(field[0]); lengths[i][k][0] != want {
					t.Fatalf("step %d: field %d of record %d gives %#x, want %#x", step, k, i, lengths[i][k][0], want)
				}
				lengths[i][k][0] = 0
			}
		}
		for range []int{1, 0, 3, n}[step%4] {
			i := random.IntN(n)
			records[i], lengths[i] = []string{}, nil
			for range random.IntN(4) {
				records[i], lengths[i] = append(records[i], fmt.Sprint(random.IntN(2000))), append(lengths[i], make([]int32, 1))
			}
		}
	}
}

// A thread sees what it has written, by way of a string too.
func testAliasedRows(t *testing.T, dev *throng.Device, _ *gatedOutput) {
	const n = 500
	text, lines, got := make([]byte, n), slices.Repeat([]string{strings.Clone("a")}, n), make([]byte, n)
	body := func(i int) {
		before := lines[i][0]
		text[i] = before + 1
		got[i] = lines[i][0] - before
	}
	for _, want := range []byte{0, 0, 1, 1} {
		if want == 1 {
			lines[77] = unsafe.String(&text[77], 1)
		}
		if err := dev.For(n, body); err != nil || got[77] != want {
			t.Errorf("got %d and %v, want %d", got[77], err, want)
		}
	}
}

func testQueuedStrings(t *testing.T, dev *throng.Device, output *gatedOutput) {
	const n = 500
	q, lines, want := dev.NewStream(t.Context()), make([]string, n), "first\n"
	var alive []weak.Pointer[byte]
	output.Lock()
	err := q.For(1, func(int) { fmt.Println("first") })
	for round := range 3 {
		for i := range lines {
			lines[i] = fmt.Sprintf("%20d of round %d", i, round)
			alive = append(alive, weak.Make(unsafe.StringData(lines[i])))
		}
		want += strings.Join(lines, "\n") + "\n"
		err = cmp.Or(err, q.For(n, func(i int) { fmt.Println(lines[i]) }))
	}
	clear(lines)
	freed := func(p weak.Pointer[byte]) bool { return p.Value() == nil }
	if runtime.GC(); slices.ContainsFunc(alive, freed) {
		t.Error("a string has been freed before its launch")
	}
	output.Unlock()
	if err := cmp.Or(err, q.Wait()); err != nil || output.text.String() != want {
		t.Errorf("got %v and %.200q", err, output.text.String())
	}
	if runtime.GC(); len(slices.DeleteFunc(alive, freed)) > 3 {
		t.Error("strings have outlived their launches")
	}
}

// Launches exclude each other from the rows that they share, whoever's headers point to them.
func testSharedRows(t *testing.T, dev *throng.Device, _ *gatedOutput) {
	const goroutines, each, n = 6, 60, 300
	counts := make([]int32, 2*n)
	var wg sync.WaitGroup
	for g := range goroutines {
		wg.Go(func() {
			q, rows := []throng.Queue{dev, dev.NewStream(t.Context()), dev}[g%3], make([][]int32, n)
			for launch := range each {
				for i := range rows {
					rows[i] = counts[2*((i+launch)%n)+g%2:][:1]
				}
				if err := cmp.Or(q.For(n, func(i int) { rows[i][0]++ }), q.Wait()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	if !slices.Equal(counts, slices.Repeat([]int32{goroutines / 2 * each}, 2*n)) {
		t.Errorf("got %v", counts)
	}
}
