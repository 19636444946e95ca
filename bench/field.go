// This file decides who runs beside throng.

package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
)

// A field has throng first, since the others are measured against it.
type field struct {
	contenders []contender
	absent     []error // why each peer that is left out is
}

// gather finds the peers that run on the same hardware as dev.
func gather(dev *throng.Device, list []kernels.Kernel) *field {
	f := &field{contenders: []contender{throngDevice{dev: dev}, throngDevice{dev: dev, unsafe: true}}}
	if info := dev.Info(); info.Backend == "opencl" {
		peer, err := openOpenCL("OpenCL", info.ID)
		f.add("OpenCL", peer, err)
		return f
	}
	f.add("Go", plainGo{}, nil)
	ispc, err := findISPC()
	if err == nil {
		err = ispc.compile(list)
	}
	f.add("ISPC", ispc, err)
	pocl, err := openOpenCL("PoCL", "opencl:pocl")
	f.add("PoCL", pocl, err)
	return f
}

func (f *field) add(name string, c contender, err error) {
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
