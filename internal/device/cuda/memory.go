// This file is the card's memory. A block is its own device address.

package cuda

import (
	"cmp"
	"unsafe"

	"github.com/throng/throng/internal/device/driver"
)

func pointer(a driver.Address) uintptr { return uintptr(a.Block) + uintptr(a.Offset) }

func (d *device) Alloc(size int64) (driver.Block, error) {
	var b driver.Block
	err := d.inContext(func() error { return d.call(d.memAlloc, uintptr(unsafe.Pointer(&b)), uintptr(size)) })
	return b, err
}

func (d *device) Free(b driver.Block) error {
	// cuMemFree waits in practice, but does not promise to.
	return d.inContext(func() error { return cmp.Or(d.drain(), d.call(d.memFree, uintptr(b))) })
}

func (d *device) Write(to driver.Address, from []byte) error {
	return d.inContext(func() error { return d.upload(pointer(to), from) })
}

func (d *device) Read(to []byte, from driver.Address) error {
	return d.inContext(func() error {
		err := d.download(to, pointer(from))
		if err != nil {
			_ = d.drain() // a copy left in the queue would overwrite the next Write's data
		}
		return err
	})
}

func (d *device) Copy(to, from driver.Address, size int64) error {
	return d.inContext(func() error { return d.call(d.memcpyDtoD, pointer(to), pointer(from), uintptr(size), d.stream) })
}

func (d *device) Zero(to driver.Address, size int64) error {
	return d.inContext(func() error { return d.call(d.memset, pointer(to), 0, uintptr(size), d.stream) })
}
