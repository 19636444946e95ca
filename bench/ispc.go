// This file builds the ISPC kernels for each target that might be the fastest.

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/throng/throng/bench/kernels"
)

var ispcFlags = []string{"-O3", "--opt=disable-fma", "--math-lib=default"}

type ispcCompiler struct {
	path, version string
	targets       []string
	functions     map[string][]function // by kernel, and then by target
}

func findISPC() (*ispcCompiler, error) {
	path, err := exec.LookPath(cmp.Or(os.Getenv("ISPC"), "ispc"))
	if err != nil {
		return nil, fmt.Errorf("no ISPC compiler (%w): install it from https://ispc.github.io, then put it on the PATH or set ISPC to its path", err)
	}
	help, err := command(path, "--help")
	if err != nil {
		return nil, err
	}
	c := &ispcCompiler{path: path, version: regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(help)}
	known := regexp.MustCompile(`[\w.]+-\w+`).FindAllString(help, -1)
	for _, target := range machineTargets() {
		if slices.Contains(known, target) {
			c.targets = append(c.targets, target)
		}
	}
	if len(c.targets) == 0 {
		return nil, fmt.Errorf("%s has no target for this machine", path)
	}
	return c, nil
}

// machineTargets lists what this machine can run, under the names of old and
// new versions of ISPC.
func machineTargets() []string {
	var targets []string
	add := func(supported bool, isa string, shapes ...string) {
		for _, shape := range shapes {
			if supported {
				targets = append(targets, isa+"-"+shape)
			}
		}
	}
	x := cpu.X86
	add(x.HasSSE42, "sse4", "i32x4", "i32x8")
	add(x.HasSSE42, "sse4.2", "i32x4", "i32x8")
	add(x.HasAVX && !x.HasAVX2, "avx1", "i32x8", "i32x16", "i64x4")
	add(x.HasAVX2, "avx2", "i32x8", "i32x16", "i64x4", "i16x16", "i8x32")
	add(x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL, "avx512skx",
		"i32x8", "i32x16", "i16x32", "i8x64", "x8", "x16", "x32", "x64")
	add(runtime.GOARCH == "arm64", "neon", "i32x4", "i32x8", "i16x8", "i16x16", "i8x16", "i8x32")
	return targets
}

func (*ispcCompiler) name() string { return "ISPC" }

func (c *ispcCompiler) about() string {
	return fmt.Sprintf("%s %s; best of %s", c.version, strings.Join(ispcFlags, " "), strings.Join(c.targets, " "))
}

func (c *ispcCompiler) enter(kernel string, p kernels.Problem) (entry, error) {
	var words []uintptr
	for _, arg := range p.Args {
		words = append(words, word(arg))
	}
	variants := make([]variant, len(c.targets))
	for i, f := range c.functions[kernel] {
		variants[i] = variant{c.targets[i], waited(func() error {
			if p.Passes == 0 {
				inChunks(p, func(lo, hi int) { f.call(append([]uintptr{uintptr(lo), uintptr(hi)}, words...)...) })
			}
			for pass := range p.Passes {
				inShares(func(share, shares int) {
					f.call(append([]uintptr{uintptr(pass), uintptr(share), uintptr(shares)}, words...)...)
				})
			}
			return nil
		})}
	}
	return entry{variants, inPlace{}}, nil
}

// compile loads a library for each kernel and target, so that a change to one kernel compiles only that.
func (c *ispcCompiler) compile(list []kernels.Kernel) error {
	names := namesOf(list)
	c.functions = map[string][]function{}
	errs := make([]error, len(names)*len(c.targets))
	running := make(chan struct{}, runtime.NumCPU())
	var wg sync.WaitGroup
	for k, name := range names {
		functions := make([]function, len(c.targets))
		c.functions[name] = functions
		for i, target := range c.targets {
			running <- struct{}{}
			wg.Go(func() {
				functions[i], errs[k*len(c.targets)+i] = c.load(name, target)
				<-running
			})
		}
	}
	wg.Wait()
	return cmp.Or(errs...)
}

func (c *ispcCompiler) load(kernel, target string) (f function, err error) {
	text, err := sourceOf("%s.ispc", kernel)
	if err != nil {
		return f, err
	}
	if text, err = withIncludes(text); err != nil {
		return f, err
	}
	flags := append([]string{"--target=" + target, "--pic", "--wno-perf"}, ispcFlags...)
	l, err := cachedLibrary(fmt.Sprint(c.version, runtime.GOOS, flags), text, ".ispc", func(output, source string) error {
		object := output + ".o"
		if _, err := command(c.path, append([]string{source, "-o", object}, flags...)...); err != nil {
			return err
		}
		_, err := command(cmp.Or(os.Getenv("CC"), "cc"), "-shared", "-o", output, object)
		return err
	})
	if err != nil {
		return f, err
	}
	return l.find(kernel)
}

var include = regexp.MustCompile(`(?m)^#include "(?:\.\./)?(.+)"$`)

// withIncludes moves the headers that a text includes to its front, since they are embedded and not on disk.
func withIncludes(text string) (string, error) {
	var names []string
	for _, match := range include.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	headers, err := sourceOf("%s", names...)
	return headers + include.ReplaceAllString(text, ""), err
}
