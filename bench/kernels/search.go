// This file holds a binary search of one sorted table for each of many keys.

package kernels

import (
	"slices"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

func search(n int) Problem {
	r := sample.New()
	table, keys := sample.Floats(r, n/8, 0, 1), sample.Floats(r, n, 0, 1)
	slices.Sort(table)
	places := make([]int32, n)
	return Problem{
		N: n, Args: []any{len(table), table, keys, places}, Out: places,
		For: func(i int) { places[i] = int32(lowerBound(table, keys[i])) },
		Loop: func(lo, hi int) {
			for i := lo; i < hi; i++ {
				places[i] = int32(lowerBound(table, keys[i]))
			}
		},
	}
}

// lowerBound returns how many elements of a sorted table are less than key.
func lowerBound(table []float32, key float32) int {
	lo, hi := 0, len(table)
	for lo < hi {
		mid := (lo + hi) / 2
		if table[mid] < key {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}
