// This file lays out the results as a Markdown table, a row at a time.

package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/throng/throng/bench/kernels"
)

// A table has a time for each contender, and the first one's speed relative to
// each of the others.
type table struct {
	names     []string
	logRatios []float64 // sums over the rows, by contender
	rows      int
}

func newTable(contenders []contender) *table {
	t := &table{logRatios: make([]float64, len(contenders))}
	for _, c := range contenders {
		t.names = append(t.names, c.name())
	}
	return t
}

// A line holds the cells of one row. Times and ratios are by contender.
type line struct {
	kernel, kind  string
	times, ratios []string
	best, results string
}

func (t *table) newLine() line {
	return line{times: make([]string, len(t.names)), ratios: make([]string, len(t.names))}
}

func (l line) String() string {
	s := fmt.Sprintf("| %-14s | %-15s |", l.kernel, l.kind)
	for _, cell := range l.times {
		s += fmt.Sprintf(" %10s |", cell)
	}
	for _, cell := range l.ratios[1:] {
		s += fmt.Sprintf(" %9s |", cell)
	}
	return s + fmt.Sprintf(" %-32s | %-24s |\n", l.best, l.results)
}

func (t *table) heading() string {
	l := t.newLine()
	l.kernel, l.kind, l.best, l.results = "kernel", "kind", "best variants", "results"
	for i, name := range t.names {
		l.times[i], l.ratios[i] = name+" ms", "vs "+name
	}
	rule := strings.ReplaceAll(t.newLine().String(), " ", "-")
	return l.String() + rule
}

func (t *table) row(k kernels.Kernel, results []result) string {
	l := t.newLine()
	var labels []string
	var worst check
	for i, r := range results {
		ratio := r.best.Seconds() / results[0].best.Seconds()
		t.logRatios[i] += math.Log(ratio)
		l.times[i], l.ratios[i] = fmt.Sprintf("%.2f", 1000*r.best.Seconds()), fmt.Sprintf("%.2fx", ratio)
		if r.label != "" {
			labels = append(labels, r.label)
		}
		worst = worse(worst, r.check)
	}
	t.rows++
	l.kernel, l.kind, l.best, l.results = k.Name, k.Kind, strings.Join(labels, ", "), worst.String()
	return l.String()
}

func (t *table) means() string {
	l := t.newLine()
	l.kernel = "geometric mean"
	for i, sum := range t.logRatios {
		l.ratios[i] = fmt.Sprintf("%.2fx", math.Exp(sum/float64(t.rows)))
	}
	return l.String()
}
