package gpu

// The kernels that a device has loaded, each once however many programs emit its source.

import (
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/sys/cache"
)

type loaded struct {
	Kernel
	key   cache.Key
	users int // belongs to device.building
}

// kernel returns built source, of which the caller becomes a user.
func (d *device) kernel(f *ir.Func, source string) (*loaded, error) {
	backend.Dump(f, d.Emitter.Extension(), source, d.log)
	key := cache.NewKey(d.Identity, source)
	if k := d.use(key, nil); k != nil {
		return k, nil
	}
	fresh, err := d.loadOrBuild(f, key, source)
	if err != nil {
		return nil, d.named(err)
	}
	return d.use(key, fresh), nil
}

// use adds a user to the kernel with a key. If there is none, fresh becomes that, unless it is nil.
func (d *device) use(key cache.Key, fresh Kernel) *loaded {
	d.building.Lock()
	defer d.building.Unlock()
	k := d.kernels[key]
	switch {
	case k == nil && fresh == nil:
		return nil
	case k == nil:
		k = &loaded{Kernel: fresh, key: key}
		d.kernels[key] = k
	case fresh != nil: // another goroutine has built it too
		d.mu.Lock()
		defer d.mu.Unlock()
		fresh.Release()
	}
	k.users++
	return k
}

// release ends a use. If that was the last, it waits for the queue.
func (d *device) release(k *loaded) error {
	d.building.Lock()
	defer d.building.Unlock()
	if k.users--; k.users > 0 {
		return nil
	}
	delete(d.kernels, k.key)
	return d.call(func() error {
		defer k.Release()
		return d.driver.Finish()
	})
}

func (d *device) loadOrBuild(f *ir.Func, key cache.Key, source string) (k Kernel, err error) {
	start := d.trace.Now()
	binary, cached := d.cache.Get(key)
	if cached {
		k, err = d.driver.Load(binary)
	}
	if !cached || err != nil {
		if k, err = d.driver.Build(source); err != nil {
			return nil, err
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
	return k, nil
}
