// This file turns a peer's sources into a library.

package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/heldout"
)

func readSource(name string) ([]byte, error) {
	if text, err := heldout.Sources.ReadFile(name); err == nil {
		return text, nil
	}
	return kernels.Sources.ReadFile(name)
}

func hasSource(pattern, name string) bool {
	_, err := readSource(fmt.Sprintf(pattern, name))
	return err == nil
}

// sourceOf joins the files that a pattern makes of some names.
func sourceOf(pattern string, names ...string) (string, error) {
	var all []byte
	for _, name := range names {
		name = fmt.Sprintf(pattern, name)
		text, err := readSource(name)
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

// A builder makes a shared library of a source file.
type builder func(output, source string) error

// buildLibrary loads what build makes of a file that holds text.
func buildLibrary(text, extension string, build builder) (l library, err error) {
	err = buildIn("", text, extension, build, func(output string) (err error) {
		l, err = openLibrary(output)
		return err
	})
	return l, err
}

// cachedLibrary is buildLibrary for slow compilers. The settings must name all else that the result depends on.
func cachedLibrary(settings, text, extension string, build builder) (l library, err error) {
	dir, err := os.UserCacheDir()
	if dir = filepath.Join(dir, "throng-bench"); err != nil || os.MkdirAll(dir, 0o700) != nil {
		return buildLibrary(text, extension, build)
	}
	path := filepath.Join(dir, fmt.Sprintf("%x.so", sha256.Sum256([]byte(settings+"\x00"+text))))
	if _, err := os.Stat(path); err != nil {
		// Renaming keeps another run from finding half a file.
		if err := buildIn(dir, text, extension, build, func(output string) error { return os.Rename(output, path) }); err != nil {
			return l, err
		}
	}
	return openLibrary(path)
}

// buildIn builds in a new folder of parent, which lasts until use returns.
func buildIn(parent, text, extension string, build builder, use func(output string) error) (err error) {
	dir, err := os.MkdirTemp(parent, "throng-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	source, output := filepath.Join(dir, "kernels"+extension), filepath.Join(dir, "kernels.so")
	if err := os.WriteFile(source, []byte(text), 0o600); err != nil {
		return err
	}
	if err := build(output, source); err != nil {
		return err
	}
	return use(output)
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
