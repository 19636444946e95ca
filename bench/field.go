// This file decides who runs beside throng.

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
)

// A field has the contenders. The others are measured against the first.
type field struct {
	kernels    []kernels.Kernel
	wanted     []string // the peers to look for, or nil for all
	known      []string // the peers that the suite has
	contenders []contender
	absent     []error // why each peer that is left out is
	broken     error   // those of them whose tools are there
}

// generalPeers adds the peers that run on the same hardware as dev.
func (f *field) generalPeers(dev *throng.Device) {
	f.add("unsafe", func() (contender, error) { return throngDevice{dev: dev, unsafe: true}, nil })
	if info := dev.Info(); info.Backend == "opencl" {
		f.add("OpenCL", func() (contender, error) { return openOpenCL("OpenCL", info.ID) })
		return
	}
	f.add("ISPC", func() (contender, error) { return findISPC() })
	f.add("PoCL", func() (contender, error) {
		if heldToAVX2 {
			return nil, errors.New("it would use AVX-512, which GODEBUG has turned off for the others")
		}
		return openOpenCL("PoCL", "opencl:pocl")
	})
	f.add("offload", func() (contender, error) { return findOffload() })
	f.add("OpenMP", func() (contender, error) { return findOpenMP() })
	// It follows OpenMP, since it is slow enough not to notice threads that still spin.
	f.add("Go", func() (contender, error) { return plainGo{}, nil })
}

func (f *field) gpuPeers(dev *throng.Device) {
	f.add("CUDA", func() (contender, error) { return findCUDA(dev.Info()) })
}

// heldToAVX2 tells whether the processor has AVX-512 and GODEBUG=cpu.avx512f=off forbids it.
// That setting clears one flag, and leaves those of the extensions.
var heldToAVX2 = cpu.X86.HasAVX512VL && !cpu.X86.HasAVX512F

// limitThreads must come before any driver is loaded.
func limitThreads(n int) error {
	runtime.GOMAXPROCS(n)
	return os.Setenv("POCL_MAX_PTHREAD_COUNT", strconv.Itoa(n))
}

// A compiler is a contender that builds its kernels beforehand.
type compiler interface {
	contender
	compile([]kernels.Kernel) error
}

// add looks for a peer, if it is wanted.
func (f *field) add(name string, find func() (contender, error)) {
	f.known = append(f.known, name)
	if f.wanted != nil && !containsFold(f.wanted, name) {
		return
	}
	c, err := find()
	if compiler, ok := c.(compiler); ok && err == nil {
		if err = compiler.compile(f.kernels); err != nil {
			f.broken = errors.Join(f.broken, fmt.Errorf("the kernels of %s could not be built", name))
		}
	}
	if err != nil {
		f.absent = append(f.absent, fmt.Errorf("%s: %w", name, err))
	} else {
		f.contenders = append(f.contenders, c)
	}
}

// complete tells whether the field is what was asked for.
func (f *field) complete() error {
	for _, name := range f.wanted {
		if !containsFold(f.known, name) {
			return fmt.Errorf("-peers: %q is not among the peers of this suite and device, %v", name, f.known)
		}
	}
	if len(f.contenders) == 0 {
		return errors.Join(append([]error{errors.New("no contender is left")}, f.absent...)...)
	}
	return nil
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(s string) bool { return strings.EqualFold(s, name) })
}

func (f *field) close() (err error) {
	for _, c := range f.contenders {
		if closer, ok := c.(io.Closer); ok {
			err = errors.Join(err, closer.Close())
		}
	}
	return err
}
