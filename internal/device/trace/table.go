package trace

// The table of time by kernel, and the advice that follows it.

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"
)

// A slice of largeSlice bytes that makes manyTrips is worth mapping.
const (
	largeSlice = 256 << 10
	manyTrips  = 3
)

type cost struct {
	launches, toDevice, fromDevice int64
	running, compiling, copying    time.Duration
}

// A slice is memory of the host's.
type slice struct {
	address uintptr
	bytes   int64
}

// A variable is what a kernel calls a slice.
type variable struct {
	Kernel
	name string
}

// A traveller is a slice, by the first name that it had.
type traveller struct {
	variable
	trips, bytes int64 // in all
}

type table struct {
	output io.Writer
	title  string

	mu         sync.Mutex
	costs      map[Kernel]cost
	travellers map[slice]traveller
}

func newTable(output io.Writer, title string) *table {
	return &table{output: output, title: title, costs: map[Kernel]cost{}, travellers: map[slice]traveller{}}
}

func (t *table) charge(k Kernel, c cost) {
	t.mu.Lock()
	defer t.mu.Unlock()
	old := t.costs[k]
	t.costs[k] = cost{
		old.launches + c.launches, old.toDevice + c.toDevice, old.fromDevice + c.fromDevice,
		old.running + c.running, old.compiling + c.compiling, old.copying + c.copying,
	}
}

func (t *table) noteTrip(s slice, v variable) {
	t.mu.Lock()
	defer t.mu.Unlock()
	old := t.travellers[s]
	t.travellers[s] = traveller{cmp.Or(old.variable, v), old.trips + 1, old.bytes + s.bytes}
}

func (k Kernel) String() string {
	if k.File == "" {
		return k.name()
	}
	return fmt.Sprintf("%s (%s:%d)", k.name(), filepath.Base(k.File), k.Line)
}

// write writes all at once, so that the tables of two devices do not mix.
func (t *table) write() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.costs) == 0 {
		return
	}
	var text strings.Builder
	fmt.Fprintf(&text, "throng: time by kernel on %s\n", t.title)
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "launches\trunning\teach\tcompiling\tcopying\tto device\tfrom device\t  kernel")
	for _, k := range slices.SortedFunc(maps.Keys(t.costs), func(a, b Kernel) int {
		return cmp.Or(cmp.Compare(t.costs[b].running, t.costs[a].running), strings.Compare(a.String(), b.String()))
	}) {
		c := t.costs[k]
		fmt.Fprintf(w, "%d\t%s\t%s\t%s\t%s\t%s\t%s\t  %v\n", c.launches, duration(c.running), duration(c.running/time.Duration(max(c.launches, 1))),
			duration(c.compiling), duration(c.copying), size(c.toDevice), size(c.fromDevice), k)
	}
	_ = w.Flush() // a Builder does not fail
	for _, r := range t.regulars() {
		fmt.Fprintf(&text, "throng: %q travelled to the device %d times for %v, %s in all; keep it there with Device.Map\n", r.name, r.trips, r.Kernel, size(r.bytes))
	}
	fmt.Fprint(t.output, text.String())
}

// regulars lists the slices that are worth mapping, costliest first. Those with one name count as one.
func (t *table) regulars() []traveller {
	byName := map[variable]traveller{}
	for _, r := range t.travellers {
		if old := byName[r.variable]; r.trips >= manyTrips {
			byName[r.variable] = traveller{r.variable, old.trips + r.trips, old.bytes + r.bytes}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b traveller) int {
		return cmp.Or(cmp.Compare(b.bytes, a.bytes), strings.Compare(a.name, b.name), strings.Compare(a.String(), b.String()))
	})
}

// duration keeps three digits.
func duration(d time.Duration) string {
	if d == 0 {
		return "-"
	}
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}

func size(bytes int64) string {
	switch {
	case bytes == 0:
		return "-"
	case bytes < 1<<10:
		return fmt.Sprint(bytes, " B")
	case bytes < 1<<20:
		return fmt.Sprintf("%.1f KiB", float64(bytes)/(1<<10))
	case bytes < 1<<30:
		return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
}
