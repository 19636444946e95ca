package main

import (
	"io"
	"testing"
)

// TestPeersAgree times nothing worth reading: run fails if any results differ.
func TestPeersAgree(t *testing.T) {
	if err := run(io.Discard, "host", "", 5000, 2); err != nil {
		t.Fatal(err)
	}
}
