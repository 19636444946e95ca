package conformance

// Groups: indices, barriers, shared memory, and the operations built on those.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/conformance/oracle"
)

func groupCases() []Case {
	return []Case{
		agrees("GroupIndices", groupIndices),
		agrees("GroupTreeSum", groupTreeSum),
		agrees("GroupTiles", groupTiles),
		agrees("GroupKeepsLocals", groupKeepsLocals),
		agrees("GroupConverges", groupConverges),
		agrees("GroupCapturedCounter", groupCapturedCounter),
		agrees("AtomicHelpers", atomicHelpers),
		{"AtomicHelpers64", atomicHelpers64},
		{"GroupOrder", groupOrder},
		{"GroupPanic", groupPanic},
		agrees("GroupAsserts", groupAsserts),
		{"GroupPanicAfterExit", groupPanicAfterExit},
		agrees("GroupAtomics", groupAtomics),
		{"GroupWideValues", groupWideValues},
		{"GroupLimits", groupLimits},
	}
}

func line(n int) throng.Dim { return throng.Dim{X: n, Y: 1, Z: 1} }

func flat(at, size throng.Dim) int { return (at.Z*size.Y+at.Y)*size.X + at.X }

func groupIndices(r *oracle.Run) {
	var out [][5]throng.Dim
	kernel := throng.Func(func(t throng.Thread) {
		out[flat(t.Global(), t.Size())] = [5]throng.Dim{t.Local(), t.Group(), t.GroupSize(), t.Groups(), t.Size()}
	})
	for _, size := range []throng.Dim{line(33), {X: 8, Y: 3, Z: 2}} {
		out = make([][5]throng.Dim, 12*size.X*size.Y*size.Z)
		r.LaunchGroups(throng.Dim{X: 2, Y: 3, Z: 2}, size, kernel)
		r.Check(out)
	}
	out = make([][5]throng.Dim, 40*3)
	r.Launch(40, 3, 1, kernel)
	r.Check(out)
}

func groupTreeSum(r *oracle.Run) {
	for _, size := range []int{1, 4, 256} {
		groups := oracle.Scale(r, 50, 4)
		in, out := oracle.Values[int32](1, groups*size-3), make([]int32, groups)
		r.LaunchGroups(line(groups), line(size), throng.Func(func(t throng.Thread) {
			sums, i := throng.Shared[[256]int32](t), t.Local().X
			if at := t.Global().X; at < len(in) {
				sums[i] += in[at]
			}
			for step := t.GroupSize().X / 2; step > 0; step /= 2 {
				t.Barrier()
				if i < step {
					sums[i] += sums[i+step]
				}
			}
			if i == 0 {
				out[t.Group().X] = sums[0]
			}
		}))
		r.Check(out)
	}
}

func groupTiles(r *oracle.Run) {
	const tile = 16
	for _, n := range oracle.Scale(r, []int{5, 16, 70}, []int{5, 17}) {
		a, b, c := oracle.Values[int32](1, n*n), oracle.Values[int32](2, n*n), make([]int32, n*n)
		tiles := (n + tile - 1) / tile
		r.LaunchGroups(throng.Dim{X: tiles, Y: tiles, Z: 1}, throng.Dim{X: tile, Y: tile, Z: 1}, throng.Func(func(t throng.Thread) {
			left, right := throng.Shared[[tile][tile]int32](t), throng.Shared[[tile][tile]int32](t)
			at, in := t.Global(), t.Local()
			element := func(m []int32, row, column int) int32 {
				if row >= n || column >= n {
					return 0
				}
				return m[row*n+column]
			}
			var sum int32
			for k := 0; k < n; k += tile {
				left[in.Y][in.X], right[in.Y][in.X] = element(a, at.Y, k+in.X), element(b, k+in.Y, at.X)
				t.Barrier()
				for j := range tile {
					sum += left[in.Y][j] * right[j][in.X]
				}
				t.Barrier()
			}
			if at.X < n && at.Y < n {
				c[at.Y*n+at.X] = sum
			}
		}))
		r.Check(c)
	}
}

