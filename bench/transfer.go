// This file times copies to and from a device.

package main

import (
	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
)

var transfers = section{title: "Transfers of ordinary memory", unit: microseconds, rows: []row{
	transferRow("upload", residence.push), transferRow("download", residence.pull),
}}

// appliesTo is false for transfers on a device that uses the host's memory.
func (s section) appliesTo(dev *throng.Device) bool {
	backend := dev.Info().Backend
	return s.title != transfers.title || backend != "cpu" && backend != "host"
}

// transferRow borrows a kernel's Out to copy, and runs nothing on it.
func transferRow(title string, direction func(residence) error) row {
	k := kernels.BabelStream[0]
	problem := k.New
	k.Kind, k.New = "one slice", func(n int) kernels.Problem {
		p := problem(n)
		p.For, p.Traffic = func(int) {}, len(memoryOf(p.Out))
		return p
	}
	return row{title, k, once, func(c contender) contender { return transferrer{c, direction} }}
}

type transferrer struct {
	contender
	direction func(residence) error
}

// enter leaves zeros on the device, so that the results are right only if they have gone there and back.
func (t transferrer) enter(kernel string, p kernels.Problem) (entry, error) {
	out := memoryOf(p.Out)
	clear(out)
	e, err := t.contender.enter(kernel, p)
	return entry{[]variant{{run: waited(func() error { return t.direction(e.residence) })}}, forgetful{e.residence, out}}, err
}

// forgetful clears the host's copy before it pulls.
type forgetful struct {
	residence
	out []byte
}

func (f forgetful) pull() error {
	clear(f.out)
	return f.residence.pull()
}
