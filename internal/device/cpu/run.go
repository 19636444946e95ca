package cpu

// Spreading a launch over goroutines.

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/throng/throng/internal/compile/emit/simd"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/sys/dl"
)

// header is struct launch of simd's prelude, up to its args.
type header struct {
	first        part // of a launch that has no others
	parts        uintptr
	workers      int64
	total, chunk int64
	size         [3]int64
	cached       int64
	failed       int64
	check        int64
	thread       [3]int64
	mentioned    [2]int64
	channels     [2]channel
}

// A part is struct part of simd's prelude.
type part struct {
	next, end int64
	_         [14]int64
}

type channel struct{ words, capacity, used, messages int64 }

// A worker is struct worker of simd's prelude.
type worker struct{ launch, locals, seat uintptr }

// A block is what a launch's Room holds before the args.
type block struct {
	bare worker // serves the caller, if it needs no scratch memory
	header
}

const blockWords = int(unsafe.Sizeof(block{}) / 8)

const (
	// soloOperations is as much work as waking another core costs.
	soloOperations = 200_000
	// soloTime is the same for a launch that has been timed.
	soloTime = 20 * time.Microsecond
	// chunksPerWorker balances uneven threads against contention for the counter.
	chunksPerWorker = 32
	// stripRows is enough rows to pay for bringing a strip's data into the cache.
	stripRows = 32
	// maxChunk bounds how long other workers go on after a failure.
	maxChunk = 1 << 20
)

type program struct {
	*simd.Code
	entry   uintptr
	cached  int64
	brief   atomic.Bool // the last launch that had helpers hardly needed them
	workers sync.Pool   // of *worker, each followed by its scratch memory
}

func (p *program) Run(l *backend.Launch) (*backend.Failure, error) {
	if words := blockWords + len(l.Params) + len(l.Buffers); len(l.Room) < words {
		l.Room = make([]int64, words)
	}
	h := (*block)(unsafe.Pointer(&l.Room[0]))
	h.bare.launch = uintptr(unsafe.Pointer(&h.header))
	h.failed, h.cached = 0, p.cached
	h.size[0], h.size[1], h.size[2] = int64(l.Size[0]), int64(l.Size[1]), int64(l.Size[2])
	h.total = h.size[0] * h.size[1] * h.size[2]
	roots := l.Room[blockWords+copy(l.Room[blockWords:], l.Params):]
	for i := range l.Buffers {
		roots[i] = int64(uintptr(l.Buffers[i].Data))
	}
	for i := range h.channels {
		words := l.Channels[i].Words
		h.channels[i] = channel{words: int64(uintptr(unsafe.Pointer(unsafe.SliceData(words)))), capacity: int64(len(words))}
	}

	if workers := p.divide(&h.header); workers == 1 {
		p.alone(h, 0, h.total)
	} else if done := p.tryAlone(h); done < h.total {
		start := time.Now()
		p.share(h, done, workers)
		p.brief.Store(time.Since(start) < soloTime/2)
	}
	runtime.KeepAlive(l)

	for i := range h.channels {
		l.Channels[i].Used, l.Channels[i].Messages = h.channels[i].used, h.channels[i].messages
	}
	if h.failed == 0 {
		return nil, nil
	}
	return &backend.Failure{Check: p.Checks[h.check], Thread: [3]int{int(h.thread[0]), int(h.thread[1]), int(h.thread[2])}, Mentioned: h.mentioned}, nil
}

// divide sets the size of chunks, which count groups if the code runs those, and returns the number of workers.
func (p *program) divide(h *header) int64 {
	workers, gang, row := int64(1), int64(p.Gang), h.size[0]
	if p.Cost == 0 || min(h.total, soloOperations+1)*int64(p.Cost) > soloOperations {
		workers = int64(runtime.GOMAXPROCS(0))
	}
	if p.Grouped {
		h.total /= p.GroupSize
	}
	if h.chunk = h.total; workers == 1 {
		return 1
	}
	h.chunk = min(h.total/(workers*chunksPerWorker), maxChunk/p.GroupSize)
	switch {
	case p.Grouped:
		h.chunk = max(h.chunk, 1)
	case p.Strips && row < h.total:
		h.chunk = max(h.chunk/row, min(stripRows, h.total/row/(4*workers)), 1) * row
	case h.chunk >= row || row < h.total && row <= 4*gang:
		h.chunk = max(h.chunk/row, 1) * row
	case h.total >= workers*gang:
		h.chunk = max(h.chunk/gang, 1) * gang
	default:
		h.chunk = int64(p.Lanes)
	}
	return min(workers, (h.total+h.chunk-1)/h.chunk)
}

func (p *program) alone(b *block, from, to int64) {
	b.first.next, b.first.end = from, to
	b.parts, b.workers = uintptr(unsafe.Pointer(&b.first)), 1
	p.work(b, 0)
}

// tryAlone runs the start of a launch that is expected to be brief, and the rest too if it is. It returns how much it ran.
func (p *program) tryAlone(b *block) int64 {
	const sample = 8
	if !p.brief.Load() {
		return 0
	}
	done, start := max(b.total/b.chunk/sample, 1)*b.chunk, time.Now()
	if p.alone(b, 0, done); time.Since(start) > soloTime/time.Duration(b.total/done) {
		return done
	}
	b.chunk = b.total
	p.alone(b, done, b.total)
	return b.total
}

const cacheLine = 64

// work runs chunks of a launch until none is left.
func (p *program) work(b *block, seat int) {
	if p.Scratch == 0 && seat == 0 {
		dl.CallWith(p.entry, unsafe.Pointer(&b.bare))
		return
	}
	w, _ := p.workers.Get().(*worker)
	if w == nil {
		memory := make([]byte, 2*cacheLine+p.Scratch)
		w = (*worker)(unsafe.Pointer(&memory[-uintptr(unsafe.Pointer(&memory[0]))%cacheLine]))
		w.locals = uintptr(unsafe.Pointer(w)) + cacheLine
	}
	w.launch, w.seat = b.bare.launch, uintptr(seat)
	dl.CallWith(p.entry, unsafe.Pointer(w))
	p.workers.Put(w)
}
