package main

import (
	"io"
	"testing"
)

func TestProductEqualsPlainGo(t *testing.T) {
	for _, n := range []int{1, tile, 2*tile + 5} {
		if err := run(io.Discard, "auto", n); err != nil {
			t.Errorf("size %d: %v", n, err)
		}
	}
}

func TestBadSize(t *testing.T) {
	for _, n := range []int{0, maxSize + 1} {
		if run(io.Discard, "auto", n) == nil {
			t.Errorf("size %d was accepted", n)
		}
	}
}
