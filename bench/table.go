// This file lays out the results as a Markdown table, a row at a time.

package main

import (
	"fmt"
	"math"
	"strings"
)

type unit struct {
	name      string
	perSecond float64
}

var milliseconds, microseconds = unit{"ms", 1e3}, unit{"µs", 1e6}

// A table has a time for each contender, and the first one's speed relative to
// each of the others.
type table struct {
	unit   unit
	names  []string
	titles []string
	ratios [][]float64 // by row, and then by contender
}

func newTable(contenders []contender, u unit) *table {
	t := &table{unit: u}
	for _, c := range contenders {
		t.names = append(t.names, c.name())
	}
	return t
}

// A line holds the cells of one row. Times and ratios are by contender.
type line struct {
	kernel, kind   string
	times, ratios  []string
	results, notes string
}

func (t *table) newLine() line {
	return line{times: make([]string, len(t.names)), ratios: make([]string, len(t.names))}
}

func (t *table) format(l line) string {
	s := fmt.Sprintf("| %-14s | %-15s |", l.kernel, l.kind)
	for i, name := range t.names {
		s += fmt.Sprintf(" %*s |", max(len(name)+3, 8), l.times[i])
	}
	for i, name := range t.names[1:] {
		s += fmt.Sprintf(" %*s |", max(len(name)+3, 7), l.ratios[i+1])
	}
	return s + fmt.Sprintf(" %-24s | %-16s |\n", l.results, l.notes)
}

func (t *table) heading() string {
	l, rule := t.newLine(), t.newLine()
	l.kernel, l.kind, l.results, l.notes = "kernel", "kind", "results", "notes"
	for i, name := range t.names {
		l.times[i], l.ratios[i] = name+" "+t.unit.name, "vs "+name
		rule.times[i], rule.ratios[i] = ":", ":"
	}
	return t.format(l) + strings.NewReplacer(": ", "-:", " ", "-").Replace(t.format(rule))
}

// row notes each contender's fastest variant, and its rate if there is traffic.
func (t *table) row(r row, traffic int, results []result) string {
	l := t.newLine()
	var ratios []float64
	var notes []string
	var worst check
	for i, r := range results {
		ratios = append(ratios, r.best/results[0].best)
		l.times[i], l.ratios[i] = fmt.Sprintf("%.2f", r.best*t.unit.perSecond), fmt.Sprintf("%.2fx", ratios[i])
		note := r.label
		if traffic > 0 {
			note = strings.TrimSpace(fmt.Sprintf("%s %.1f GB/s", note, float64(traffic)/r.best/1e9))
		}
		if note != "" {
			notes = append(notes, t.names[i]+" "+note)
		}
		worst = worse(worst, r.check)
	}
	t.titles, t.ratios = append(t.titles, r.title), append(t.ratios, ratios)
	l.kernel, l.kind, l.results, l.notes = r.title, r.Kind, worst.String(), strings.Join(notes, ", ")
	return t.format(l)
}

// failure is the line of a row that has no times, and is not in the means.
func (t *table) failure(r row) string {
	l := t.newLine()
	l.kernel, l.kind, l.results = r.title, r.Kind, "FAILED"
	return t.format(l)
}

const meanTitle = "geometric mean"

func (t *table) means() []float64 {
	means := make([]float64, len(t.names))
	for i := range means {
		var sum float64
		for _, ratios := range t.ratios {
			sum += math.Log(ratios[i])
		}
		means[i] = math.Exp(sum / float64(len(t.ratios)))
	}
	return means
}

// footing is empty if there is nothing to take the mean of.
func (t *table) footing() string {
	if len(t.ratios) < 2 || len(t.names) < 2 {
		return ""
	}
	l := t.newLine()
	l.kernel = meanTitle
	for i, mean := range t.means() {
		l.ratios[i] = fmt.Sprintf("%.2fx", mean)
	}
	return t.format(l)
}
