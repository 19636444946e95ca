package cpu

// Spreading a launch over goroutines.

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/device/backend"
)

// A block is what a launch's Room holds before the kernel's arguments.
type block struct {
	only abi.Part   // of a launch that has no others
	bare abi.Worker // serves the caller, if it needs no scratch memory
	abi.Launch
}

const blockWords = int(unsafe.Sizeof(block{}) / 8)

func blockOf(l *backend.Launch) *block { return (*block)(unsafe.Pointer(&l.Room[0])) }

const (
	// soloOperations is as much work as waking another core costs.
	soloOperations = 200_000
	// soloTime is the same for a launch that has been timed.
	soloTime = 20 * time.Microsecond
	// chunksPerWorker balances uneven threads against contention for the counter.
	chunksPerWorker = 32
	// tallestBand is the most rows that a gang takes threads from, in a grid without groups.
	tallestBand = 4
	// maxChunk bounds how long other workers go on after a failure.
	maxChunk = 1 << 20
)

// An Entry calls a module's abi.Entry.
type Entry func(w *abi.Worker, l *backend.Launch)

type program struct {
	vector.Needs
	entry   Entry
	cached  int64
	brief   atomic.Bool // the last launch that had helpers hardly needed them
	workers sync.Pool   // of *abi.Worker, each followed by its scratch memory
	tuner   *tuner      // if set, it chooses the program that runs
}

// NewProgram returns the program that launches a module.
func NewProgram(needs vector.Needs, entry Entry) backend.Program { return newProgram(needs, entry) }

func newProgram(needs vector.Needs, entry Entry) *program {
	return &program{Needs: needs, entry: withTallies(needs, entry), cached: lastCache() * 3 / 4}
}

func (p *program) Run(l *backend.Launch) (*backend.Failure, error) {
	grid := [3]int64{int64(l.Size[0]), int64(l.Size[1]), int64(l.Size[2])}
	if p.View.Row == 0 {
		return p.run(l, grid)
	}
	for row := range l.Size[1] * l.Size[2] {
		failure, err := p.run(l, [3]int64{grid[0], 1, 1})
		if failure != nil {
			failure.Thread[1], failure.Thread[2] = row%l.Size[1], row/l.Size[1]
		}
		if failure != nil || err != nil {
			return failure, err
		}
	}
	return nil, nil
}

func (p *program) run(l *backend.Launch, grid [3]int64) (*backend.Failure, error) {
	b := p.describe(l, grid)
	if l.Context != nil {
		defer watch(l.Context, &b.Status)()
	}
	if p.tuner != nil {
		p = p.tuner.run(l) // whose Checks a failure numbers
	} else {
		p.whole(l)
	}
	runtime.KeepAlive(l)

	for i := range b.Channels {
		l.Channels[i].Used, l.Channels[i].Messages = b.Channels[i].Used, b.Channels[i].Messages
	}
	switch atomic.LoadInt64(&b.Status) {
	case abi.Running:
		return nil, nil
	case abi.Interrupted:
		return nil, l.Context.Err()
	}
	at := p.View.Thread(grid, b.Thread)
	return &backend.Failure{Check: p.Checks[b.Check], Thread: [3]int{int(at[0]), int(at[1]), int(at[2])}, Mentioned: b.Mentioned}, nil
}

// describe writes a launch in its Room, as the kernel's code reads it.
func (p *program) describe(l *backend.Launch, grid [3]int64) *block {
	if words := blockWords + len(l.Params) + len(l.Buffers); len(l.Room) < words {
		l.Room = make([]int64, words)
	}
	b := blockOf(l)
	b.bare.Launch = uintptr(unsafe.Pointer(&b.Launch))
	b.Status, b.Cached = abi.Running, p.cached
	b.Size, b.Total = p.View.Size(grid), grid[0]*grid[1]*grid[2]
	if p.Grouped {
		b.Total /= p.GroupSize
	}
	roots := l.Room[blockWords+copy(l.Room[blockWords:], l.Params):]
	for i := range l.Buffers {
		roots[i] = int64(uintptr(l.Buffers[i].Data))
	}
	for i := range b.Channels {
		words := l.Channels[i].Words
		b.Channels[i] = abi.Channel{Words: uintptr(unsafe.Pointer(unsafe.SliceData(words))), Capacity: int64(len(words))}
	}
	return b
}

