// This file lists what is timed.

package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/heldout"
	"github.com/throng/throng/bench/kernels/relaxed"
	"github.com/throng/throng/bench/kernels/spellings"
)

type suite struct {
	peers    func(*field, *throng.Device)
	sections []section
}

// A section is a table.
type section struct {
	title string
	unit  unit
	rows  []row
	// symmetric is set if neither of two contenders is meant to win, so that no ratio is above 1.
	symmetric bool
}

// A row is one way of timing a kernel.
type row struct {
	title string
	kernels.Kernel
	batch batch
	// recast, if set, changes what is timed.
	recast func(contender) contender
}

func rowsOf(list []kernels.Kernel, b batch) (rows []row) {
	for _, k := range list {
		rows = append(rows, row{title: k.Name, Kernel: k, batch: b})
	}
	return rows
}

var (
	// Ten in a queue keep the cost of waiting out of a GPU's short kernels.
	ten          = batch{launches: 10, queued: true}
	waitedLaunch = row{title: "launch", Kernel: kernels.Tiny, batch: batch{launches: 1000}}
	queuedLaunch = row{title: "queued", Kernel: kernels.Tiny, batch: batch{launches: 1000, queued: true}}
)

var suites = map[string]suite{
	"general": {(*field).generalPeers, []section{
		{title: "Kernels", unit: milliseconds, rows: rowsOf(kernels.All, once)},
		{title: "A warm launch", unit: microseconds, rows: []row{waitedLaunch}},
	}},
	"heldout": {(*field).generalPeers, []section{
		{title: "Kernels that throng is not tuned on", unit: milliseconds, rows: rowsOf(heldout.All, once)},
	}},
	"spellings": {(*field).spellingPeers, []section{
		{title: "Two spellings of the same work", unit: milliseconds, rows: rowsOf(spellings.All, once), symmetric: true},
	}},
	"relaxed": {(*field).relaxedPeers, []section{
		{title: "Under //throng:relaxed", unit: milliseconds, rows: rowsOf(relaxed.All, once)},
	}},
	"gpu": {(*field).gpuPeers, []section{
		{title: "BabelStream", unit: microseconds, rows: rowsOf(kernels.BabelStream, ten)},
		{title: "Kernels", unit: microseconds, rows: rowsOf(kernels.Heavy, ten)},
		{title: "A warm launch, waited for or queued", unit: microseconds, rows: []row{waitedLaunch, queuedLaunch}},
		transfers,
		{title: "Package algo", unit: microseconds, rows: rowsOf(kernels.Algorithms, ten)},
	}},
}

func suiteNames() string { return strings.Join(slices.Sorted(maps.Keys(suites)), ", ") }

// choose leaves the rows whose titles match a pattern.
func (s suite) choose(pattern string) (suite, error) {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return s, fmt.Errorf("-run: %w", err)
	}
	chosen := suite{peers: s.peers}
	var titles []string
	for _, section := range s.sections {
		section.rows = slices.DeleteFunc(slices.Clone(section.rows), func(r row) bool {
			titles = append(titles, r.title)
			return !re.MatchString(r.title)
		})
		if len(section.rows) > 0 {
			chosen.sections = append(chosen.sections, section)
		}
	}
	if len(chosen.sections) == 0 {
		return s, fmt.Errorf("-run %q matches none of %s", pattern, strings.Join(titles, ", "))
	}
	return chosen, nil
}

func (s suite) kernels() (list []kernels.Kernel) {
	for _, section := range s.sections {
		for _, r := range section.rows {
			list = append(list, r.Kernel)
		}
	}
	return list
}
