package cpu

// Spreading a launch over goroutines.

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/throng/throng/internal/backend"
	"github.com/throng/throng/internal/dl"
	"github.com/throng/throng/internal/emit/simd"
)

// header is struct launch of simd's prelude, up to its args.
type header struct {
	next         int64
	_            [15]int64
	total, chunk int64
	size         [3]int64
	failed       int64
	check        int64
	thread       [3]int64
	mentioned    [2]int64
	channels     [2]struct{ words, capacity, used, messages int64 }
}

const headerWords = int(unsafe.Sizeof(header{}) / 8)

const (
	// soloOperations is as much work as waking another core costs.
	soloOperations = 200_000
	// chunksPerWorker balances uneven threads against contention for the counter.
	chunksPerWorker = 32
	// maxChunk bounds how long other workers go on after a failure.
	maxChunk = 1 << 20
)

type program struct {
	*simd.Code
	entry   uintptr
	blocks  sync.Pool // of *[]int64: a header and the args
	scratch sync.Pool // of *[]byte
}

func (p *program) Run(l *backend.Launch) (*backend.Failure, error) {
	pooled, _ := p.blocks.Get().(*[]int64)
	if pooled == nil {
		pooled = new(make([]int64, headerWords+len(l.Params)+len(l.Buffers)))
	}
	defer p.blocks.Put(pooled)
	block := *pooled
	h := (*header)(unsafe.Pointer(&block[0]))
	*h = header{size: [3]int64{int64(l.Size[0]), int64(l.Size[1]), int64(l.Size[2])}}
	h.total = h.size[0] * h.size[1] * h.size[2]
	roots := block[headerWords+copy(block[headerWords:], l.Params):]
	for i, b := range l.Buffers {
		roots[i] = int64(uintptr(b.Data))
	}
	for i, c := range l.Channels {
		h.channels[i].words, h.channels[i].capacity = int64(uintptr(unsafe.Pointer(unsafe.SliceData(c.Words)))), int64(len(c.Words))
	}

	if workers := p.divide(h); workers == 1 {
		p.work(h)
	} else {
		p.share(h, workers)
	}
	runtime.KeepAlive(l)

	for i, c := range h.channels {
		l.Channels[i].Used, l.Channels[i].Messages = c.used, c.messages
	}
	if h.failed == 0 {
		return nil, nil
	}
	return &backend.Failure{Check: p.Checks[h.check], Thread: [3]int{int(h.thread[0]), int(h.thread[1]), int(h.thread[2])}, Mentioned: h.mentioned}, nil
}

// divide sets the size of chunks, which count groups if the code runs those, and returns the number of workers.
func (p *program) divide(h *header) int64 {
	workers, gang, row := int64(1), int64(p.Gang), h.size[0]
	if p.Cost == 0 || h.total > soloOperations/int64(p.Cost) {
		workers = int64(runtime.GOMAXPROCS(0))
	}
	h.total /= p.GroupSize
	h.chunk = min(h.total/(workers*chunksPerWorker), maxChunk/p.GroupSize)
	switch {
	case workers == 1:
		h.chunk = h.total
	case p.Grouped:
		h.chunk = max(h.chunk, 1)
	case h.chunk >= row || row < h.total && row <= 4*gang:
		h.chunk = max(h.chunk/row, 1) * row
	case h.total >= workers*gang:
		h.chunk = max(h.chunk/gang, 1) * gang
	default:
		h.chunk = int64(simd.Native().Lanes)
	}
	return min(workers, (h.total+h.chunk-1)/h.chunk)
}

// share works on a launch together with helpers. It does not wait for those
// that have not started by the time the work is gone.
func (p *program) share(h *header, workers int64) {
	// Helpers hold this for reading. Once the caller has it, they cannot.
	var open sync.RWMutex
	for range workers - 1 {
		go func() {
			if open.TryRLock() {
				defer open.RUnlock()
				p.work(h)
			}
		}()
	}
	p.work(h)
	open.Lock() // for good
}

func (p *program) work(h *header) {
	if p.Scratch == 0 {
		dl.Call(p.entry, uintptr(unsafe.Pointer(h)), 0)
		return
	}
	const cacheLine = 64
	scratch, _ := p.scratch.Get().(*[]byte)
	if scratch == nil {
		scratch = new(make([]byte, p.Scratch+cacheLine))
	}
	defer p.scratch.Put(scratch)
	aligned := (*scratch)[-uintptr(unsafe.Pointer(&(*scratch)[0]))%cacheLine:]
	dl.Call(p.entry, uintptr(unsafe.Pointer(h)), uintptr(unsafe.Pointer(&aligned[0])))
}
