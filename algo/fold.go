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
	partition
	identity T
	f        func(int) T
	op       func(a, b T) T
	prefixes []T // by index, from the start of its chunk
	totals   []T // by chunk
}

// launch folds the chunks in [first, end).
func (k fold[T]) launch(on target, first, end int) error {
	switch groups := throng.Groups(end - first); {
	case on.grouped && sizeOf[foldTile[T]]() <= on.sharedMemory:
		return on.Launch(groups.Of(rowTerms), groupedFold[T]{k, first})
	case inBatchesOf[T](on) && len(k.prefixes) > 0 && isExact[T]():
		return on.Launch(groups.Of(on.vectorWidth()), exactScan[T]{k, first})
	case inBatchesOf[T](on):
		return on.Launch(groups.Of(on.vectorWidth()), serialFold[T]{k, first})
	default:
		return on.Launch(groups.Of(1), scalarFold[T]{k, first})
	}
}

// inBatchesOf reports whether a target folds terms of a type in batches.
func inBatchesOf[T any](on target) bool {
	return !on.grouped && sizeOf[foldBatch[T]]() <= on.sharedMemory && !on.device.SlowBarriers
}

// term pads the last row with the identity.
func (k fold[T]) term(i int) T {
	if i < k.n {
		return k.f(i)
	}
	return k.identity
}

// A scalarFold is for terms that are too large for shared memory, and for
// devices on which the barriers of a serialFold would take seconds to compile.
type scalarFold[T any] struct {
	fold[T]
	first int
}

func (k scalarFold[T]) Run(t throng.Thread) {
	c, rows := k.first+t.Group().X, k.identity
	for base, hi := k.bounds(c); base < hi; base += rowTerms {
		runs := k.identity
		for run := base; run < base+rowTerms; run += runTerms {
			before, terms := k.op(rows, runs), k.identity
			for i := run; i < run+runTerms; i++ {
				if terms = k.op(terms, k.term(i)); i < len(k.prefixes) {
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

type serialFold[T any] struct {
	fold[T]
	first int
}

type foldBatch[T any] struct {
	terms [batch]T
	rows  T
}

func (k serialFold[T]) Run(t throng.Thread) {
	own := throng.Shared[foldBatch[T]](t)
	c := k.first + t.Group().X
	lo, hi := k.bounds(c)
	inBatches(t, lo, hi, batch, func(base, j int) { own.terms[j] = k.f(base + j) }, func(base, count int) {
		if base == lo {
			own.rows = k.identity
		}
		for j := count; j%rowTerms != 0; j++ {
			own.terms[j] = k.identity
		}
		for row := 0; row < count; row += rowTerms {
			terms := (*[rowTerms]T)(own.terms[row:])
			switch {
			case len(k.prefixes) == 0:
				own.rows = k.combine(own.rows, terms, func(int, T) {})
			case row+rowTerms <= count:
				prefixes := (*[rowTerms]T)(k.prefixes[base+row:])
				own.rows = k.combine(own.rows, terms, func(j int, prefix T) { prefixes[j] = prefix })
			default:
				own.rows = k.combine(own.rows, terms, func(j int, prefix T) { terms[j] = prefix })
				copy(k.prefixes[base+row:], terms[:count-row])
			}
		}
		if base+count == hi && c < len(k.totals) {
			k.totals[c] = own.rows
		}
	})
}

// combine adds a row of terms to the earlier rows, and yields their prefixes.
func (k fold[T]) combine(rows T, row *[rowTerms]T, yield func(j int, prefix T)) T {
	runs := k.identity
	for run := 0; run < rowTerms; run += runTerms {
		before, terms := k.op(rows, runs), k.identity
		for j := range runTerms {
			terms = k.op(terms, row[run+j])
			yield(run+j, k.op(before, terms))
		}
		runs = k.op(runs, terms)
	}
	return k.op(rows, runs)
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
			j := row*rowTerms + me
			tile.terms[padded(j)] = k.term(base + j)
		}
		t.Barrier()
		terms := k.identity
		for step := range runTerms {
			term := &tile.terms[padded(me*runTerms+step)]
			terms = k.op(terms, *term)
			*term = terms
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
