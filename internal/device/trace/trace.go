// Package trace records what a device does, and when. Each event goes to whichever
// are wanted of the debugging log, the file that THRONG_TRACE names, and the table
// that THRONG_DEBUG ends with.
package trace

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"time"

	"github.com/throng/throng/internal/device/driver"
)

// A Time counts from the start of the process.
type Time = time.Duration

var epoch = time.Now()

// A Span is when something happened.
type Span struct {
	Start, End Time
	ByDevice   bool // the device's clock has measured it
}

// A Kernel is the Go function that a launch runs.
type Kernel struct {
	Function, File string
	Line           int
}

// name is the function without its import path.
func (k Kernel) name() string { return k.Function[strings.LastIndexByte(k.Function, '/')+1:] }

// A Recorder takes the events of one open device. It is safe for concurrent use.
//
// It is nil if nobody wants them. Now and Close allow that; for the rest, callers
// test first, so that they do not work out the arguments either.
type Recorder struct {
	device   string
	log      *slog.Logger
	timeline *timeline // nil without a file
	table    *table    // nil without a writer
}

// Open returns a device's Recorder. Events go to log if that takes debugging
// records now, to a file unless path is empty, and to a table unless its writer is nil.
func Open(info driver.Info, log *slog.Logger, path string, tableOutput io.Writer) *Recorder {
	r := &Recorder{device: info.ID, log: log}
	title := info.ID + " (" + info.Name + ")"
	if path != "" {
		r.timeline = newTimeline(fileAt(path, log), title)
	}
	if tableOutput != nil {
		r.table = newTable(tableOutput, title)
	}
	if r.timeline == nil && r.table == nil && !log.Enabled(context.Background(), slog.LevelDebug) {
		return nil
	}
	return r
}

// Now returns the time, or 0 if r is nil.
func (r *Recorder) Now() Time {
	if r == nil {
		return 0
	}
	return time.Since(epoch)
}

// Since returns the span that ends now.
func (r *Recorder) Since(start Time) Span { return Span{Start: start, End: r.Now()} }

// Close writes the table.
func (r *Recorder) Close() {
	if r != nil && r.table != nil {
		r.table.write()
	}
}

// An event is something that took time.
type event struct {
	Span
	message        string // in the log
	category, name string // in the file
	row            row
	details        []slog.Attr
	kernel         Kernel // that it is charged to
	cost           cost
}

func (r *Recorder) record(e event) {
	r.log.LogAttrs(context.Background(), slog.LevelDebug, e.message,
		append(e.details, slog.String("device", r.device), slog.Duration("time", e.End-e.Start))...)
	if r.timeline != nil {
		r.timeline.add(e)
	}
	if r.table != nil {
		r.table.charge(e.kernel, e.cost)
	}
}
