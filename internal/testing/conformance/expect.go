package conformance

// Comparisons for the cases that know their answers, and need no oracle.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng"
)

func expect[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s: got %v, want %v", what, got, want)
	}
	return nil
}

func expectAll(what string, got []int32, want int32) error {
	if i := slices.IndexFunc(got, func(v int32) bool { return v != want }); i >= 0 {
		return expect(fmt.Sprintf("%s[%d]", what, i), got[i], want)
	}
	return nil
}

func expectError(what string, err error, says string) error {
	if err == nil || !strings.Contains(err.Error(), says) {
		return fmt.Errorf("%s: got the error %q, want one that says %q", what, fmt.Sprint(err), says)
	}
	return nil
}

// expectTravel compares the bytes that have travelled with what a device with its own memory needs.
func expectTravel(dev *throng.Device, to, from int64) error {
	if !hasOwnMemory(dev) {
		to, from = 0, 0
	}
	s := dev.Stats()
	return expect("bytes to and from the device", [2]int64{s.BytesToDevice, s.BytesFromDevice}, [2]int64{to, from})
}
