//go:build linux || darwin

package memory

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// protected returns bytes of one value, of which those from an offset on are read-only.
func protected(t *testing.T, size, from int, value byte) []byte {
	b, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	check(t, err)
	t.Cleanup(func() { check(t, syscall.Munmap(b)) })
	copy(b, bytes.Repeat([]byte{value}, size))
	check(t, syscall.Mprotect(b[from:], syscall.PROT_READ))
	return b
}

func wantReadOnly(t *testing.T, what string, err error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("%s: got %v, want an error about read-only memory", what, err)
	}
}

func TestCopyBackToReadOnly(t *testing.T) {
	page := os.Getpagesize()
	b := protected(t, maxCoalesced+4*page, page, 7)
	for name, spans := range map[string][]Span{
		"a byte": {spanOf(b[page+1:][:1])},
		"rows":   {spanOf(b[page+1:][:10]), spanOf(b[page+20:][:10])},
		"large":  {spanOf(b[page+3:])},
	} {
		s, d := deviceSpace(t)
		m := mustMap(t, s, true, true, spans...)
		check(t, errors.Join(transfer(s, false, spans...), m.Close()))

		other := make([]byte, 10)
		wantReadOnly(t, name+" in a launch", increment(s, d, append(spans, spanOf(other))...))
		m = mustMap(t, s, true, true, spans...)
		check(t, increment(s, d, spans...))
		wantReadOnly(t, name+" in Pull", transfer(s, false, spans...))
		wantReadOnly(t, name+" in Close", m.Close())
		if _, _, inUse := s.Stats(); inUse != 0 || slices.Min(other) != 1 {
			t.Errorf("%s: %d bytes are in use, and the other slice holds %v", name, inUse, other)
		}
	}
}

func TestCopyBackToPartlyReadOnly(t *testing.T) {
	page := os.Getpagesize()
	s, d := deviceSpace(t)
	b := protected(t, maxCoalesced+2*page, maxCoalesced+page, 7)
	changed := b[maxCoalesced-5 : maxCoalesced+page]
	m := mustMap(t, s, true, true, spanOf(b[1:len(b)-page+1]))
	check(t, errors.Join(increment(s, d, spanOf(changed)), m.Close()))
	if got := bytes.Count(b, []byte{8}); got != len(changed) || slices.Min(changed) != 8 {
		t.Errorf("%d bytes have changed, want %d", got, len(changed))
	}
}

func TestZeroingReadOnly(t *testing.T) {
	page := os.Getpagesize()
	s, zeros, sevens := hostSpace(t), protected(t, 2*page, page, 0), protected(t, 2*page, page, 7)
	zeros[5] = 1
	check(t, mustMap(t, s, false, true, spanOf(zeros)).Close())
	_, err := s.Map([]Item{{Spans: []Span{spanOf(sevens)}}})
	if wantReadOnly(t, "Scratch", err); zeros[5] != 0 || slices.Min(sevens) != 7 || !s.Table().IsEmpty() {
		t.Errorf("got %d in place of 0, and %d in place of 7", zeros[5], slices.Min(sevens))
	}
}

func TestUploadFromGuardPage(t *testing.T) {
	page := os.Getpagesize()
	s, d := deviceSpace(t)
	b := protected(t, 3*page, page, 7)
	m := mustMap(t, s, true, false, spanOf(b))
	check(t, syscall.Mprotect(b[2*page:], syscall.PROT_NONE))
	pushed := transfer(s, true, spanOf(b))
	check(t, m.Close())
	_, mapped := s.Map([]Item{{Spans: []Span{spanOf(b[1:])}, To: true}})
	for _, err := range []error{pushed, mapped, increment(s, d, spanOf(b[:1]), spanOf(b[2*page-1:][:2]))} {
		if err == nil || !strings.Contains(err.Error(), "cannot be read") {
			t.Errorf("got %v", err)
		}
	}
	if check(t, increment(s, d, spanOf(b[:page]))); b[0] != 8 || !s.Table().IsEmpty() {
		t.Errorf("afterwards: got %d, want 8, and nothing mapped", b[0])
	}
}
