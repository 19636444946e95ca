package cfamily

// What passes between the host and an emitted kernel.

// A Buffer is an argument that is memory.
type Buffer struct {
	Kind  BufferKind
	Index int // of the root, or the ir.Channel
}

// BufferKind is what a Buffer holds.
type BufferKind uint8

// The kinds of buffer.
const (
	RootData   BufferKind = iota
	Statuses              // an array of Status, zeroed
	Records               // the words of a backend.Channel
	MoreFields            // those past Code.ByValue
)

// A Field is an integer, or the bits of a float, in the kernel's last argument.
// Fields follow each other without padding.
type Field struct {
	Kind  FieldKind
	Index int
	Size  int // 4 or 8
}

// FieldKind is what a Field holds, and what its Index counts.
type FieldKind uint8

// The kinds of field.
const (
	Param      FieldKind = iota // of the kernel
	GridSize                    // along an axis
	PieceStart                  // the first thread, along an axis
	RootOffset                  // of a root in its block, in bytes
	OwnStatus                   // the position of the launch's Status
	LastStatus                  // that of the launch before it, or -1
	Capacity                    // of an ir.Channel, in words
	Padding
)

// A Status tells how a launch went. The prelude has this struct too.
type Status struct {
	// Failed is 0, Skipped, CutShort, or one more than a position in Code.Checks.
	Failed    int32
	Used      [2]uint32 // words, by ir.Channel
	Messages  [2]uint32 // the low and high half of the number of prints begun
	_         uint32
	Thread    [3]int64
	Mentioned [2]int64
}

const (
	// Skipped means that an earlier launch had failed.
	Skipped = -1
	// CutShort means that the device has ended a loop early.
	CutShort = -2
)
