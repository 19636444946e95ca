package metal

// Metal's failures, in words.

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/device/driver"
)

// The codes of MTLCommandBufferError.
const (
	codeTimeout       = 2
	codePageFault     = 3
	codeAccessRevoked = 4
	codeNotPermitted  = 7
	codeOutOfMemory   = 8
	codeDeviceRemoved = 11
	codeStackOverflow = 12
)

// commandError words the NSError of a command buffer. Whatever the cause, the
// device is lost: later commands have run on what this one left half done, and
// macOS soon ignores a queue that has failed.
func commandError(failure id) error {
	code, text := failure.send(sel.code), description(failure)
	// The text is the surer sign: a hang and a hogged display have other faults' codes.
	says := func(name string) bool { return strings.Contains(text, "CallbackError"+name) }
	kind, why := driver.ErrDeviceLost, "the GPU failed"
	switch {
	case code == codeTimeout || says("Hang") || says("ImpactingInteractivity"):
		why = "macOS stopped a kernel that ran too long; give each launch less to do"
	case says("InnocentVictim"):
		why = "macOS reset the GPU after a fault in other work"
	case code == codeOutOfMemory:
		kind = fmt.Errorf("%w: %w", driver.ErrOutOfMemory, kind)
		why = "the data of a launch did not fit; use less, or close other programs"
	case code == codePageFault:
		why = "a kernel reached outside its memory; remove //throng:unsafe to find where"
	case code == codeStackOverflow:
		why = "a kernel ran out of stack; make its local arrays smaller"
	case code == codeDeviceRemoved:
		why = "the GPU was unplugged; connect it"
	case code == codeAccessRevoked:
		why = "macOS barred this program from the GPU after earlier faults; it may have to be restarted"
	case code == codeNotPermitted:
		why = "macOS does not let this process use the GPU; run it in a user's login session"
	}
	return fmt.Errorf("%w: %s (%s); close the device and open it again", kind, why, text)
}

// refused is the error of a method that returns nil, and does not say why.
func refused(what string) error {
	return fmt.Errorf("%w: Metal could not make %s; use less memory, or close other programs", driver.ErrOutOfMemory, what)
}

func description(failure id) string {
	if failure == 0 {
		return "Metal gave no reason"
	}
	return strings.TrimSpace(failure.object(sel.localizedDescription).text())
}
