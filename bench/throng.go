// This file runs the kernels with throng.

package main

import (
	"context"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
)

type throngDevice struct {
	dev    *throng.Device
	unsafe bool
}

func (t throngDevice) name() string {
	if t.unsafe {
		return "unsafe"
	}
	return "throng"
}

func (t throngDevice) about() string {
	if t.unsafe {
		return "the same under //throng:unsafe, which drops the bounds checks"
	}
	info := t.dev.Info()
	return strings.TrimSpace("device "+info.ID+", "+info.Name+" "+info.Version) + "; bounds checks on, no fusing unless a directive allows it"
}

func (t throngDevice) enter(_ string, p kernels.Problem) (entry, error) {
	if t.unsafe && p.Call != nil {
		return entry{}, errNoVersion
	}
	var data []throng.Data
	for _, arg := range p.Args {
		if _, hasPointers := arg.([]string); isSlice(arg) && !hasPointers {
			data = append(data, throng.To(memoryOf(arg)))
		}
	}
	mapping, err := t.dev.Map(data...)
	if t.unsafe {
		p = unchecked(p)
	}
	stream := t.dev.NewStream(context.Background())
	run := func(b batch) error {
		var q throng.Queue = t.dev
		if b.queued {
			q = stream
		}
		for range b.launches {
			if err := launch(q, p); err != nil {
				return err
			}
		}
		return q.Wait()
	}
	return entry{[]variant{{run: run}}, mapped{t.dev, mapping, residentOut(p)}}, err
}

func launch(q throng.Queue, p kernels.Problem) error {
	switch {
	case p.Call != nil:
		return p.Call(q)
	case p.Thread != nil:
		return q.Launch(throng.Groups(p.Width, p.N).Of(p.Group[0], p.Group[1]), p.Thread)
	case p.For != nil:
		return q.For(p.N, p.For)
	}
	return q.For2(p.Width, p.N, p.For2)
}

// unchecked relies on the directive's covering all that a function calls.
func unchecked(p kernels.Problem) kernels.Problem {
	switch thread, for1, for2 := p.Thread, p.For, p.For2; {
	case thread != nil:
		//throng:unsafe
		p.Thread = func(t throng.Thread) { thread(t) }
	case for1 != nil:
		//throng:unsafe
		p.For = func(i int) { for1(i) }
	default:
		//throng:unsafe
		p.For2 = func(x, y int) { for2(x, y) }
	}
	return p
}

type mapped struct {
	dev     *throng.Device
	mapping *throng.Mapping
	out     []byte
}

func (m mapped) push() error    { return throng.Push(m.dev, m.out) }
func (m mapped) pull() error    { return throng.Pull(m.dev, m.out) }
func (m mapped) release() error { return m.mapping.Close() }
