// This file builds the CUDA kernels with nvcc, and runs them through NVIDIA's own runtime.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
)

var (
	nvccFlags  = []string{"-O3", "-std=c++17", "--fmad=false"}
	cudaGroups = groupChoice{{{128, 1}, {256, 1}, {512, 1}, {1024, 1}}, {{16, 16}, {32, 8}, {64, 4}, {128, 2}}}
)

type nvcc struct {
	path, version string
	architecture  string
	ordinal       int // of the card

	library                                       library
	useDevice, errorText, alloc, free, push, pull function
}

func findNVCC(architecture string) (*nvcc, error) {
	path, err := exec.LookPath(cmp.Or(os.Getenv("NVCC"), "nvcc"))
	if err != nil {
		return nil, fmt.Errorf("no nvcc (%w): install the CUDA toolkit, then put nvcc on the PATH or set NVCC to its path", err)
	}
	version, err := command(path, "--version")
	return &nvcc{path: path, version: regexp.MustCompile(`V\d[\d.]*`).FindString(version), architecture: architecture}, err
}

// findCUDA returns the peer for throng's own card.
func findCUDA(info throng.DeviceInfo) (*nvcc, error) {
	ordinal, err := strconv.Atoi(strings.TrimPrefix(info.ID, "cuda:"))
	if err != nil {
		return nil, fmt.Errorf("%s is not a CUDA device", info.ID)
	}
	c, err := findNVCC("native")
	if err == nil {
		c.ordinal = ordinal
	}
	return c, err
}

func (c *nvcc) compile(list []kernels.Kernel) error {
	source, err := sourceOf("cuda/%s.cu", append([]string{"prelude"}, namesOf(list)...)...)
	if err != nil {
		return err
	}
	if c.library, err = buildLibrary(source, ".cu", func(output, source string) error {
		_, err := command(c.path, slices.Concat(nvccFlags, []string{"-arch=" + c.architecture, "-shared", "-Xcompiler=-fPIC", "-o", output, source})...)
		return err
	}); err != nil {
		return err
	}
	return c.library.findAll(map[string]*function{
		"use_device": &c.useDevice, "error_text": &c.errorText,
		"data_alloc": &c.alloc, "data_free": &c.free, "data_push": &c.push, "data_pull": &c.pull,
	})
}

func (*nvcc) name() string { return "CUDA" }

func (c *nvcc) about() string {
	return fmt.Sprintf("hand-written, nvcc %s %s -arch=%s; best of %v", c.version, strings.Join(nvccFlags, " "), c.architecture, cudaGroups)
}

// call takes ints and addresses.
func (c *nvcc) call(f function, args ...any) error {
	words := make([]uintptr, len(args))
	for i, arg := range args {
		words[i] = word(arg)
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	status := uint32(c.useDevice.call(word(c.ordinal)))
	if status == 0 {
		status = uint32(f.call(words...))
	}
	if runtime.KeepAlive(args); status != 0 {
		return errors.New(c.errorText.text(uintptr(status)))
	}
	return nil
}

// A cudaRun is the Run of prelude.cu.
type cudaRun struct {
	launches, queued int32
	group, extent    [2]int32
}

func (c *nvcc) enter(kernel string, p kernels.Problem) (entry, error) {
	f, err := c.library.find("run_" + kernel)
	if err != nil {
		return entry{}, err
	}
	held := &cudaData{nvcc: c, out: residentOut(p)}
	args, err := held.upload(p.Args)
	if err != nil {
		return entry{}, errors.Join(err, held.release())
	}
	e := entry{residence: held}
	for _, g := range cudaGroups.of(p) {
		run := &cudaRun{group: [2]int32{int32(g[0]), int32(g[1])}, extent: [2]int32{1, 1}}
		for axis, n := range p.Extent() {
			run.extent[axis] = int32(n)
		}
		args := append([]any{run}, args...)
		e.variants = append(e.variants, variant{fmt.Sprintf("%dx%d", g[0], g[1]), func(b batch) error {
			if run.launches, run.queued = int32(b.launches), 0; b.queued {
				run.queued = 1
			}
			return c.call(f, args...)
		}})
	}
	if p.Call != nil { // CUB chooses its own groups
		e.variants = []variant{{"CUB", e.variants[0].run}}
	}
	return e, nil
}

// cudaData is all that one problem holds on the card.
type cudaData struct {
	nvcc      *nvcc
	addresses []int
	out       []byte
	outAt     int
}

// upload returns args with an address on the card for each slice.
func (d *cudaData) upload(args []any) ([]any, error) {
	args = slices.Clone(args)
	for i, arg := range args {
		if !isSlice(arg) {
			continue
		}
		data, at := memoryOf(arg), new(int)
		if err := d.nvcc.call(d.nvcc.alloc, at, len(data)); err != nil {
			return nil, err
		}
		if d.addresses, args[i] = append(d.addresses, *at), *at; word(data) == word(d.out) {
			d.outAt = *at
		}
		if err := d.nvcc.call(d.nvcc.push, *at, data, len(data)); err != nil {
			return nil, err
		}
	}
	return args, nil
}

func (d *cudaData) push() error { return d.nvcc.call(d.nvcc.push, d.outAt, d.out, len(d.out)) }
func (d *cudaData) pull() error { return d.nvcc.call(d.nvcc.pull, d.out, d.outAt, len(d.out)) }

func (d *cudaData) release() (err error) {
	for _, at := range d.addresses {
		err = errors.Join(err, d.nvcc.call(d.nvcc.free, at))
	}
	return err
}
