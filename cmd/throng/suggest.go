// This file guesses which subcommand was meant.

package main

import (
	"cmp"
	"slices"
	"strings"
)

func suggest(typed string, all []command) (name string, ok bool) {
	typed = strings.ToLower(typed)
	cost := func(c command) int {
		if len(typed) > 1 && strings.HasPrefix(c.name, typed) {
			return 0
		}
		return editDistance(typed, c.name)
	}
	best := slices.MinFunc(all, func(a, b command) int { return cmp.Compare(cost(a), cost(b)) })
	return best.name, cost(best) <= (len(best.name)+2)/3
}

// editDistance counts insertions, deletions, substitutions and swaps of neighbours.
func editDistance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
