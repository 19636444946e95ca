// This file holds the Levenshtein distance from a query to each of many DNA barcodes.

package kernels

import "github.com/throng/throng/bench/kernels/internal/sample"

const barcodeLength = 16

func editDistance(n int) Problem {
	r := sample.New()
	base := func() byte { return "ACGT"[r.IntN(4)] }
	barcodes := sample.Of(n, func() [barcodeLength]byte { return [barcodeLength]byte(sample.Of(barcodeLength, base)) })
	query, distances := sample.Of(14, base), make([]int32, n)
	return Problem{
		N: n, Args: []any{len(query), query, barcodes, distances}, Out: distances,
		For: func(i int) {
			var row [barcodeLength + 1]int
			for j := range row {
				row[j] = j
			}
			for k, q := range query {
				diagonal := row[0]
				row[0] = k + 1
				for j, b := range barcodes[i] {
					cost := 1
					if b == q {
						cost = 0
					}
					diagonal, row[j+1] = row[j+1], min(row[j+1]+1, row[j]+1, diagonal+cost)
				}
			}
			distances[i] = int32(row[barcodeLength])
		},
	}
}
