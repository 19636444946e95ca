package conformance

// Atomics that cpu makes plain, logs, or adds up for each worker; and kernels that it specialises.

import (
	"context"
	"errors"
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func tallyCases() []Case {
	return []Case{
		agrees("AtomicSumsRoundEachTime", atomicSumsRoundEachTime),
		agrees("AtomicRelaxedSums", atomicRelaxedSums),
		agrees("AtomicFields", atomicFields),
		sized("AtomicExtremesOfSome", atomicExtremesOfSome),
		{"AtomicsOfTwoStreams", atomicsOfTwoStreams},
		agrees("HotKernel", hotKernel),
	}
}

// With equal addends every order of the threads gives one result, which partial sums would not.
func atomicSumsRoundEachTime(r *oracle.Run) {
	n := oracle.Scale(r, 20_001, 201)
	keys, sums, total := oracle.Values[uint8](1, n), slices.Repeat([]float32{1000}, 7), float32(1<<24)
	r.For(n, func(i int) {
		throng.AtomicAdd(&sums[keys[i]%7], 0.1)
		throng.AtomicAdd(&total, 1)
		for k := range int(keys[i] & 3) {
			throng.AtomicAdd(&sums[k], 0.1)
		}
	})
	r.Check(sums, total)
}

// A sum to which nothing is added, or only -0, stays -0.
func atomicRelaxedSums(r *oracle.Run) {
	n, zero := oracle.Scale(r, 100_001, 201), float32(0)
	keys, sums := oracle.Values[uint8](1, n), slices.Repeat([]float32{-zero}, 301)
	//throng:relaxed
	r.For(n, func(i int) { throng.AtomicAdd(&sums[keys[i]], -float32(keys[i]&7)) })
	r.Check(sums)
}

// One table takes additions of two types, and the other is too large to copy.
func atomicFields(r *oracle.Run) {
	n := oracle.Scale(r, 9001, 201)
	in, sparse := oracle.Values[uint32](1, n), make([]int64, oracle.Scale(r, 1<<17, 1<<7))
	clusters := make([]struct {
		sum   float32
		count int32
	}, 5)
	r.For(n, func(i int) {
		for v := in[i]; v != 0; v >>= 12 {
			throng.AtomicAdd(&clusters[v%5].sum, float32(v&15))
			throng.AtomicAdd(&clusters[v%5].count, 1)
			throng.AtomicAdd(&sparse[int(v)&(len(sparse)-1)], int64(v)<<20)
		}
	})
	r.Check(clusters, sparse)
}

func atomicExtremesOfSome(r *oracle.Run, n int) {
	in, floats := oracle.Values[int32](1, n), oracle.Values[float32](2, n)
	least, most, count, sum, peak := int32(1<<30), uint32(0), int32(0), int32(0), float32(-1e30)
	r.For(n, func(i int) {
		if v := in[i]; v&3 == 1 && v > 0 {
			throng.AtomicMin(&least, v)
			throng.AtomicMax(&most, uint32(v))
			throng.AtomicAdd(&count, 3)
			throng.AtomicAdd(&sum, v)
			throng.AtomicMax(&peak, floats[i])
		}
	})
	r.Check(least, most, count, sum, peak)
}

// Launches that share mapped data lose none of each other's additions.
func atomicsOfTwoStreams(dev *throng.Device) error {
	const launches, threads = 50, 2000
	if oracle.IsSlow(dev) {
		return ErrNotApplicable
	}
	counts := make([]int32, 2)
	m, err := dev.Map(throng.ToFrom(counts))
	if err != nil {
		return err
	}
	first, second := dev.NewStream(context.Background()), dev.NewStream(context.Background())
	for range launches {
		for _, s := range []*throng.Stream{first, second} {
			err = errors.Join(err, s.For(threads, func(i int) { throng.AtomicAdd(&counts[i%2], 1) }))
		}
	}
	return errors.Join(err, first.Wait(), second.Wait(), m.Close(), expect("the count", counts[0], launches*threads))
}

// The values come round often enough for each to get a variant, and then one that fails.
func hotKernel(r *oracle.Run) {
	w, h := oracle.Scale(r, 300, 9), oracle.Scale(r, 100, 2)
	in := oracle.Values[int32](1, w*h)
	launch := func(taps, divisor int) {
		out := make([]int32, w*h)
		r.For2(w, h, func(x, y int) {
			for k := range taps {
				out[y*w+x] += in[y*w+(x+k)%w] / int32(divisor)
			}
		})
		r.Check(out)
	}
	for k := range oracle.Scale(r, 24, 2) {
		launch(3+k%2*4, 7)
	}
	launch(3, 0)
	r.WantPanic()
}
