package algo

// The kernels of Reduce and Scan. Their operator need not commute, so terms
// combine from left to right at each of three levels: 8 terms make a run, 16 runs
// a row, and rows a chunk. A thread can do that in one loop, and a group by raking
// (Merrill and Grimshaw, "Parallel scan for stream architectures", 2009).

import "github.com/throng/throng"

const (
	runTerms = 8
	rowRuns  = 16
	rowTerms = rowRuns * runTerms
	// A group has a thread for each term of a row, and so for each run of a tile.
	tileRows  = runTerms
	tileTerms = tileRows * rowTerms
)

// A fold combines the terms of each chunk. Either of its outputs may be nil.
type fold[T any] struct {
	split
	identity T
	f        func(int) T
	op       func(a, b T) T
	prefixes []T // by index, from the start of its chunk
	totals   []T // by chunk
}

// launch folds the chunks in [first, end).
func (k fold[T]) launch(m machine, first, end int) error {
	if m.grouped && sizeOf[foldTile[T]]() <= m.info.SharedMemory {
		return m.Launch(throng.Groups(end-first).Of(rowTerms), groupedFold[T]{k, first})
	}
	return m.Launch(throng.Groups(end-first).Of(1), serialFold[T]{k, first})
}

type serialFold[T any] struct {
	fold[T]
	first int
}

func (k serialFold[T]) Run(t throng.Thread) {
	c, rows := k.first+t.Group().X, k.identity
	for row, hi := k.bounds(c); row < hi; row += rowTerms {
		runs := k.identity
		for run := row; run < row+rowTerms; run += runTerms {
			before, terms := k.op(rows, runs), k.identity
			for j := range runTerms {
				i := run + j
				if i >= k.n {
					break
				}
				if terms = k.op(terms, k.f(i)); uint(i) < uint(len(k.prefixes)) {
					k.prefixes[i] = k.op(before, terms)
				}
			}
			runs = k.op(runs, terms)
		}
		rows = k.op(rows, runs)
	}
	if c < len(k.totals) {
		k.totals[c] = rows
	}
}

type groupedFold[T any] struct {
	fold[T]
	first int
}

type foldTile[T any] struct {
	terms [tileTerms + tileTerms/32]T // padded
	runs  [tileRows][rowRuns + 1]T    // what comes before each run in its row, and then the row's total
}

func (k groupedFold[T]) Run(t throng.Thread) {
	tile := throng.Shared[foldTile[T]](t)
	c, me, rows := k.first+t.Group().X, t.Local().X, k.identity
	for base, hi := k.bounds(c); base < hi; base += tileTerms {
		// Going through shared memory lets loads and stores coalesce.
		for row := range tileRows {
			if j := row*rowTerms + me; base+j < hi {
				tile.terms[padded(j)] = k.f(base + j)
			}
		}
		t.Barrier()
		terms := k.identity
		for step := range runTerms {
			if j := me*runTerms + step; base+j < hi {
				terms = k.op(terms, tile.terms[padded(j)])
				tile.terms[padded(j)] = terms
			}
		}
		tile.runs[me/rowRuns][me%rowRuns] = terms
		t.Barrier()
		if me < tileRows {
			runs := k.identity
			for run := range rowRuns {
				tile.runs[me][run], runs = runs, k.op(runs, tile.runs[me][run])
			}
			tile.runs[me][rowRuns] = runs
		}
		t.Barrier()
		for row := range tileRows {
			if j := row*rowTerms + me; base+j < len(k.prefixes) {
				k.prefixes[base+j] = k.op(k.op(rows, tile.runs[row][me/runTerms]), tile.terms[padded(j)])
			}
			if base+row*rowTerms < hi {
				rows = k.op(rows, tile.runs[row][rowRuns])
			}
		}
		// The next tile needs no barrier first: a thread starts with the terms that it has just read.
	}
	if me == 0 && c < len(k.totals) {
		k.totals[c] = rows
	}
}
