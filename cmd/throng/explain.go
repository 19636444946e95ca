// This file is the explain subcommand.

package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/throng/throng/internal/build/explain"
	"github.com/throng/throng/internal/build/frontend"
	"github.com/throng/throng/internal/build/toolchain"
	"github.com/throng/throng/internal/compile/linker"
)

const explainDetails = `It needs no device. For each kernel it lists:

	needs       float64, 64-bit atomics, groups, and shared and local memory
	in          data that is copied to a GPU for each launch, unless it is mapped
	in and out  data that the kernel may write, which is also copied back

Then it lists by line what is left after optimisation, and whether in a loop:

	loop                 what the lanes of cpu's vectors are in it, what holds it back, and what to change
	transposed load      each thread loads 16 bytes, which are then exchanged between registers; also store
	gather, scatter      neighbouring threads use unrelated elements
	strided load, store  they use elements that are a fixed step apart
	atomic               an atomic operation
	float64 operation    slow on most GPUs, and emulated on some
	bounds check         one that is not proved before threads run`

func explainKernels(t *toolchain.Tool, line *toolchain.CommandLine) error {
	kernels, err := t.Kernels(line)
	if len(kernels) == 0 {
		return err
	}
	var texts []string
	for _, k := range kernels {
		if !k.Auxiliary {
			texts = append(texts, explanation(k))
		}
	}
	if n := len(kernels) - len(texts); n > 0 {
		texts = append(texts, fmt.Sprintf("Left out: %d more of package algo's kernels, which \"throng emit\" shows.\n", n))
	}
	_, err = io.WriteString(t.Stdout, strings.Join(texts, "\n"))
	return err
}

func explanation(k frontend.Kernel) string {
	heading := fmt.Sprintf("%s: %s", k.Position, linker.PlainName(k.Name))
	switch linked, guessed, err := k.Link(); {
	case err != nil:
		// The build has not refused the kernel, so the fault is the guess's.
		return heading + "\n    It calls values that only a launch can know.\n"
	case guessed:
		return heading + ", for one choice of the values that it calls\n" + explain.Kernel(linked)
	default:
		return heading + "\n" + explain.Kernel(linked)
	}
}
