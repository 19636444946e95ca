// This file holds the search for a word in each line of a log.

package kernels

import (
	"strings"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

func index(n int) Problem {
	lines, word := sample.Lines(sample.New(), n, 4, 20), "timeout"
	places := make([]int32, n)
	return Problem{
		N: n, Args: []any{len(word), []byte(word), lines, places}, Out: places,
		For: func(i int) { places[i] = int32(strings.Index(lines[i], word)) },
		Loop: func(lo, hi int) {
			for i := lo; i < hi; i++ {
				places[i] = int32(strings.Index(lines[i], word))
			}
		},
	}
}
