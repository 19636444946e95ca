// This file lays out the results as a Markdown table, a row at a time.

package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/throng/throng/bench/kernels"
)

type unit struct {
	name      string
	perSecond float64
}

var milliseconds, microseconds = unit{"ms", 1e3}, unit{"µs", 1e6}

// A table has a time for each contender, and the first one's speed relative to
// each of the others.
type table struct {
	unit      unit
	symmetric bool
	kindWidth int
	names     []string
	titles    []string
	ratios    [][]float64 // by row, and then by contender; NaN if either lacks the kernel
}

func newTable(contenders []contender, s section) *table {
	t := &table{unit: s.unit, symmetric: s.symmetric, kindWidth: 15}
	for _, r := range s.rows {
		t.kindWidth = max(t.kindWidth, len(r.Kind))
	}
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
	s := fmt.Sprintf("| %-14s | %-*s |", l.kernel, t.kindWidth, l.kind)
	for i, name := range t.names {
		s += fmt.Sprintf(" %*s |", max(len(name)+3, 8), l.times[i])
	}
	for i := 1; i < len(t.names); i++ {
		s += fmt.Sprintf(" %*s |", max(len(t.ratioTitle(i)), 7), l.ratios[i])
	}
	return s + fmt.Sprintf(" %-24s | %-16s |\n", l.results, l.notes)
}

func (t *table) ratioTitle(contender int) string {
	if t.symmetric {
		return "slower/faster"
	}
	return "vs " + t.names[contender]
}

func (t *table) heading() string {
	l, rule := t.newLine(), t.newLine()
	l.kernel, l.kind, l.results, l.notes = "kernel", "kind", "results", "notes"
	for i, name := range t.names {
		l.times[i], l.ratios[i] = name+" "+t.unit.name, t.ratioTitle(i)
		rule.times[i], rule.ratios[i] = ":", ":"
	}
	return t.format(l) + strings.NewReplacer(": ", "-:", " ", "-").Replace(t.format(rule))
}

// row notes each contender's fastest variant, and its rate if there is traffic.
func (t *table) row(r row, p kernels.Problem, results []result) string {
	l := t.newLine()
	var ratios []float64
	var notes []string
	if p.Repeats > 1 {
		notes = append(notes, fmt.Sprint(p.Repeats, " launches"))
	}
	var worst check
	for i, r := range results {
		ratio := r.best / results[0].best
		if t.symmetric {
			ratio = min(ratio, 1/ratio)
		}
		ratios = append(ratios, ratio)
		l.times[i], l.ratios[i] = cell("%.2f", r.best*t.unit.perSecond), cell("%.2fx", ratio)
		note := r.label
		if p.Traffic > 0 {
			note = strings.TrimSpace(fmt.Sprintf("%s %.1f GB/s", note, float64(p.Traffic)/r.best/1e9))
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

// cell is blank if there is no figure.
func cell(format string, figure float64) string {
	if math.IsNaN(figure) {
		return ""
	}
	return fmt.Sprintf(format, figure)
}

// failure is the line of a row that has no times, and is not in the means.
func (t *table) failure(r row) string {
	l := t.newLine()
	l.kernel, l.kind, l.results = r.title, r.Kind, "FAILED"
	return t.format(l)
}

const meanTitle = "geometric mean"

// mean covers the rows that a contender has, and counts them.
func (t *table) mean(contender int) (mean float64, rows int) {
	var sum float64
	for _, ratios := range t.ratios {
		if ratio := ratios[contender]; !math.IsNaN(ratio) {
			sum, rows = sum+math.Log(ratio), rows+1
		}
	}
	return math.Exp(sum / float64(rows)), rows
}

func (t *table) means() []float64 {
	means := make([]float64, len(t.names))
	for i := range means {
		means[i], _ = t.mean(i)
	}
	return means
}

// footing is empty if there is nothing to take the mean of.
func (t *table) footing() string {
	if len(t.ratios) < 2 || len(t.names) < 2 {
		return ""
	}
	l := t.newLine()
	var partial []string
	for i, name := range t.names {
		mean, rows := t.mean(i)
		if l.ratios[i] = cell("%.2fx", mean); 0 < rows && rows < len(t.ratios) {
			partial = append(partial, fmt.Sprintf("%s over %d of %d rows", name, rows, len(t.ratios)))
		}
	}
	l.kernel, l.notes = meanTitle, strings.Join(partial, ", ")
	return t.format(l)
}