// groupCapturedCounter has a barrier in a loop whose variable is new in each iteration.
func groupCapturedCounter(r *oracle.Run) {
	const size = 32
	out := make([]int, 5*size)
	r.LaunchGroups(line(1), line(size), throng.Func(func(t throng.Thread) {
		ring, i := throng.Shared[[size]int](t), t.Local().X
		for base := 0; base < len(out); base += size {
			pass := func() { ring[i] += base + i }
			pass()
			t.Barrier()
			out[base+i] = ring[(i+1)%size]
			t.Barrier()
		}
	}))
	r.Check(out)
}

// Values of every kind live across barriers, in nested loops and branches.
func groupKeepsLocals(r *oracle.Run) {
	for _, size := range []int{7, 64} {
		in, out := oracle.Values[int64](1, 5*size), make([]int64, 5*size)
		r.LaunchGroups(line(5), line(size), throng.Func(func(t throng.Thread) {
			ring, i, g := throng.Shared[[64]int64](t), t.Local().X, t.Group().X
			var history [5]uint8
			v, previous, odd, level := in[t.Global().X], int64(0), i%2 == 1, float32(g)
			if g == 3 {
				return
			}
			for round := range g + 1 {
				for k := range int(in[g]&3) + round {
					ring[i] = v
					t.Barrier()
					v, previous, odd = mix(ring[(i+k+1)%size], previous), v, odd != (v&4 == 0)
					history[uint64(v)%5] += uint8(k + 1)
					if k == 3 {
						t.Barrier()
						break
					}
					level += 0.5
					t.Barrier()
				}
				for v&3 != 0 && odd {
					v >>= 1
					odd = v != -1
				}
			}
			for _, h := range history {
				v = mix(v, int64(h))
			}
			out[t.Global().X] = mix(v, previous+b2i(odd)+int64(2*level))
		}))
		r.Check(out)
	}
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

func atomicHelpers(r *oracle.Run) {
	in := oracle.Values[int64](1, oracle.Scale(r, 3000, 300))
	var totals struct {
		sum         int64
		least, most int32
		floor, peak float32
	}
	bins, own := make([]float32, 16), oracle.Values[int32](2, len(in))
	r.For(len(in), func(i int) {
		v := in[i]
		throng.AtomicAdd(&totals.sum, v)
		throng.AtomicMin(&totals.least, int32(v))
		throng.AtomicMax(&totals.most, int32(v))
		throng.AtomicMin(&totals.floor, float32(math.Copysign(0, float64(v))))
		throng.AtomicMax(&totals.peak, float32(v))
		throng.AtomicAdd(&bins[v&15], 1)
		own[i] = throng.AtomicAdd(&own[i], 3) ^ throng.AtomicMin(&own[i], int32(v)/2)
	})
	r.Check(totals, bins, own)
}

// A device without Atomic64 must refuse these.
func atomicHelpers64(dev *throng.Device) error {
	err := oracle.Compare(dev, func(r *oracle.Run) {
		in := oracle.Values[int64](1, oracle.Scale(r, 3000, 300))
		var totals struct {
			top    uint64
			halves float64
		}
		own := slices.Clone(in)
		r.For(len(in), func(i int) {
			v := in[i]
			throng.AtomicMax(&totals.top, uint64(v))
			throng.AtomicAdd(&totals.halves, float64(int8(v))/2) // exact, so in any order
			own[i] = throng.AtomicAdd(&own[i], 3) ^ throng.AtomicMin(&own[i], v/2)
		})
		r.Check(totals, own)
	})
	switch {
	case dev.Info().Atomic64:
		return err
	case !errors.Is(err, throng.ErrUnsupported):
		return fmt.Errorf("got the error %v, want ErrUnsupported", err)
	}
	return nil
}

func groupAtomics(r *oracle.Run) {
	type tally struct {
		bins        [8]int32
		least, most uint32
		halves      float32
	}
	in, out := oracle.Values[uint32](1, 3*40), make([]tally, 3)
	r.LaunchGroups(line(3), line(40), throng.Func(func(t throng.Thread) {
		own, v := throng.Shared[tally](t), in[t.Global().X]
		throng.AtomicAdd(&own.bins[v%8], 1)
		throng.AtomicMax(&own.least, ^v)
		throng.AtomicMax(&own.most, v)
		throng.AtomicAdd(&own.halves, float32(int8(v))/2)
		if t.Barrier(); t.Local().X == 39 {
			out[t.Group().X] = *own
		}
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
	for i := range got {
		if err := cmp.Or(errGot, errWant, expect(fmt.Sprint("thread ", i), got[i], want[i])); err != nil {
			return err
		}
	}
	return host.Close()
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

func groupPanic(dev *throng.Device) error {
	out := make([]int, 4*64)
	launch := func(bad int) error {
		return dev.Launch(throng.Groups(4).Of(64), throng.Func(func(t throng.Thread) {
			t.Barrier()
			throng.Assert(t.Global().X != bad, "the bad thread")
			t.Barrier()
			out[t.Global().X] = bad
		}))
	}
	err := launch(150)
	if p, ok := errors.AsType[*throng.PanicError](err); !ok || p.Message != "the bad thread" || p.Index.X != 150 || len(p.Stack) != 1 {
		return fmt.Errorf("got %w, want a panic of thread 150 with one frame", err)
	}
	if err := launch(999); err != nil || slices.Min(out) != 999 {
		return errors.Join(err, errors.New("the device does not work after a panic"))
	}
	return nil
}

// A thread that fails does not count as one that misses the next barrier.
func groupAsserts(r *oracle.Run) {
	r.MayPanic = true
	for _, bad := range []int{999, 5, 40, 70, 91} {
		out := make([]int, 3*32)
		r.LaunchGroups(line(3), line(32), throng.Func(func(t throng.Thread) {
			i := t.Global().X
			throng.Assert(i != bad || i > 9, "first")
			ring := throng.Shared[[32]int](t)
			if t.Group().X == 1 {
				return
			}
			ring[i%32] = i
			t.Barrier()
			if i == bad || ring[31-i%32] == bad-1 {
				panic(fmt.Sprint("second ", i))
			}
			t.Barrier()
			out[i] = ring[(i+1)%32]
		}))
		r.Check(out)
	}
}

// Some groups leave before the barriers, and after those the threads of the others part in several ways.
func groupPanicAfterExit(dev *throng.Device) error {
	in, out := oracle.Values[int16](1, 64), make([]int16, 64)
	launch := func(bad int) error {
		return dev.Launch(throng.Groups(4).Of(16), throng.Func(func(t throng.Thread) {
			ring, i := throng.Shared[[16]int16](t), t.Global().X
			if t.Group().X == 1 {
				out[i] = 1
				return
			}
			ring[i%16] = in[i]
			t.Barrier()
			v := ring[(i+1)%16]
			t.Barrier()
			throng.Assert(i%61 != bad, "the bad thread")
			for range in[i] & 3 {
				throng.Assert(float64(v) != 0.5+float64(bad), "no thread")
			}
			out[i] = v
		}))
	}
	err := launch(39)
	if p, ok := errors.AsType[*throng.PanicError](err); !ok || p.Index.X != 39 {
		return fmt.Errorf("got %w, want a panic of thread 39", err)
	}
	return errors.Join(launch(20), expect("results", [3]int16{out[15], out[20], out[39]}, [3]int16{in[0], 1, in[40]}))
}

func groupLimits(dev *throng.Device) error {
	waits := throng.Func(func(t throng.Thread) { t.Barrier() })
	hoards := throng.Func(func(t throng.Thread) { throng.Shared[[1 << 24]byte](t)[t.Local().X] = 1 })
	for name, err := range map[string]error{
		"a barrier without groups": dev.Launch(throng.Threads(8), waits),
		"too large a group":        dev.Launch(throng.Groups(1).Of(dev.Info().MaxGroupSize+1), waits),
		"too much shared memory":   dev.Launch(throng.Groups(1).Of(8), hoards),
	} {
		if !errors.Is(err, throng.ErrUnsupported) {
			return fmt.Errorf("%s: got %w, want ErrUnsupported", name, err)
		}
	}
	return errors.Join(dev.Launch(throng.Groups(0).Of(8), waits), dev.Launch(throng.Groups(2).Of(dev.Info().MaxGroupSize), waits))
}
