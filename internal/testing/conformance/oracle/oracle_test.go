package oracle_test

import (
	"math"
	"strings"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

// TestCompare plays a faulty device with programs that change on their second run.
func TestCompare(t *testing.T) {
	dev, err := throng.Open("host")
	if err != nil {
		t.Fatal(err)
	}
	type cell struct{ f [2]float64 }
	store := func(plain, device float64) func(*oracle.Run, bool) {
		return func(r *oracle.Run, second bool) {
			out, v := make([]cell, 3), plain
			if second {
				v = device
			}
			r.For(1, func(i int) { out[i+2].f[1] = v })
			r.Check(out)
		}
	}
	type failure struct {
		thread  int
		message string
		late    bool
	}
	fail := func(plain, device failure) func(*oracle.Run, bool) {
		return func(r *oracle.Run, second bool) {
			f := plain
			if second {
				f = device
			}
			r.For(9, func(i int) {
				throng.Assert(i != f.thread || f.late, f.message)
				throng.Assert(i != f.thread, f.message)
			})
			r.WantPanic()
		}
	}
	boom := failure{3, "boom", false}
	for name, c := range map[string]struct {
		program func(*oracle.Run, bool)
		want    string
	}{
		"equal":         {store(1, 1), ""},
		"NaN payload":   {store(math.NaN(), -math.NaN()), ""},
		"signed zero":   {store(0, math.Copysign(0, -1)), "result0[2].f[1] = -0, want 0"},
		"equal panic":   {fail(boom, boom), ""},
		"missed panic":  {fail(boom, failure{thread: -1}), "got error <nil>"},
		"wrong thread":  {fail(boom, failure{4, "boom", false}), "does not panic in plain Go"},
		"wrong message": {fail(boom, failure{3, "bang", false}), "bang"},
		"wrong line":    {fail(boom, failure{3, "boom", true}), "oracle_test.go"},
		"no panic":      {fail(failure{thread: -1}, boom), "faulty program"},
		"no check":      {func(r *oracle.Run, _ bool) { r.For(1, func(int) {}) }, "nothing is checked"},
		"no launch":     {func(*oracle.Run, bool) {}, "0 launches"},
	} {
		runs := 0
		err := oracle.Compare(dev, func(r *oracle.Run) { runs++; c.program(r, runs == 2) })
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
