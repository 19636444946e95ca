package driver

// A Block is an allocation, as its driver knows it. None is 0.
type Block uint64

// An Address is a place in a device's memory.
type Address struct {
	Block  Block
	Offset int64
}

// Add returns the address n bytes on.
func (a Address) Add(n int64) Address { return Address{a.Block, a.Offset + n} }

// Memory is a device's own. No size is ever 0. Offsets and sizes have any
// alignment, except that the size of a block is a multiple of 256.
type Memory interface {
	// Alloc returns a block with any contents. If there is no room, its error
	// matches ErrOutOfMemory; so may that of the block's first use.
	Alloc(size int64) (Block, error)
	// Free gives a block back, once what is queued has finished with it.
	Free(b Block) error
	// Write has finished with from when it returns.
	Write(to Address, from []byte) error
	// Read waits for the queue, and has filled to when it returns.
	Read(to []byte, from Address) error
	// Copy copies between different blocks.
	Copy(to, from Address, size int64) error
	// Zero clears memory. Its offset and size are multiples of 8.
	Zero(to Address, size int64) error
}
