// This file compares a contender's results with plain Go's.

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A check is the outcome of a comparison.
type check struct {
	tolerance float64
	largest   float64 // the largest error within the tolerance
	wrong     int     // how many values are outside it
	first     string  // the first of those
}

func (c check) String() string {
	switch {
	case c.wrong > 0:
		return "WRONG"
	case c.largest > 0:
		return fmt.Sprintf("error %.0e, limit %.0e", c.largest, c.tolerance)
	}
	return "same bits"
}

func (c check) detail() string { return fmt.Sprintf("%d wrong, first %s", c.wrong, c.first) }

func worse(a, b check) check {
	if cmp.Or(cmp.Compare(a.wrong, b.wrong), cmp.Compare(a.largest, b.largest)) > 0 {
		return a
	}
	return b
}

// An output watches the slice that a kernel writes.
type output interface {
	// accept takes the present contents as the right answer.
	accept()
	// reset restores the first contents, so that no run profits from the last.
	reset()
	compare(tolerance float64) check
}

// newOutput compares bytes if the elements are not numbers that float64 holds.
func newOutput(slice any) output {
	switch s := slice.(type) {
	case []uint8:
		return watch(s)
	case []int16:
		return watch(s)
	case []uint16:
		return watch(s)
	case []int32:
		return watch(s)
	case []uint32:
		return watch(s)
	case []float32:
		return watch(s)
	case []float64:
		return watch(s)
	}
	return watch(memoryOf(slice))
}

// A number is a type that float64 holds exactly.
type number interface {
	uint8 | int16 | uint16 | int32 | uint32 | float32 | float64
}

type watched[T number] struct{ live, initial, want []T }

func watch[T number](s []T) output { return &watched[T]{live: s, initial: slices.Clone(s)} }

func (w *watched[T]) accept() { w.want = slices.Clone(w.live) }
func (w *watched[T]) reset()  { copy(w.live, w.initial) }

func (w *watched[T]) compare(tolerance float64) check {
	c := check{tolerance: tolerance}
	for i := range w.live {
		got, want := float64(w.live[i]), float64(w.want[i])
		if math.Float64bits(got) == math.Float64bits(want) {
			continue
		}
		if e := math.Abs(got-want) / max(math.Abs(want), 1); e < tolerance {
			c.largest = max(c.largest, e)
		} else if c.wrong++; c.wrong == 1 {
			c.first = fmt.Sprintf("[%d] = %v, want %v", i, w.live[i], w.want[i])
		}
	}
	return c
}
