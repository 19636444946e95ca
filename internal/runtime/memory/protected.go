package memory

// The host's memory may be protected: a kernel that could write a slice, or read
// all of it, need not do so. Go survives a fault in its own code, but not in a driver's.

import (
	"bytes"
	"fmt"
	"runtime/debug"
	"unsafe"
)

// page is the smallest unit of memory that any system protects.
const page = 4 << 10

// faults calls f, and reports whether a memory fault ended it.
func faults(f func()) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		p := recover()
		if _, faulted = p.(interface{ Addr() uintptr }); p != nil && !faulted {
			panic(p)
		}
	}()
	f()
	return false
}

// firstPage returns what b has of the page in which it starts.
func firstPage(b []byte) []byte {
	return b[:min(len(b), page-int(uintptr(unsafe.Pointer(&b[0]))%page))]
}

// checkReadable fails if some move has a guard page, or lies past the end of a mapped file.
func checkReadable(moves []move) error {
	var current Span
	if faults(func() {
		for _, m := range moves {
			current = m.Span
			for b := m.Bytes(); len(b) > 0; b = b[len(firstPage(b)):] {
				load(&b[0])
			}
		}
	}) {
		return fmt.Errorf("throng: cannot copy the %d bytes at %p to the device: part of the memory cannot be read; use a subslice without that part", current.Size, current.Data)
	}
	return nil
}

//go:noinline
func load(p *byte) byte { return *p }

// writable reports whether b can be written. It changes nothing.
func writable(b []byte) bool {
	return !faults(func() {
		for ; len(b) > 0; b = b[len(firstPage(b)):] {
			if p := unsafe.Pointer(&b[0]); len(b) >= 4 && uintptr(p)%4 == 0 {
				rewrite((*uint32)(p), 0)
			} else {
				rewrite(&b[0], 0)
			}
		}
	})
}

// rewrite stores what is there. For a word that is one instruction on amd64, so
// that a page which is new takes one fault, and not first another for reading.
//
//go:noinline
func rewrite[T uint8 | uint32](p *T, zero T) { *p |= zero }

// copyChanged is a copy that leaves alone the pages that are equal. It reports false if one of the others is read-only.
func copyChanged(to, from []byte) bool {
	return !faults(func() {
		for len(to) > 0 {
			part := firstPage(to)
			if !bytes.Equal(part, from[:len(part)]) {
				copy(part, from)
			}
			to, from = to[len(part):], from[len(part):]
		}
	})
}

func changedError(s Span) error {
	return fmt.Errorf("throng: cannot copy back the %d bytes at %p: the device has changed them, and the memory is read-only; use a copy that can be written", s.Size, s.Data)
}

var zeroPage [page]byte

// zero clears spans. If one has a byte that is read-only and not zero, it changes nothing.
func zero(spans []Span) error {
	var dirty [][]byte
	for _, s := range spans {
		b := s.Bytes()
		if writable(b) {
			dirty = append(dirty, b)
			continue
		}
		for ; len(b) > 0; b = b[len(firstPage(b)):] {
			if part := firstPage(b); bytes.Equal(part, zeroPage[:len(part)]) {
				continue
			} else if dirty = append(dirty, part); !writable(part) {
				return fmt.Errorf("throng: cannot zero the %d bytes at %p for From or Scratch: the memory is read-only; map it with To", s.Size, s.Data)
			}
		}
	}
	for _, b := range dirty {
		clear(b)
	}
	return nil
}
