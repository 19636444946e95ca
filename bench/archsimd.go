// This file runs the kernels that are written by hand with package simd/archsimd.

package main

import (
	"runtime"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/relaxed"
)

type archSIMD struct{}

func (f *field) relaxedPeers(*throng.Device) {
	f.add("archsimd", func() (contender, error) { return archSIMD{}, relaxed.Missing() })
	f.add("Go", func() (contender, error) { return plainGo{}, nil })
}

func (archSIMD) name() string { return "archsimd" }

func (archSIMD) about() string {
	return runtime.Version() + ", by hand, fusing; best of the vector units that the machine has"
}

func (archSIMD) enter(_ string, p kernels.Problem) (entry, error) {
	e := entry{residence: inPlace{}}
	for _, v := range p.ByHand {
		e.variants = append(e.variants, variant{v.Name, waited(func() error { inChunks(p, v.Loop); return nil })})
	}
	return e, nil
}
