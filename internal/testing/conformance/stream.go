package conformance

// Streams: order, what is read when, failure and cancellation.

import (
	"context"
	"errors"
	"fmt"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func streamCases() []Case {
	return []Case{
		alone("StreamKeepsOrder", streamKeepsOrder),
		alone("StreamReadsAtOnce", streamReadsAtOnce),
		alone("StreamCarriesScalar", streamCarriesScalar),
		alone("StreamFailureSticks", streamFailureSticks),
		alone("StreamIsCancelled", streamIsCancelled),
	}
}

func streamKeepsOrder(dev *throng.Device) error {
	a, b, unmapped := filled(70, 1), filled(70, 0), filled(70, 0)
	m, err := dev.Map(throng.ToFrom(a), throng.Scratch(b))
	s := dev.NewStream(context.Background())
	wantA, wantB := int32(1), int32(0)
	steps := int32(600)
	if oracle.IsSlow(dev) {
		steps = 130 // still more launches than a batch holds
	}
	for step := range steps {
		err = errors.Join(err, accumulate(s, b, a, step), accumulate(s, a, b, 1))
		wantB += wantA + step
		wantA += wantB + 1
	}
	// Neither the second launch nor Close is told to wait for the stream.
	return errors.Join(err,
		accumulate(s, unmapped, b, 0), accumulate(s, unmapped, unmapped, 0), throng.Pull(s, b), m.Close(), expectAll("a", a, wantA),
		s.Wait(), expectAll("b", b, wantB), expectAll("unmapped", unmapped, 2*wantB))
}

func streamReadsAtOnce(dev *throng.Device) error {
	s := dev.NewStream(context.Background())
	var err error
	for _, n := range []int{3, 20_000} {
		sums, in := make([]int32, 20), make([]int32, n)
		var table [3]int32
		for k := range int32(len(sums)) {
			in[n-1], table[k%3] = k, 2*k
			err = errors.Join(err, s.For(1, func(int) { sums[k] = in[len(in)-1] + table[k%3] }))
		}
		in[n-1], table = -1, [3]int32{}
		err = errors.Join(err, s.Wait())
		for k, sum := range sums {
			err = errors.Join(err, expect(fmt.Sprintf("launch %d on %d elements", k, n), sum, int32(3*k)))
		}
	}
	return err
}

// A launch sees what an earlier one has added to a captured variable, and the variable's neighbour is left alone.
func streamCarriesScalar(dev *throng.Device) error {
	s := dev.NewStream(context.Background())
	var state struct{ total, neighbour int32 }
	out := make([]int32, 50)
	err := s.For(100, func(int) { throng.AtomicAdd(&state.total, 1) })
	state.neighbour = 7
	return errors.Join(err, s.For(len(out), func(i int) { out[i] = state.total }), s.Wait(), expectAll("out", out, 100), expect("neighbour", state.neighbour, 7))
}

func streamFailureSticks(dev *throng.Device) error {
	counts, steps := filled(40, 0), filled(40, 0)
	m, err := dev.Map(throng.ToFrom(counts), throng.To(steps))
	if err != nil {
		return err
	}
	s := dev.NewStream(context.Background())
	// The index depends on data, so every launch might fail.
	count := func(shift int32) error {
		return s.For(len(counts), func(i int) { counts[i] += 1 + steps[steps[i]+shift] })
	}
	for _, good := range []int{0, 1, 45} {
		for range good {
			err = errors.Join(err, count(0))
		}
		// Their errors come again from Wait.
		_, _, _, _ = count(77), count(0), count(88), accumulate(s, counts, steps, 1)
		_ = s.For(-1, func(int) {})
		if p, ok := errors.AsType[*throng.PanicError](s.Wait()); !ok || p.Message != "runtime error: index out of range [77] with length 40" {
			err = errors.Join(err, fmt.Errorf("after %d launches: got %w, want the first panic", good, p))
		}
		err = errors.Join(err, s.Wait())
	}
	return errors.Join(err, m.Close(), expectAll("counts", counts, 46))
}

func streamIsCancelled(dev *throng.Device) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s := dev.NewStream(ctx)
	done, late, zeros := filled(30, 0), filled(30, 0), filled(30, 0)
	err := errors.Join(accumulate(s, done, zeros, 1), s.Wait())
	for range 20 {
		err = errors.Join(err, accumulate(s, done, zeros, 1))
	}
	cancel()
	for _, got := range []error{accumulate(s, late, zeros, 1), s.Wait(), s.Wait()} {
		err = errors.Join(err, expect("the error", got, context.Canceled))
	}
	return errors.Join(err, expectAll("work that ran in part", done, max(done[0], 1)), expectAll("late work", late, 0))
}
