// Package profile tells profilers the names of code that is not Go's: pprof by
// labels, and Linux's perf by a map of addresses.
package profile

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"unicode"
)

// PerfMapPath is where perf seeks a process's map, whatever TMPDIR is.
func PerfMapPath() string { return fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()) }

var perfMap = sync.OnceValues(func() (*os.File, error) {
	// What is there is an earlier process's, or a link that must not be followed.
	_ = os.Remove(PerfMapPath())
	return os.OpenFile(PerfMapPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_EXCL, 0o600)
})

// AddToPerfMap names a range of addresses. A map cannot say that code has gone, so it should stay loaded.
func AddToPerfMap(address uintptr, size int, name string) error {
	f, err := perfMap()
	if err == nil {
		_, err = fmt.Fprintf(f, "%x %x %s\n", address, size, strings.Join(strings.FieldsFunc(name, unicode.IsControl), " "))
	}
	return err
}
