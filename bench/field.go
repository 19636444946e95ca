// This file decides who runs beside throng.

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
)

// A field has throng first, since the others are measured against it.
type field struct {
	kernels    []kernels.Kernel
	contenders []contender
	absent     []error // why each peer that is left out is
	broken     error   // those of them whose tools are there
}

// generalPeers adds the peers that run on the same hardware as dev.
func (f *field) generalPeers(dev *throng.Device) {
	f.contenders = append(f.contenders, throngDevice{dev: dev, unsafe: true})
	if info := dev.Info(); info.Backend == "opencl" {
		peer, err := openOpenCL("OpenCL", info.ID)
		f.add("OpenCL", peer, err)
		return
	}
	ispc, err := findISPC()
	f.add("ISPC", ispc, err)
	pocl, err := openOpenCL("PoCL", "opencl:pocl")
	f.add("PoCL", pocl, err)
	offload, err := findOffload()
	f.add("offload", offload, err)
	openMP, err := findOpenMP()
	f.add("OpenMP", openMP, err)
	// It follows OpenMP, since it is slow enough not to notice threads that still spin.
	f.add("Go", plainGo{}, nil)
}

func (f *field) gpuPeers(dev *throng.Device) {
	cuda, err := findCUDA(dev.Info())
	f.add("CUDA", cuda, err)
}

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

// add is given the result of looking for a peer.
func (f *field) add(name string, c contender, err error) {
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

func (f *field) close() (err error) {
	for _, c := range f.contenders {
		if closer, ok := c.(io.Closer); ok {
			err = errors.Join(err, closer.Close())
		}
	}
	return err
}
