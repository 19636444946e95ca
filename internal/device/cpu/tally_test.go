package cpu

import (
	"testing"
	"unsafe"

	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/ir"
)

func TestHowTalliesAreUpdated(t *testing.T) {
	counts, sums, peaks := abi.Tally{Adds: true, MayLog: true, Sum: ir.I32}, abi.Tally{Adds: true, MayLog: true}, abi.Tally{}
	for _, c := range []struct {
		tally         abi.Tally
		workers, size int64
		want          string
		queues        bool
	}{
		{counts, 1, 1 << 10, "plainly", false},
		{counts, 4, 1 << 10, "in own sums", false},
		{counts, 4, 1 << 20, "logged", true},
		{counts, 64, 1 << 20, "atomically", false},
		{sums, 64, 1 << 10, "logged", true},
		{peaks, 4, 1 << 10, "atomically", false},
	} {
		root, got := make([]int32, c.size), ""
		l := &backend.Launch{Shape: driver.Shape{Size: [3]int{1 << 16, 1, 1}}, Buffers: []backend.Buffer{{Data: unsafe.Pointer(&root[0]), Size: 4 * c.size}}}
		p := NewProgram(vector.Needs{Scratch: 8, Cost: 10, Tallies: []abi.Tally{c.tally}}, func(w *abi.Worker, _ *backend.Launch) {
			switch word := c.tally.WordOf(w); *word {
			case abi.Atomically:
				got = "atomically"
			case abi.Logged:
				got = "logged"
			case uintptr(l.Buffers[0].Data):
				got = "plainly"
			default:
				**(**int32)(unsafe.Pointer(word)) += 5
			}
		}).(*program)
		l.Room = make([]int64, blockWords)
		blockOf(l).Workers = c.workers
		if p.work(l, 0); root[0] == 5 {
			got = "in own sums"
		}
		if queues := p.wouldQueue(l, c.workers); got != c.want || queues != c.queues {
			t.Errorf("%+v: updated %s, and would queue: %t", c, got, queues)
		}
	}
}
