package mach

// The bytes of machine code, with labels, constants and a listing.

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/compile/emit"
	"github.com/throng/throng/internal/ir"
)

// A Label is a place in Code.
type Label int

// Pool is the label of the constants that follow the code.
const Pool Label = 0

func (l Label) String() string {
	if l == Pool {
		return ".Lpool"
	}
	return fmt.Sprint(".L", int(l))
}

// Code is what a Machine writes to.
type Code struct {
	Bytes []byte
	// Listing is nil unless the code is wanted as text too.
	Listing *strings.Builder
	// OutOfReach says that a label was too far for an instruction. The code is then made again with Far, which asks for longer ones.
	OutOfReach, Far bool

	labels  []int // their offsets, or -1
	fixups  []fixup
	pool    []byte
	offsets map[string]int64 // in the pool
	line    string           // the last of Go that was marked
}

type fixup struct {
	at    int
	label Label
	patch Patch
}

// A Patch completes the instruction that starts some bytes, given how far a label is from there.
type Patch func(bytes []byte, distance int)

// NewCode returns code that has nothing yet.
func NewCode(listing bool) *Code {
	c := &Code{labels: []int{-1}, offsets: map[string]int64{}}
	if listing {
		c.Listing = new(strings.Builder)
	}
	return c
}

// NewLabel returns one that is yet to be bound.
func (c *Code) NewLabel() Label {
	c.labels = append(c.labels, -1)
	return Label(len(c.labels) - 1)
}

// Bind puts a label here.
func (c *Code) Bind(l Label) {
	if c.labels[l] = len(c.Bytes); c.Listing != nil {
		fmt.Fprintf(c.Listing, "%s:\n", l)
	}
}

// Behind returns how far back a label is, if it has been bound.
func (c *Code) Behind(l Label) (int, bool) { return len(c.Bytes) - c.labels[l], c.labels[l] >= 0 }

// Refer has the bytes from an offset patched, once all labels are bound.
func (c *Code) Refer(at int, l Label, patch Patch) { c.fixups = append(c.fixups, fixup{at, l, patch}) }

// Listf adds an instruction to the listing, if there is one.
func (c *Code) Listf(format string, args ...any) {
	if c.Listing != nil {
		fmt.Fprintf(c.Listing, "\t"+format+"\n", args...)
	}
}

func (c *Code) mark(pos *ir.Pos) {
	if c.Listing == nil {
		return
	}
	if line := emit.Mark(pos); line != "" && line != c.line {
		c.line = line
		c.Listf("%s", line)
	}
}

// pooled returns the offset of a constant whose size is a power of two.
func (c *Code) pooled(bytes []byte) int64 {
	offset, ok := c.offsets[string(bytes)]
	if !ok {
		c.pool = append(c.pool, make([]byte, -len(c.pool)&(len(bytes)-1))...)
		offset, c.pool = int64(len(c.pool)), append(c.pool, bytes...)
		c.offsets[string(bytes)] = offset
	}
	return offset
}

// Constant returns the bytes of one in the pool.
func (c *Code) Constant(l Loc) []byte { return c.pool[l.At:][:l.Size] }

// Finish adds the pool, and completes every reference to a label.
func (c *Code) Finish() {
	c.Bytes = append(c.Bytes, make([]byte, -len(c.Bytes)&(maxAlignment-1))...)
	c.Listf(".balign %d", maxAlignment)
	c.Bind(Pool)
	c.Bytes = append(c.Bytes, c.pool...)
	for at := 0; at < len(c.pool) && c.Listing != nil; at += 16 {
		c.Listf(".byte %s", strings.ReplaceAll(fmt.Sprintf("% #x", c.pool[at:min(at+16, len(c.pool))]), " ", ", "))
	}
	for _, f := range c.fixups {
		f.patch(c.Bytes[f.at:], c.labels[f.label]-f.at)
	}
}
