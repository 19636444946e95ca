package trace

// A device's part of the file, in Chrome's Trace Event Format. A device is what
// that calls a process, and a row is a thread.

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A record is an element of traceEvents. Its times are microseconds.
type record struct {
	Phase    string    `json:"ph"`
	Category string    `json:"cat,omitempty"`
	Name     string    `json:"name"`
	Start    float64   `json:"ts"`
	Duration *float64  `json:"dur,omitempty"`
	Process  int64     `json:"pid"`
	Thread   int64     `json:"tid"`
	ID       int64     `json:"id,omitempty"`
	Args     arguments `json:"args"`
}

type arguments []slog.Attr

func (a arguments) MarshalJSON() ([]byte, error) {
	values := make(map[string]any, len(a))
	for _, attr := range a {
		values[attr.Key] = attr.Value.Any()
	}
	return json.Marshal(values)
}

func microseconds(t Time) float64 { return float64(t) / float64(time.Microsecond) }

// lastID numbers devices, lanes and mappings.
var lastID atomic.Int64

type row struct {
	compiler bool
	stream   uint64
}

func (r row) String() string {
	switch {
	case r.compiler:
		return "compiler"
	case r.stream == 0:
		return "device"
	}
	return fmt.Sprint("stream ", r.stream)
}

// A lane is a line of a row. Viewers drop events that partly overlap, so those get another.
type lane struct {
	id  int64
	end Time
}

type timeline struct {
	file *file
	// process names the device when it first does something, since it may yet fail to open.
	process func() int64

	mu    sync.Mutex
	lanes map[row][]lane
}

// newTimeline returns nil if the file is.
func newTimeline(f *file, title string) *timeline {
	if f == nil {
		return nil
	}
	return &timeline{file: f, lanes: map[row][]lane{}, process: sync.OnceValue(func() int64 {
		id := lastID.Add(1)
		f.add(record{Phase: "M", Name: "process_name", Process: id, Args: arguments{slog.String("name", title)}})
		return id
	})}
}

func (t *timeline) add(e event) {
	t.file.add(record{
		Phase: "X", Category: e.category, Name: e.name, Start: microseconds(e.Start), Duration: new(microseconds(e.End - e.Start)),
		Process: t.process(), Thread: t.laneFor(e), Args: e.details,
	})
}

// mark adds a record that is in no row.
func (t *timeline) mark(r record, at Time) {
	r.Start, r.Process = microseconds(at), t.process()
	t.file.add(r)
}

func (t *timeline) laneFor(e event) int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	lanes := t.lanes[e.row]
	i := slices.IndexFunc(lanes, func(l lane) bool { return l.end <= e.Start })
	if i < 0 {
		i, lanes = len(lanes), append(lanes, lane{id: lastID.Add(1)})
		t.lanes[e.row] = lanes
		name := e.row.String()
		if i > 0 {
			name += fmt.Sprintf(" (%d)", i+1)
		}
		t.file.add(record{Phase: "M", Name: "thread_name", Process: t.process(), Thread: lanes[i].id, Args: arguments{slog.String("name", name)}})
	}
	lanes[i].end = e.End
	return lanes[i].id
}
