package oracle

import (
	"errors"
	"os"
	"unsafe"

	"github.com/throng/throng/internal/testing/pages"
)

// A Fence puts data next to pages that are not mapped, so that a stray access is a crash.
type Fence struct {
	// AtStart puts the next data just after such a page, and not just before one.
	AtStart bool

	regions [][]byte
	err     error
}

// Fenced is [Values] beside a fence.
func Fenced[T any](f *Fence, seed uint64, n int) []T { return Place(f, Values[T](seed, n)) }

// Place returns a copy of values beside a fence.
func Place[T any](f *Fence, values []T) []T {
	n := len(values)
	memory := f.allocate(n * int(unsafe.Sizeof(values[0])))
	if len(memory) == 0 {
		return values
	}
	s := unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), n)
	copy(s, values)
	return s
}

func (f *Fence) allocate(size int) []byte {
	page := os.Getpagesize()
	inner := (size + page - 1) / page * page
	region, err := pages.Map(inner+2*page, pages.NoAccess)
	if err == nil && inner > 0 {
		err = pages.MakeWritable(region[page : page+inner])
	}
	if region != nil {
		f.regions = append(f.regions, region)
	}
	switch f.err = errors.Join(f.err, err); {
	case err != nil:
		return nil
	case f.AtStart:
		return region[page:][:size]
	}
	return region[page+inner-size:][:size]
}

// Close frees the data, and reports whether all was fenced.
func (f *Fence) Close() error {
	for _, region := range f.regions {
		f.err = errors.Join(f.err, pages.Unmap(region))
	}
	return f.err
}
