package trace

// The kinds of event.

import (
	"fmt"
	"log/slog"
	"sync"

	"github.com/throng/throng/internal/device/driver"
)

func (k Kernel) details(more ...slog.Attr) []slog.Attr {
	details := []slog.Attr{slog.String("kernel", k.Function)}
	if k.File != "" {
		details = append(details, slog.String("at", fmt.Sprintf("%s:%d", k.File, k.Line)))
	}
	return append(details, more...)
}

// Compiled records that a kernel has been compiled, or loaded from the cache.
func (r *Recorder) Compiled(k Kernel, start Time, cached bool, more ...slog.Attr) {
	s := r.Since(start)
	r.record(event{
		Span: s, message: "throng: compiled a kernel", category: "compile", name: "compile " + k.name(), row: row{compiler: true},
		details: append(k.details(slog.Bool("cached", cached)), more...),
		kernel:  k, cost: cost{compiling: s.End - s.Start},
	})
}

// Ran records a launch on a stream, which is 0 for the device's own calls.
func (r *Recorder) Ran(k Kernel, stream uint64, shape driver.Shape, s Span, failed bool) {
	clock := "host"
	if s.ByDevice {
		clock = "device"
	}
	details := k.details(slog.Any("grid", shape.Size), slog.String("clock", clock))
	if shape.Group[0] > 0 {
		details = append(details, slog.Any("group", shape.Group))
	}
	if failed {
		details = append(details, slog.Bool("failed", true))
	}
	r.record(event{
		Span: s, message: "throng: ran a kernel", category: "kernel", name: k.name(), row: row{stream: stream},
		details: details, kernel: k, cost: cost{launches: 1, running: s.End - s.Start},
	})
}

// A Cause is what data travels for.
type Cause struct {
	Kernel
	Stream uint64
}

// Call returns the Cause that is a call such as Map.
func Call(name string, stream uint64) Cause { return Cause{Kernel{Function: name}, stream} }

// Copied records a transfer.
func (r *Recorder) Copied(c Cause, start Time, toDevice bool, bytes int64) {
	s := r.Since(start)
	way, spent := "from the device", cost{copying: s.End - s.Start, fromDevice: bytes}
	if toDevice {
		way, spent = "to the device", cost{copying: s.End - s.Start, toDevice: bytes}
	}
	r.record(event{
		Span: s, message: "throng: copied " + way, category: "transfer", name: "copy " + way, row: row{stream: c.Stream},
		details: []slog.Attr{slog.String("for", c.Function), slog.Int64("bytes", bytes)},
		kernel:  c.Kernel, cost: spent,
	})
}

// Mapped records that a mapping begins, and returns what to call when it has ended.
func (r *Recorder) Mapped(bytes int64) (ended func()) {
	id := lastID.Add(1)
	mark := func(message, phase string) {
		r.log.Debug(message, "mapping", id, "bytes", bytes, "device", r.device)
		if r.timeline != nil {
			r.timeline.mark(record{Phase: phase, Category: "mapping", Name: "mapping", ID: id, Args: arguments{slog.Int64("bytes", bytes)}}, r.Now())
		}
	}
	mark("throng: mapped data", "b")
	return sync.OnceFunc(func() { mark("throng: closed a mapping", "e") })
}

// Unmapped notes that a launch has taken data along, which its kernel knows by a name.
func (r *Recorder) Unmapped(k Kernel, name string, address uintptr, bytes int64) {
	if r.table != nil && bytes >= largeSlice {
		r.table.noteTrip(slice{address, bytes}, variable{k, name})
	}
}
