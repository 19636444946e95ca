// This file holds the count of lines in each page of a text.

package kernels

import (
	"bytes"

	"github.com/throng/throng/bench/kernels/internal/sample"
)

func count(n int) Problem {
	page := 1000
	text := []byte(sample.Text(sample.New(), n*page/40, 6, 20)[:n*page])
	counts := make([]int32, n)
	return Problem{
		N: n, Repeats: 10, Args: []any{page, text, counts}, Out: counts,
		For: func(i int) { counts[i] = int32(bytes.Count(text[i*page:(i+1)*page], []byte("\n"))) },
		Loop: func(lo, hi int) {
			for i := lo; i < hi; i++ {
				counts[i] = int32(bytes.Count(text[i*page:(i+1)*page], []byte("\n")))
			}
		},
	}
}
