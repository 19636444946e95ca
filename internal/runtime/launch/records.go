package launch

// Printing what a kernel recorded, and describing its failure.

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/internal/compile/blame"
	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/ir"
)

// channelWords is the size of each channel's buffer. The manual states it.
// Pages that are never written cost nothing.
var channelWords = [...]int{ir.Prints: 96 << 20 / 8, ir.Panics: 4 << 20 / 8}

var channelPools [2]sync.Pool

// A channelRoom has the words for the channels of a launch. It serves a whole
// batch too, since only the last launch to run there can print or fail.
type channelRoom [2]*[]int64

func (r *channelRoom) lend(b *binding) {
	for i, used := range b.plan.channels {
		if !used {
			continue
		}
		if r[i] == nil {
			r[i], _ = channelPools[i].Get().(*[]int64)
		}
		if r[i] == nil {
			r[i] = new(make([]int64, channelWords[i]))
		}
		b.Channels[i].Words = *r[i]
	}
}

func (r *channelRoom) vacate() {
	for i, words := range r {
		if words != nil {
			channelPools[i].Put(words)
			r[i] = nil
		}
	}
}

// streams returns the words that each thread has recorded.
func streams(c backend.Channel) map[int64][]int64 {
	byThread := map[int64][]int64{}
	words := c.Words[:min(c.Used, int64(len(c.Words)))]
	for len(words) >= 2 && words[1] > 0 {
		thread, n := words[0], words[1]
		byThread[thread], words = append(byThread[thread], words[2:2+n]...), words[2+n:]
	}
	return byThread
}

func (e *Engine) print(b *binding) error {
	channel := b.Channels[ir.Prints]
	var text bytes.Buffer
	printed := int64(0)
	byThread, d := streams(channel), b.newDecoder()
	for _, thread := range slices.Sorted(maps.Keys(byThread)) {
		d.words, d.short = byThread[thread], false
		for message, ok := d.message(); ok; message, ok = d.message() {
			text.WriteString(message)
			printed++
		}
	}
	if channel.Used > int64(len(channel.Words)) {
		lost := channel.Messages - printed
		fmt.Fprintf(&text, "throng: %d of this launch's %d prints were dropped: they need more than its %d MiB buffer\n",
			lost, channel.Messages, len(channel.Words)*8>>20)
		e.log.Warn("throng: a kernel printed more than its buffer holds", "kernel", b.plan.Func.Name, "dropped", lost)
	}
	if text.Len() == 0 {
		return nil
	}
	e.printing.Lock()
	defer e.printing.Unlock()
	output := e.output
	if output == nil {
		output = os.Stdout
	}
	if _, err := text.WriteTo(output); err != nil {
		return fmt.Errorf("throng: writing what a kernel printed: %w", err)
	}
	return nil
}

func (b *binding) describe(f *backend.Failure) *driver.Panic {
	p := &driver.Panic{Message: f.Check.Message(f.Mentioned[0], f.Mentioned[1]), Thread: f.Thread}
	switch fault := f.Check.Fault(); {
	case f.Race != nil:
		p.Message = b.describeRace(f)
	case fault == ir.FaultRecorded:
		thread := int64((f.Thread[2]*b.Size[1]+f.Thread[1])*b.Size[0] + f.Thread[0])
		d := b.newDecoder()
		d.words = streams(b.Channels[ir.Panics])[thread]
		var ok bool
		p.Message, ok = d.message()
		if !ok {
			p.Message = "panic with a value too large to report"
		}
	case fault == ir.FaultAssertion:
		name := "nil"
		if t := b.plan.Tags[f.Mentioned[0]>>linker.TagShift].Type; t != nil {
			name = t.Name
		}
		p.Message = strings.Replace(p.Message, ir.DynamicType, name, 1)
	}
	for at := f.Check.Pos; at != nil; at = at.Caller {
		if at.Func.Flags&ir.Wrapper == 0 && !blame.IsPlumbing(at.Func.Name) {
			p.Stack = append(p.Stack, driver.Frame{Function: at.Func.Name, File: at.File, Line: at.Line})
		}
	}
	return p
}
