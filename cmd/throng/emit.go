// This file is the emit subcommand.

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/throng/throng/internal/build/frontend"
	"github.com/throng/throng/internal/build/toolchain"
)

// maxStem keeps the name of a generic kernel within what file systems allow.
const maxStem = 50

func emit(t *toolchain.Tool, line *toolchain.CommandLine) error {
	name := line.Flag("target")
	i := slices.IndexFunc(frontend.Targets, func(t frontend.Target) bool { return t.Name == name })
	if i < 0 {
		return misuse("emit", fmt.Errorf("-target must be one of %s", targetNames(", ")))
	}
	kernels, err := t.Kernels(line)
	if len(kernels) == 0 {
		return err
	}
	if dir := line.Flag("o"); dir != "" {
		return writeKernels(line.Path(dir), kernels, frontend.Targets[i])
	}
	return printKernels(t.Stdout, kernels, frontend.Targets[i])
}

func printKernels(w io.Writer, kernels []frontend.Kernel, target frontend.Target) error {
	separator := ""
	return eachSource(kernels, target, func(_ frontend.Kernel, source string) error {
		_, err := io.WriteString(w, separator+source)
		separator = "\n"
		return err
	})
}

func writeKernels(dir string, kernels []frontend.Kernel, target frontend.Target) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	taken := map[string]int{}
	return eachSource(kernels, target, func(k frontend.Kernel, source string) error {
		stem := fileStem(k.Name)
		folded := strings.ToLower(stem) // some file systems ignore case
		if taken[folded]++; taken[folded] > 1 {
			stem = fmt.Sprintf("%s-%d", stem, taken[folded])
		}
		return os.WriteFile(filepath.Join(dir, stem+target.Extension), []byte(source), 0o666)
	})
}

// eachSource goes on past a kernel that the target cannot express.
func eachSource(kernels []frontend.Kernel, target frontend.Target, use func(frontend.Kernel, string) error) error {
	var failures []error
	for _, k := range kernels {
		source, err := k.Emit(target.Name)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", k.Position, err))
			continue
		}
		source = fmt.Sprintf("// %s at %s\n%s\n", k.Name, k.Position, strings.TrimRight(source, "\n"))
		if err := use(k, source); err != nil {
			return err
		}
	}
	return errors.Join(failures...)
}

// fileStem keeps the letters and digits of the end of a name, where it differs most.
func fileStem(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return "kernel"
	}
	stem := []rune(strings.Join(words, "_"))
	return strings.TrimLeft(string(stem[max(0, len(stem)-maxStem):]), "_")
}

func targetNames(separator string) string {
	var names []string
	for _, t := range frontend.Targets {
		names = append(names, t.Name)
	}
	return strings.Join(names, separator)
}
