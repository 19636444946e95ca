package gpu

// An open device: its driver, taken in turns, and the kernels built on it.

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/throng/throng/internal/backend"
	"github.com/throng/throng/internal/cache"
	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/trace"
)

type device struct {
	Candidate
	log      *slog.Logger
	trace    *trace.Recorder
	cache    *cache.Cache
	compiles atomic.Int64
	warned   sync.Map // of the lines whose float64 is emulated

	building sync.Mutex
	kernels  map[cache.Key]Kernel

	mu      sync.Mutex // is held for each call of the driver, but Build and Load
	driver  Driver
	clock   *clock       // nil unless it is traced
	nothing driver.Block // stands for a buffer that has no bytes
	batches []*batch     // that are not in use
}

// Open opens a candidate that is not Unusable.
func Open(c Candidate, log *slog.Logger, r *trace.Recorder) (backend.Accelerator, error) {
	return open(c, log, r)
}

func open(c Candidate, log *slog.Logger, r *trace.Recorder) (*device, error) {
	d := &device{Candidate: c, log: log, trace: r, cache: cache.Open(c.Backend), kernels: map[cache.Key]Kernel{}}
	var err error
	if d.driver, err = c.Open(); err == nil {
		d.startClock()
	}
	return d, err
}

// named adds the device to an error of its driver.
func (d *device) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s (%s): %w", d.ID, d.Name, err)
}

func (d *device) call(f func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.named(f())
}

func (d *device) Alloc(size int64) (b driver.Block, err error) {
	err = d.call(func() error {
		b, err = d.driver.Alloc(size)
		return err
	})
	return b, err
}

func (d *device) Free(b driver.Block) error {
	return d.call(func() error { return d.driver.Free(b) })
}

func (d *device) Write(to driver.Address, from []byte) error {
	return d.call(func() error { return d.driver.Write(to, from) })
}

func (d *device) Read(to []byte, from driver.Address) error {
	return d.call(func() error { return d.driver.Read(to, from) })
}

func (d *device) Copy(to, from driver.Address, size int64) error {
	return d.call(func() error { return d.driver.Copy(to, from, size) })
}

func (d *device) Zero(to driver.Address, size int64) error {
	return d.call(func() error { return d.driver.Zero(to, size) })
}

func (d *device) MaxBlock() int64 { return d.Traits.MaxBlock }

func (d *device) MaxBlocks() int { return d.Target.Dialect.MaxBuffers }

func (d *device) Compiles() int64 { return d.compiles.Load() }

// Close is called when every batch has been waited for.
func (d *device) Close() error {
	return d.call(func() error {
		err := d.driver.Finish()
		for _, k := range d.kernels {
			k.Release()
		}
		blocks := []driver.Block{d.nothing}
		for _, b := range d.batches {
			blocks = append(blocks, b.statuses, b.fields.Block, b.records[0], b.records[1])
		}
		for _, b := range blocks {
			if b != 0 {
				err = errors.Join(err, d.driver.Free(b))
			}
		}
		return errors.Join(err, d.driver.Close())
	})
}

// kernel returns built source, from the cache if it is there.
func (d *device) kernel(f *ir.Func, source string) (Kernel, error) {
	if err := backend.Dump(f.Name, d.Target.Dialect.Extension, source); err != nil {
		d.log.Warn("throng: cannot write to THRONG_DUMP", "error", err)
	}
	key := cache.NewKey(d.Identity, source)
	d.building.Lock()
	k := d.kernels[key]
	d.building.Unlock()
	if k != nil {
		return k, nil
	}

	start := d.trace.Now()
	binary, cached := d.cache.Get(key)
	var err error
	if cached {
		k, err = d.driver.Load(binary)
	}
	if !cached || err != nil {
		if k, err = d.driver.Build(source); err != nil {
			return nil, d.named(err)
		}
		d.compiles.Add(1)
		if cached, binary = false, k.Binary(); binary != nil {
			if err := d.cache.Put(key, binary); err != nil {
				d.log.Debug("throng: cannot cache a kernel", "error", err)
			}
		}
	}
	if d.trace != nil {
		d.trace.Compiled(backend.Traced(f), start, cached)
	}

	d.building.Lock()
	defer d.building.Unlock()
	if first := d.kernels[key]; first != nil {
		return first, d.call(func() error { k.Release(); return nil })
	}
	d.kernels[key] = k
	return k, nil
}
