// This file is the selftest subcommand. The suite's kernels must be compiled
// like any others, so it is a program, which this finds and runs.

package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/throng/throng/internal/build/lower"
	"github.com/throng/throng/internal/build/toolchain"
	"github.com/throng/throng/internal/testing/selftest/options"
)

const suitePackage = lower.Module + "/internal/testing/selftest"

var selftestCommand = command{
	"selftest", options.Usage, "test this machine's devices against plain Go",
	`It runs the conformance suite on every usable device, or on the one that the
selector D opens, and prints a report for a bug ticket. It exits with status 1
unless every case that applies has passed. -run chooses cases by name,
-parallel says how many run at once, and -timeout how long each may take.`,
	selftest,
}

func selftest(t *toolchain.Tool, name string, args []string) error {
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	options.Define(flags)
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	dir, err := ".", error(nil)
	_, thisFile, _, _ := runtime.Caller(0)
	switch {
	case hasSuite(dir):
	case t.Version != "":
		if dir, err = os.MkdirTemp("", "throng-selftest"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		if err := requireSuite(t, dir); err != nil {
			return err
		}
	case hasSuite(filepath.Dir(thisFile)):
		dir = filepath.Dir(thisFile)
	default:
		return errors.New("cannot find the source that this command was built from: run selftest in a module that uses throng")
	}
	// A vendor directory would lack the suite.
	words := []string{"-C", dir, "-mod=readonly"}
	// Plain Go is the oracle, so it must not fuse, as it does on arm64 and from GOAMD64=v3.
	if runtime.GOARCH == "arm64" {
		words = append(words, "-gcflags=all=-d=fmahash=qn")
	} else if err := os.Setenv("GOAMD64", "v1"); err != nil {
		return err
	}
	line, err := toolchain.Parse("run", append(append(words, suitePackage), args...))
	if err != nil {
		return err
	}
	fmt.Fprintln(t.Stderr, "throng: building the conformance suite")
	return t.Go(line)
}

func hasSuite(dir string) bool {
	return exec.Command("go", "list", "-C", dir, "-mod=readonly", suitePackage).Run() == nil
}

// requireSuite makes dir a module that has the command's own version of the suite.
func requireSuite(t *toolchain.Tool, dir string) error {
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module selftest\n"), 0o666); err != nil {
		return err
	}
	// An inherited workspace would not include dir.
	if err := os.Setenv("GOWORK", "off"); err != nil {
		return err
	}
	if out, err := exec.Command("go", "get", "-C", dir, suitePackage+"@"+t.Version).CombinedOutput(); err != nil {
		return fmt.Errorf("cannot fetch the suite of throng %s: %w\n%s", t.Version, err, out)
	}
	return nil
}
