package metal

// Blocks are buffers in shared storage, which the host reads and writes in
// place. To keep the queue's order it does so only when no command uses them:
// otherwise a transfer is queued as a blit, or waits if it cannot be one.

import (
	"fmt"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/sys/dl"
)

const (
	// storageShared is the MTLResourceOptions of shared storage, with hazards tracked.
	storageShared = 0
	// The offsets and sizes of blits are multiples of blitAlignment.
	blitAlignment = 4
	// small is the most that the host moves in about the time that a blit costs it.
	small = 256 << 10
	// maxStaged is the largest write that is worth copying twice to avoid a wait.
	maxStaged = 4 << 20
)

// maxBlit divides large blits, since some versions of macOS cut their sizes to 32 bits.
var maxBlit int64 = 1 << 30

type block struct {
	buffer  id
	bytes   []byte
	lastUse serial
}

type blocks map[driver.Block]*block

func (d *device) Alloc(size int64) (driver.Block, error) {
	defer d.enter().leave()
	if d.lost != nil {
		return 0, d.lost
	}
	// Metal would grant more, and then fail the commands that use it.
	if size > d.info.Memory-d.allocated {
		return 0, fmt.Errorf("%w: %d bytes are wanted, and %d of %d are free; keep less data on the device",
			driver.ErrOutOfMemory, size, d.info.Memory-d.allocated, d.info.Memory)
	}
	b, err := d.newBlock(size)
	if err != nil {
		return 0, err
	}
	d.blocks[driver.Block(b.buffer)] = b
	d.allocated += size
	return driver.Block(b.buffer), nil
}

func (d *device) newBlock(size int64) (*block, error) {
	buffer := d.object.object(sel.newBuffer, uintptr(size), storageShared)
	contents := buffer.send(sel.contents)
	if contents == 0 {
		buffer.release()
		return nil, refused(fmt.Sprintf("a buffer of %d bytes", size))
	}
	return &block{buffer: buffer, bytes: dl.Bytes(contents, size)}, nil
}

func (d *device) Free(handle driver.Block) error {
	defer d.enter().leave()
	b := d.blocks[handle]
	delete(d.blocks, handle)
	d.allocated -= int64(len(b.bytes))
	b.buffer.release()
	return nil
}

// A span is part of a block.
type span struct {
	*block
	offset int64
	data   []byte
}

func (d *device) span(at driver.Address, size int64) span {
	b := d.blocks[at.Block]
	return span{b, at.Offset, b.bytes[at.Offset : at.Offset+size]}
}

func (s span) aligned() bool { return (s.offset|int64(len(s.data)))%blitAlignment == 0 }

// idle reports whether the host may touch what a command buffer was the last to use.
func (d *device) idle(lastUse serial) bool {
	if lastUse > d.done {
		d.poll()
	}
	return lastUse <= d.done
}

func (d *device) Write(to driver.Address, from []byte) error {
	defer d.enter().leave()
	target := d.span(to, int64(len(from)))
	if len(from) <= maxStaged && target.aligned() && !d.idle(target.lastUse) {
		staging, err := d.newBlock(int64(len(from)))
		if err != nil {
			return err
		}
		defer staging.buffer.release()
		copy(staging.bytes, from)
		return d.blitCopy(target, span{staging, 0, staging.bytes})
	}
	d.await(target.lastUse)
	copy(target.data, from)
	return d.lost
}

func (d *device) Read(to []byte, from driver.Address) error {
	defer d.enter().leave()
	if err := d.drain(); err != nil {
		return err
	}
	copy(to, d.span(from, int64(len(to))).data)
	return nil
}

func (d *device) Copy(to, from driver.Address, size int64) error {
	defer d.enter().leave()
	target, source := d.span(to, size), d.span(from, size)
	lastUse := max(target.lastUse, source.lastUse)
	if target.aligned() && source.aligned() && (size > small || !d.idle(lastUse)) {
		return d.blitCopy(target, source)
	}
	d.await(lastUse)
	copy(target.data, source.data)
	return d.lost
}

func (d *device) Zero(to driver.Address, size int64) error {
	defer d.enter().leave()
	target := d.span(to, size)
	if size <= small && d.idle(target.lastUse) {
		clear(target.data)
		return d.lost
	}
	return d.blit(size, func(encoder id, at, n int64) {
		// An NSRange is passed as its two words.
		encoder.send(sel.fillBuffer, uintptr(target.buffer), uintptr(target.offset+at), uintptr(n), 0)
	}, target.block)
}

func (d *device) blitCopy(to, from span) error {
	return d.blit(int64(len(to.data)), func(encoder id, at, n int64) {
		encoder.send(sel.copyFromBuffer, uintptr(from.buffer), uintptr(from.offset+at), uintptr(to.buffer), uintptr(to.offset+at), uintptr(n))
	}, to.block, from.block)
}

// blit queues a transfer, of which piece encodes n bytes.
func (d *device) blit(size int64, piece func(encoder id, at, n int64), uses ...*block) error {
	if err := d.encode(sel.blitEncoder, uses...); err != nil {
		return err
	}
	for at := int64(0); at < size; at += maxBlit {
		piece(d.open.encoder, at, min(size-at, maxBlit))
	}
	d.submit(size)
	return nil
}
