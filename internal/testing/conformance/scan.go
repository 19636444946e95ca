package conformance

// GroupScan and GroupReduce.

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func scanCases() []Case {
	return []Case{
		{"GroupOrder", groupOrder},
		agrees("GroupConverges", groupConverges),
		{"GroupWideValues", groupWideValues},
	}
}

// An affine is the map x -> a*x + b. Composing them does not commute.
type affine struct{ a, b uint32 }

func (f affine) then(g affine) affine { return affine{g.a * f.a, g.a*f.b + g.b} }

func groupOrder(dev *throng.Device) error {
	const groups, size = 3, 12 * 5
	in, got := oracle.Values[uint32](1, groups*size), make([][2]affine, groups*size)
	err := dev.Launch(throng.Groups(1, 1, groups).Of(12, 5), throng.Func(func(t throng.Thread) {
		i := flat(t.Global(), t.Size())
		f := affine{in[i] | 1, uint32(i)}
		got[i] = [2]affine{throng.GroupScan(t, f, affine.then), throng.GroupReduce(t, f, affine.then)}
	}))
	var want affine
	for i := range got {
		if i%size == 0 {
			want = affine{1, 0}
		}
		want = want.then(affine{in[i] | 1, uint32(i)})
		if total := got[i/size*size+size-1][0]; err == nil && got[i] != [2]affine{want, total} {
			err = fmt.Errorf("thread %d: got %v, want a scan of %v and a total of %v", i, got[i], want, total)
		}
	}
	return err
}

// The result of GroupReduce steers a loop that has barriers.
func groupConverges(r *oracle.Run) {
	in, out := oracle.Values[uint16](1, 6*40), make([]int32, 6*40)
	r.LaunchGroups(line(6), line(40), throng.Func(func(t throng.Thread) {
		v, total := int32(in[t.Global().X]), int32(0)
		for throng.GroupReduce(t, v, func(a, b int32) int32 { return max(a, b) }) > int32(t.Group().X) {
			total += throng.GroupScan(t, v&1, func(a, b int32) int32 { return a + b })
			v /= 3
		}
		out[t.Global().X] = total
	}))
	r.Check(out)
}

// Scalars of every kind pass between threads, and floats are paired as on host.
func groupWideValues(dev *throng.Device) error {
	type mixed struct {
		long   int64
		single float32
		double float64
		odd    bool
		small  int8
	}
	const size = 70
	in := oracle.Values[int64](1, 2*size)
	run := func(dev *throng.Device) ([]mixed, error) {
		out := make([]mixed, len(in))
		return out, dev.Launch(throng.Groups(2).Of(size), throng.Func(func(t throng.Thread) {
			v := in[t.Global().X]
			out[t.Global().X] = throng.GroupScan(t, mixed{v, float32(int16(v)) / 7, float64(v), v&1 != 0, int8(v)}, func(a, b mixed) mixed {
				return mixed{a.long + b.long, a.single + b.single, a.double + b.double, a.odd != b.odd, a.small + b.small}
			})
		}))
	}
	host, err := throng.Open("host")
	if err != nil {
		return err
	}
	got, errGot := run(dev)
	want, errWant := run(host)
	err = errors.Join(errGot, errWant, host.Close())
	for i := range got {
		err = cmp.Or(err, expect(fmt.Sprint("thread ", i), got[i], want[i]))
	}
	return err
}
