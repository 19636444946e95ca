// This file times a kernel beside its twin.

package main

import (
	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
)

// twin is throng on the second spelling of each problem.
type twin struct{ throngDevice }

func (f *field) spellingPeers(dev *throng.Device) {
	f.add("twin", func() (contender, error) { return twin{throngDevice{dev: dev}}, nil })
}

func (twin) name() string { return "twin" }

func (twin) about() string {
	return "throng on the second of two spellings; a ratio is the slower one's speed over the faster one's"
}

func (t twin) enter(kernel string, p kernels.Problem) (entry, error) {
	second := *p.Twin
	second.Out = p.Out
	return t.throngDevice.enter(kernel, second)
}