// watch interrupts a launch if its context ends. Once stop has returned, it no longer can.
func watch(ctx context.Context, status *int64) (stop func()) {
	told := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		atomic.CompareAndSwapInt64(status, abi.Running, abi.Interrupted)
		close(told)
	})
	return func() {
		if !cancel() {
			<-told
		}
	}
}

// whole runs a launch that has been described.
func (p *program) whole(l *backend.Launch) {
	b := blockOf(l)
	if workers := p.divide(&b.Launch); workers == 1 || p.wouldQueue(l, workers) {
		p.alone(l, 0, b.Total)
	} else if done := p.tryAlone(l); done < b.Total {
		start := time.Now()
		p.share(l, done, b.Total, workers)
		p.brief.Store(time.Since(start) < soloTime/2)
	}
}

// stretch runs part of one, on as many workers as the whole would have.
func (p *program) stretch(l *backend.Launch, from, to int64) {
	if workers := p.divide(&blockOf(l).Launch); workers == 1 || p.wouldQueue(l, workers) {
		p.alone(l, from, to)
	} else {
		p.share(l, from, to, workers)
	}
}

// divide sets the size of chunks, which count groups if the code runs those, and returns the number of workers.
func (p *program) divide(l *abi.Launch) int64 {
	workers, gang, row := int64(1), int64(p.Gang), l.Size[0]
	if p.Cost == 0 || min(l.Total, soloOperations+1)*p.GroupSize*int64(p.Cost) > soloOperations {
		workers = int64(runtime.GOMAXPROCS(0))
	}
	if l.Chunk = l.Total; workers == 1 {
		return 1
	}
	l.Chunk = min(l.Total/(workers*chunksPerWorker), maxChunk/p.GroupSize)
	switch {
	case p.Grouped:
		l.Chunk = max(l.Chunk, 1)
	case p.Rows > 0 && row < l.Total:
		rows := max(l.Chunk/row, min(p.Rows, l.Total/row/(4*workers)), 1)
		l.Chunk = max(rows&^(tallestBand-1), min(rows, tallestBand)) * row
	case l.Chunk >= row || row < l.Total && row <= 4*gang:
		l.Chunk = max(l.Chunk/row, 1) * row
	case l.Total >= workers*gang:
		l.Chunk = max(l.Chunk/gang, 1) * gang
	default:
		l.Chunk = int64(p.Lanes)
	}
	return min(workers, (l.Total+l.Chunk-1)/l.Chunk)
}

func (p *program) alone(l *backend.Launch, from, to int64) {
	b := blockOf(l)
	b.only.Next, b.only.End = from, to
	b.Parts, b.Workers = uintptr(unsafe.Pointer(&b.only)), 1
	p.work(l, 0)
}

// tryAlone runs the start of a launch that is expected to be brief, and the rest too if it is. It returns how much it ran.
func (p *program) tryAlone(l *backend.Launch) int64 {
	const sample = 8
	if !p.brief.Load() {
		return 0
	}
	b := blockOf(l)
	done, start := max(b.Total/b.Chunk/sample, 1)*b.Chunk, time.Now()
	if p.alone(l, 0, done); time.Since(start) > soloTime/time.Duration(b.Total/done) {
		return done
	}
	b.Chunk = b.Total
	p.alone(l, done, b.Total)
	return b.Total
}

// work runs chunks of a launch until none is left.
func (p *program) work(l *backend.Launch, seat int) {
	b := blockOf(l)
	if p.Scratch == 0 && seat == 0 {
		p.entry(&b.bare, l)
		return
	}
	w, _ := p.workers.Get().(*abi.Worker)
	if w == nil {
		memory := make([]byte, 2*abi.CacheLine+p.Scratch)
		w = (*abi.Worker)(unsafe.Pointer(&memory[-uintptr(unsafe.Pointer(&memory[0]))%abi.CacheLine]))
		w.Scratch = uintptr(unsafe.Pointer(w)) + abi.CacheLine
	}
	w.Launch, w.Seat = b.bare.Launch, int64(seat)
	p.entry(w, l)
	p.workers.Put(w)
}
