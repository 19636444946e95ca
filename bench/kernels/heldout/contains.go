// This file holds a column store's LIKE '%error%', on short strings.

package heldout

import (
	"strings"

	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

func contains(n int) kernels.Problem {
	comments, word := sample.Lines(sample.New(), n, 1, 8), "error"
	matches := make([]bool, n)
	return kernels.Problem{
		N: n, Args: []any{len(word), []byte(word), comments, matches}, Out: matches,
		For: func(i int) { matches[i] = strings.Contains(comments[i], word) },
		Loop: func(lo, hi int) {
			for i := lo; i < hi; i++ {
				matches[i] = strings.Contains(comments[i], word)
			}
		},
	}
}
