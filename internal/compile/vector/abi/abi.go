// Package abi lays out what the host and a kernel's vector code share. Addresses
// are held as integers, so the host must keep what they point to alive.
package abi

import "unsafe"

// Entry names the function that each worker calls, with a pointer to its Worker.
const Entry = "throng_run"

// CacheLine is the alignment of a worker's scratch memory.
const CacheLine = 64

// A Worker is one processor's share in a launch.
type Worker struct {
	Launch, Scratch uintptr
	Seat            int64 // the part that it starts on
}

// A Part is the threads, or groups, that no worker has taken yet from one share. It has cache lines of its own.
type Part struct {
	Next, End int64
	_         [14]int64
}

// A Channel receives records, each a thread's linear index, a count and that many words. A count of 0 ends a full buffer.
type Channel struct {
	Words                    uintptr
	Capacity, Used, Messages int64
}

// What a Launch's Status can be.
const (
	Running = iota
	Failed
	Interrupted
)

// A Launch is followed by a word for each of the kernel's parameters, and then by the address of each of its roots.
type Launch struct {
	Parts        uintptr // one for each worker
	Workers      int64
	Total, Chunk int64    // threads or groups: in all, and that a worker takes at once
	Size         [3]int64 // of the View
	Cached       int64    // the most bytes of output that are worth keeping in the cache
	Status       int64
	// Once it has Failed: the number of the check, where, and what its message mentions.
	Check     int64
	Thread    [3]int64
	Mentioned [2]int64
	Channels  [2]Channel
	Lock      int64 // see Logged
}

// The offsets of fields, and sizes.
const (
	WorkerLaunch  = int64(unsafe.Offsetof(Worker{}.Launch))
	WorkerScratch = int64(unsafe.Offsetof(Worker{}.Scratch))
	WorkerSeat    = int64(unsafe.Offsetof(Worker{}.Seat))

	PartNext = int64(unsafe.Offsetof(Part{}.Next))
	PartEnd  = int64(unsafe.Offsetof(Part{}.End))
	PartSize = int64(unsafe.Sizeof(Part{}))

	ChannelWords    = int64(unsafe.Offsetof(Channel{}.Words))
	ChannelCapacity = int64(unsafe.Offsetof(Channel{}.Capacity))
	ChannelUsed     = int64(unsafe.Offsetof(Channel{}.Used))
	ChannelMessages = int64(unsafe.Offsetof(Channel{}.Messages))
	ChannelSize     = int64(unsafe.Sizeof(Channel{}))

	Parts     = int64(unsafe.Offsetof(Launch{}.Parts))
	Workers   = int64(unsafe.Offsetof(Launch{}.Workers))
	Total     = int64(unsafe.Offsetof(Launch{}.Total))
	Chunk     = int64(unsafe.Offsetof(Launch{}.Chunk))
	Size      = int64(unsafe.Offsetof(Launch{}.Size))
	Cached    = int64(unsafe.Offsetof(Launch{}.Cached))
	Status    = int64(unsafe.Offsetof(Launch{}.Status))
	Check     = int64(unsafe.Offsetof(Launch{}.Check))
	Thread    = int64(unsafe.Offsetof(Launch{}.Thread))
	Mentioned = int64(unsafe.Offsetof(Launch{}.Mentioned))
	Channels  = int64(unsafe.Offsetof(Launch{}.Channels))
	Lock      = int64(unsafe.Offsetof(Launch{}.Lock))
	Arguments = int64(unsafe.Sizeof(Launch{}))
)
