// This file runs the hand-written OpenCL kernels, through throng's driver but none of its runtime.

package main

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/device/gpu"
	"github.com/throng/throng/internal/device/opencl"
)

type openCL struct {
	title   string
	device  gpu.Candidate
	driver  gpu.Driver
	indices []string // the types of an index to try
	groups  groupChoice
}

// A groupChoice has the groups to try on grids with one axis, and with two.
type groupChoice [2][][2]int

func (c groupChoice) of(p kernels.Problem) [][2]int {
	if p.Thread != nil {
		return [][2]int{p.Group}
	}
	return c[len(p.Extent())-1]
}

func (c groupChoice) String() string { return fmt.Sprintf("groups of %v or %v", c[0], c[1]) }

func openOpenCL(title, selector string) (*openCL, error) {
	dev, err := throng.Open(selector)
	if err != nil {
		return nil, err
	}
	id := dev.Info().ID
	if err := dev.Close(); err != nil {
		return nil, err
	}
	for _, device := range opencl.Devices() {
		if device.ID == id {
			driver, err := device.Open()
			return &openCL{title, device, driver, []string{"int", "long"}, groupChoice{
				{{64, 1}, {256, 1}, {1024, 1}},
				{{16, 16}, {64, 4}, {256, 1}},
			}}, err
		}
	}
	return nil, fmt.Errorf("%s is not an OpenCL device", id)
}

func (c *openCL) Close() error { return c.driver.Close() }

func (c *openCL) name() string { return c.title }

func (c *openCL) about() string {
	return fmt.Sprintf("hand-written, on %s; no fusing; best of %s indices, in %v",
		c.device.Version, strings.Join(c.indices, " and "), c.groups)
}

func (c *openCL) enter(kernel string, p kernels.Problem) (_ entry, err error) {
	if !hasSource("%s.cl", kernel) {
		return entry{}, errNoVersion
	}
	source, err := sourceOf("%s.cl", "prelude", kernel)
	if err != nil {
		return entry{}, err
	}
	held := &openCLData{driver: c.driver, out: memoryOf(p.Out)}
	defer func() {
		if err != nil {
			err = errors.Join(err, held.release())
		}
	}()
	if err := held.upload(p.Args); err != nil {
		return entry{}, err
	}
	e, params := entry{residence: held}, pack(p)
	for _, index := range c.indices {
		k, err := c.driver.Build("#define index " + index + "\n" + source)
		if err != nil {
			return entry{}, err
		}
		held.kernels = append(held.kernels, k)
		for _, g := range c.groups.of(p) {
			if g[0]*g[1] > c.device.MaxGroupSize || g[0]*g[1] > k.MaxGroupSize() {
				continue
			}
			count := [3]int{1, 1, 1}
			for axis, n := range p.Extent() {
				if count[axis] = n; p.Thread == nil {
					count[axis] = (n + g[axis] - 1) / g[axis]
				}
			}
			e.variants = append(e.variants, variant{fmt.Sprintf("%s %dx%d", index, g[0], g[1]), waited(func() error {
				return cmp.Or(k.Start(count, [3]int{g[0], g[1], 1}, held.buffers, params), c.driver.Finish())
			})})
		}
	}
	if len(e.variants) == 0 {
		return entry{}, errors.New("the device allows none of the groups that are tried")
	}
	return e, nil
}

// pack lays out as a C struct the extent of a problem, and those of its Args that are not slices.
func pack(p kernels.Problem) (params []byte) {
	widest := 4
	align := func(to int) {
		params, widest = append(params, make([]byte, -len(params)&(to-1))...), max(widest, to)
	}
	for _, n := range p.Extent() {
		params = binary.LittleEndian.AppendUint32(params, uint32(n))
	}
	for _, arg := range p.Args {
		if n, ok := arg.(int); ok {
			align(4)
			params = binary.LittleEndian.AppendUint32(params, uint32(n))
		} else if !isSlice(arg) {
			align(reflect.TypeOf(arg).Elem().Align())
			params = append(params, memoryOf(arg)...)
		}
	}
	align(widest)
	return params
}

// openCLData is all that one problem holds on the device.
type openCLData struct {
	driver  gpu.Driver
	kernels []gpu.Kernel
	buffers []driver.Address
	out     []byte
	outAt   driver.Address
}

func (d *openCLData) upload(args []any) error {
	for _, arg := range args {
		if !isSlice(arg) {
			continue
		}
		data := memoryOf(arg)
		block, err := d.driver.Alloc(int64(len(data)))
		if err != nil {
			return err
		}
		at := driver.Address{Block: block}
		if d.buffers = append(d.buffers, at); &data[0] == &d.out[0] {
			d.outAt = at
		}
		if err := d.driver.Write(at, data); err != nil {
			return err
		}
	}
	return nil
}

func (d *openCLData) push() error { return d.driver.Write(d.outAt, d.out) }
func (d *openCLData) pull() error { return d.driver.Read(d.out, d.outAt) }

func (d *openCLData) release() (err error) {
	for _, k := range d.kernels {
		k.Release()
	}
	for _, b := range d.buffers {
		err = errors.Join(err, d.driver.Free(b.Block))
	}
	return err
}
