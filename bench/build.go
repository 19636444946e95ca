// This file turns a peer's sources into a library.

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/throng/throng/bench/kernels"
)

// sourceOf joins the files that a pattern makes of some names, since a compiler
// takes longer to start than to compile one of them.
func sourceOf(pattern string, names ...string) (string, error) {
	var all []byte
	for _, name := range names {
		name = fmt.Sprintf(pattern, name)
		text, err := kernels.Sources.ReadFile(name)
		if err != nil {
			return "", err
		}
		all = fmt.Appendf(all, "#line 1 %q\n%s", name, text)
	}
	return string(all), nil
}

// namesOf gives each name once.
func namesOf(list []kernels.Kernel) (names []string) {
	for _, k := range list {
		if !slices.Contains(names, k.Name) {
			names = append(names, k.Name)
		}
	}
	return names
}

// buildLibrary loads what build makes of a file that holds text.
func buildLibrary(text, extension string, build func(output, source string) error) (l library, err error) {
	dir, err := os.MkdirTemp("", "throng-bench")
	if err != nil {
		return l, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	source, output := filepath.Join(dir, "kernels"+extension), filepath.Join(dir, "kernels.so")
	if err := os.WriteFile(source, []byte(text), 0o600); err != nil {
		return l, err
	}
	if err := build(output, source); err != nil {
		return l, err
	}
	return openLibrary(output)
}

// findAll looks up functions by name.
func (l library) findAll(functions map[string]*function) (err error) {
	for symbol, f := range functions {
		if *f, err = l.find(symbol); err != nil {
			break
		}
	}
	return err
}

// command returns what a program prints.
func command(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", errors.New(strings.TrimSpace(fmt.Sprintf("%s: %v\n%s", cmd, err, out)))
	}
	return strings.TrimSpace(string(out)), nil
}
