//go:build throng

package throng_test

// Costs that must not grow with what else is going on: go tool throng test -run='^$' -bench='Crowd|Mappings|Mapped'

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/compile/emit/cfamily"
	"github.com/throng/throng/internal/testing/throngtest"
)

func must(b *testing.B, err error) {
	if err != nil {
		b.Helper()
		b.Fatal(err)
	}
}

func openCPU(b *testing.B) *throng.Device {
	throngtest.NeedCPU(b)
	dev, err := throng.Open("cpu")
	return closeAfter(b, dev, err)
}

// onCPUAndGPU runs a benchmark on cpu, and on a GPU that does nothing.
func onCPUAndGPU(b *testing.B, name string, bench func(*testing.B, *throng.Device)) {
	b.Run("cpu/"+name, func(b *testing.B) { bench(b, openCPU(b)) })
	b.Run("gpu/"+name, func(b *testing.B) { bench(b, new(idleGPU).open(b, cfamily.CUDA)) })
}

func reportEach(b *testing.B, perLoop int, unit string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*perLoop), "ns/"+unit)
}

func BenchmarkCrowd(b *testing.B) {
	const n = 1024
	dev, shared := openCPU(b), make([]uint32, n)
	write := func(q throng.Queue, y []uint32) error { return q.For(n, func(i int) { y[i]++ }) }
	read := func(q throng.Queue, y []uint32) error { return q.For(n, func(i int) { y[i] += shared[i] }) }
	must(b, errors.Join(write(dev, shared), read(dev, make([]uint32, n))))
	for _, c := range []struct {
		name        string
		many, total int
		inStream    bool
		writesEvery int // of its launches, one in so many writes the shared slice
	}{
		{"streams", 1000, 400_000, true, 0},
		{"queued-writers", 1000, 100_000, true, 1},
		{"writers", 2000, 100_000, false, 1},
		{"readers", 2000, 100_000, false, 0},
		{"mixed", 2000, 100_000, false, 4},
	} {
		work := func(g, launches int) (err error) {
			own, q := make([]uint32, n), throng.Queue(dev)
			if c.inStream {
				q = dev.NewStream(b.Context())
			}
			for i := 0; i < launches && err == nil; i++ {
				switch {
				case c.writesEvery > 0 && (g+i)%c.writesEvery == 0:
					err = write(q, shared)
				case c.inStream:
					err = write(q, own)
				default:
					err = read(q, own)
				}
			}
			return errors.Join(err, q.Wait())
		}
		for _, goroutines := range []int{4, c.many} {
			b.Run(fmt.Sprint(c.name, "/", goroutines), func(b *testing.B) {
				errs := make([]error, goroutines)
				for b.Loop() {
					var wg sync.WaitGroup
					for g := range errs {
						wg.Go(func() { errs[g] = work(g, c.total/goroutines) })
					}
					wg.Wait()
					must(b, errors.Join(errs...))
				}
				reportEach(b, c.total, "launch")
			})
		}
	}
}

// BenchmarkMappings maps slices and then closes them: by address, in random orders, or those inside another mapping.
func BenchmarkMappings(b *testing.B) {
	for _, kind := range []string{"ordered", "shuffled", "nested"} {
		for _, n := range []int{1000, 10_000} {
			onCPUAndGPU(b, fmt.Sprint(kind, "/", n), func(b *testing.B, dev *throng.Device) {
				data, mappings := make([]uint32, 16*n), make([]*throng.Mapping, n)
				random := rand.New(rand.NewPCG(1, 2))
				opening, closing := random.Perm(n), random.Perm(n)
				if kind == "ordered" {
					slices.Sort(opening)
					slices.Sort(closing)
				}
				for b.Loop() {
					var outer *throng.Mapping
					var err error
					if kind == "nested" {
						outer, err = dev.Map(throng.To(data))
						must(b, err)
					}
					for _, i := range opening {
						mappings[i], err = dev.Map(throng.ToFrom(data[16*i:][:16]))
						must(b, err)
					}
					for _, i := range closing {
						must(b, mappings[i].Close())
					}
					must(b, outer.Close())
				}
				reportEach(b, n, "mapping")
			})
		}
	}
}

// BenchmarkMapped launches on data that is unmapped, mapped, and mapped among many other mappings.
func BenchmarkMapped(b *testing.B) {
	const n = 100_000
	rows, words, x, out := make([][]float32, n), make([]string, n), make([]float32, 64), make([]float32, n)
	for i, k := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		rows[k], words[k] = make([]float32, 8+i%8), strconv.Itoa(1000+i)
	}
	next := 0
	fromRows, fromWords := func(i int) { out[i] = rows[i][3] }, func(i int) { out[i] = float32(words[i][3]) }
	fromSlice := func(i int) { out[i] = x[i] }
	for _, c := range []struct {
		name   string
		data   throng.Data
		launch func(*throng.Device) error
	}{
		{"slice", throng.To(x), func(d *throng.Device) error { return d.For(len(x), fromSlice) }},
		{"rows", throng.To(rows), func(d *throng.Device) error { return d.For(n, fromRows) }},
		{"strings", throng.To(words), func(d *throng.Device) error { return d.For(n, fromWords) }},
		{"swapped", throng.To(rows), func(d *throng.Device) error {
			next = (next + 1) % n
			rows[0], rows[next] = rows[next], rows[0]
			return d.For(n, fromRows)
		}},
	} {
		for _, state := range []string{"unmapped", "mapped", "among"} {
			onCPUAndGPU(b, c.name+"/"+state, func(b *testing.B, dev *throng.Device) {
				if state != "unmapped" {
					_, err := dev.Map(c.data, throng.To(out))
					must(b, err)
				}
				if state == "among" {
					for other := range slices.Chunk(make([]byte, 10_000), 1) {
						_, err := dev.Map(throng.To(other))
						must(b, err)
					}
				}
				must(b, c.launch(dev))
				for b.Loop() {
					must(b, c.launch(dev))
				}
			})
		}
	}
}
