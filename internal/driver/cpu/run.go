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
	cached       int64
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
	// stripRows is enough rows to pay for bringing a strip's data into the cache.
	stripRows = 32
	// maxChunk bounds how long other workers go on after a failure.
	maxChunk = 1 << 20
)

type program struct {
	*simd.Code
	entry   uintptr
	cached  int64
	leaders sync.Pool // of *leader
	helpers sync.Pool // of *worker
}

// A leader is the worker that makes a launch.
type leader struct {
	*worker
	block []int64 // the header and the args
}

func (p *program) Run(l *backend.Launch) (*backend.Failure, error) {
	w, _ := p.leaders.Get().(*leader)
	if w == nil {
		w = &leader{p.newWorker(), make([]int64, headerWords+len(l.Params)+len(l.Buffers))}
		w.launch = (*header)(unsafe.Pointer(&w.block[0]))
	}
	defer p.leaders.Put(w)
	block, h := w.block, w.launch
	*h = header{cached: p.cached, size: [3]int64{int64(l.Size[0]), int64(l.Size[1]), int64(l.Size[2])}}
	h.total = h.size[0] * h.size[1] * h.size[2]
	roots := block[headerWords+copy(block[headerWords:], l.Params):]
	for i, b := range l.Buffers {
		roots[i] = int64(uintptr(b.Data))
	}
	for i, c := range l.Channels {
		h.channels[i].words, h.channels[i].capacity = int64(uintptr(unsafe.Pointer(unsafe.SliceData(c.Words)))), int64(len(c.Words))
	}

	if workers := p.divide(h); workers == 1 {
		dl.CallWith(p.entry, unsafe.Pointer(w.worker))
	} else {
		p.share(w.worker, workers)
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
		h.chunk = int64(simd.Native().Lanes)
	}
	return min(workers, (h.total+h.chunk-1)/h.chunk)
}

// share works on a launch together with helpers. It does not wait for those
// that have not started by the time the work is gone.
func (p *program) share(leader *worker, workers int64) {
	// Helpers hold this for reading. Once the caller has it, they cannot.
	var open sync.RWMutex
	for range workers - 1 {
		go func() {
			if open.TryRLock() {
				defer open.RUnlock()
				p.help(leader.launch)
			}
		}()
	}
	dl.CallWith(p.entry, unsafe.Pointer(leader))
	open.Lock() // for good
}

// A worker is struct worker of simd's prelude.
type worker struct {
	launch *header
	locals *byte
}

const cacheLine = 64

func (p *program) newWorker() *worker {
	scratch := make([]byte, p.Scratch+cacheLine)
	return &worker{locals: &scratch[-uintptr(unsafe.Pointer(&scratch[0]))%cacheLine]}
}

func (p *program) help(h *header) {
	w, _ := p.helpers.Get().(*worker)
	if w == nil {
		w = p.newWorker()
	}
	w.launch = h
	dl.CallWith(p.entry, unsafe.Pointer(w))
	p.helpers.Put(w)
}
