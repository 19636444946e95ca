package main

import (
	"io"
	"regexp"
	"strings"
	"testing"
)

func TestOutput(t *testing.T) {
	var out strings.Builder
	if err := run(&out, "auto", 1_000_000); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`^(device .+\n)+running on \S+\nsum = 6e\+06\n$`).MatchString(out.String()) {
		t.Errorf("the output is:\n%s", &out)
	}
}

func TestBadLength(t *testing.T) {
	for _, n := range []int{-1, maxLength + 1} {
		if run(io.Discard, "auto", n) == nil {
			t.Errorf("length %d was accepted", n)
		}
	}
}
