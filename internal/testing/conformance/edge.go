//go:build linux || darwin || windows

package conformance

// Slices that touch unmapped or read-only pages, where one stray access ends the process.

import (
	"context"
	"errors"
	"unsafe"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
	"github.com/throng/throng/internal/testing/pages"
)

func edgeOfMemoryCases() []Case {
	return []Case{
		fenced("TailAtPageEnd", tails),
		fenced("GuardsAtPageEdges", guards),
		fenced("NearbyAtPageEdges", nearby),
		fenced("WalksAtPageEdges", walksToEdges),
		fenced("FailureAtPageEnd", failingTail),
		alone("ReadOnlyMemory", readOnlyMemory),
	}
}

func fenced(name string, program func(r *oracle.Run, f *oracle.Fence, n int)) Case {
	return Case{name, func(dev *throng.Device) error {
		f := &oracle.Fence{}
		err := oracle.Compare(dev, func(r *oracle.Run) {
			for _, n := range sizes[1:] {
				for _, f.AtStart = range []bool{false, true} {
					program(r, f, n)
				}
			}
		})
		return errors.Join(err, f.Close())
	}}
}

func tails(r *oracle.Run, f *oracle.Fence, n int) {
	bytes, words, pairs := oracle.Fenced[uint8](f, 1, n), oracle.Fenced[int32](f, 2, n), oracle.Fenced[int32](f, 3, 2*n-1)
	rgb, wide, narrow := oracle.Fenced[[3]uint8](f, 4, n), oracle.Fenced[int64](f, 5, n), oracle.Fenced[uint16](f, 6, n)
	r.For(n, func(i int) {
		wide[i] += int64(words[i]-words[n-1-i]) + int64(pairs[2*i])
		narrow[i] = uint16(bytes[i]) + uint16(bytes[i*7%n]) + uint16(rgb[i][2])
	})
	r.Check(wide, narrow)
}

func guards(r *oracle.Run, f *oracle.Fence, n int) {
	in, out := oracle.Fenced[int32](f, 1, n), oracle.Fenced[int32](f, 2, n)
	r.For(n+40, func(i int) {
		k := i - 5
		if k < 0 || k >= n {
			return
		}
		sum := in[max(k-2, 0)] + in[min(k+2, n-1)]
		if k > 0 {
			sum ^= in[k-1]
		}
		if k+1 < n && in[k]&1 == 0 {
			sum -= in[k+1]
		}
		out[k] = sum
	})
	r.Check(out)
}

// Each thread walks from its own start to the end, and one search would go on past that but for what it finds.
func walksToEdges(r *oracle.Run, f *oracle.Fence, n int) {
	text, other, words, out := oracle.Fenced[uint8](f, 1, n), oracle.Fenced[uint8](f, 2, n), oracle.Fenced[int32](f, 3, n), make([][4]int, min(n, 70))
	words[n-1] = 77
	r.For(len(out), func(i int) {
		high, same, sum, k := 0, 0, 0, i
		for _, c := range text[i:] {
			if c > 100 {
				high++
			}
		}
		for j := range n - i {
			if text[i+j] == other[j] {
				same++
			}
		}
		for j := i; j < n; j++ {
			sum += int(text[j]) * int(words[j]>>20)
		}
		for k < 2*n && words[k] != 77 {
			k++
		}
		out[i] = [4]int{high, same, sum, k}
	})
	r.Check(out)
}

// Vector code loads more than these threads need, but only from pages that they do.
func nearby(r *oracle.Run, f *oracle.Fence, n int) {
	triples, rgb, half := oracle.Fenced[int32](f, 1, 3*n-2), oracle.Fenced[uint8](f, 2, 3*n-2), oracle.Fenced[int32](f, 3, (n+1)/2)
	bytes, out := oracle.Fenced[uint8](f, 4, n), make([]int32, n)
	r.For(n, func(i int) {
		sum := triples[3*i] + int32(rgb[3*i]) + half[i/2]
		if sum&1 == 0 {
			sum += int32(bytes[i])
		}
		out[i] = sum*3 ^ sum>>2 + sum*sum
	})
	r.Check(out)
}

// A thread that fails its check makes no access.
func failingTail(r *oracle.Run, f *oracle.Fence, n int) {
	in, out := oracle.Fenced[int32](f, 1, n), oracle.Fenced[int32](f, 2, n)
	for _, shift := range [][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		from, to := shift[0], shift[1]
		r.For(n, func(i int) {
			v := in[i+from]
			out[i+to] = v
		})
		r.WantPanic()
	}
}

// A kernel that may write some memory, and does not, leaves it alone however it travels.
func readOnlyMemory(dev *throng.Device) error {
	const n = 1001
	region, err := pages.Map(8*n, pages.ReadOnly)
	if err != nil {
		return err
	}
	bytes, words, out := region[:n], unsafe.Slice((*int32)(unsafe.Pointer(&region[4*n])), n), make([]int32, n)
	pass := func(q throng.Queue) error {
		return errors.Join(q.For(n, func(i int) {
			if out[i] < 0 {
				bytes[i], words[i] = 1, 1
			}
			out[i] += int32(bytes[i]) + words[i] + 1
		}), q.Wait())
	}
	unmapped := errors.Join(pass(dev), pass(dev.NewStream(context.Background())))
	m, err := dev.Map(throng.ToFrom(bytes), throng.From(words))
	return errors.Join(unmapped, err, pass(dev), throng.Pull(dev, words), m.Close(), expectAll("out", out, 3), pages.Unmap(region))
}
