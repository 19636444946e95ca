package algo

// Scans for a CPU that do less than a serialFold and a second pass do.

import (
	"reflect"

	"github.com/throng/throng"
)

// scanBatch is short, so that the processor overlaps reading one batch with writing the last. It divides any chunk.
const scanBatch = 2 * rowTerms

// scanAlone scans in one pass, for one core.
func scanAlone[T any](on target, k fold[T]) error {
	if isExact[T]() {
		k.partition = whole(k.n)
		return k.launch(on, 0, 1)
	}
	return on.Launch(throng.Groups(1).Of(on.vectorWidth()), soloScan[T]{k})
}

// isExact reports whether T is an integer. An associative operator on those gives the same in any grouping.
func isExact[T any]() bool {
	kind := reflect.TypeFor[T]().Kind()
	return kind >= reflect.Int && kind <= reflect.Uintptr
}

// An exactScan takes a chunk's terms one by one.
type exactScan[T any] struct {
	fold[T]
	first int
}

func (k exactScan[T]) Run(t throng.Thread) {
	own := throng.Shared[foldBatch[T]](t)
	c := k.first + t.Group().X
	lo, hi := k.bounds(c)
	inBatches(t, lo, hi, scanBatch, func(base, j int) { own.terms[j] = k.f(base + j) }, func(base, count int) {
		total, prefixes := own.rows, k.prefixes[base:][:count]
		if base == lo {
			total = k.identity
		}
		next := func(j int) {
			total = k.op(total, own.terms[j])
			prefixes[j] = total
		}
		if count == scanBatch {
			for run := 0; run < scanBatch; run += runTerms {
				for j := range runTerms {
					next(run + j)
				}
			}
		} else {
			for j := range count {
				next(j)
			}
		}
		if own.rows = total; base+count == hi && c < len(k.totals) {
			k.totals[c] = total
		}
	})
}

// A soloScan goes through all the chunks, and scans their totals as they come. Its order is that of scanInto.
type soloScan[T any] struct{ fold[T] }

type soloState[T any] struct {
	terms       [scanBatch]T
	rows, carry T    // of this chunk so far, and of the earlier chunks
	totals      [3]T // of the chunks, as a fold keeps them: their rows, runs and terms
	chunks, end int  // how many have been started, and where this one ends
}

func (k soloScan[T]) Run(t throng.Thread) {
	own := throng.Shared[soloState[T]](t)
	inBatches(t, 0, k.n, scanBatch, func(base, j int) { own.terms[j] = k.f(base + j) }, func(base, count int) {
		if base == own.end {
			k.startChunk(own)
		}
		carry, isFirst := own.carry, own.chunks == 1
		for row := 0; row < count; row += rowTerms {
			terms := (*[rowTerms]T)(own.terms[row:])
			if row+rowTerms <= count && !isFirst {
				prefixes := (*[rowTerms]T)(k.prefixes[base+row:])
				own.rows = k.combine(own.rows, terms, func(j int, prefix T) { prefixes[j] = k.op(carry, prefix) })
				continue
			}
			used := terms[:min(count-row, rowTerms)]
			for j := len(used); j < rowTerms; j++ {
				terms[j] = k.identity
			}
			own.rows = k.combine(own.rows, terms, func(j int, prefix T) { terms[j] = prefix })
			for j, prefix := range used {
				if !isFirst {
					prefix = k.op(carry, prefix)
				}
				k.prefixes[base+row+j] = prefix
			}
		}
	})
}

func (k soloScan[T]) startChunk(own *soloState[T]) {
	rows, runs, terms := k.identity, k.identity, k.identity
	if own.chunks > 0 {
		rows, runs, terms = own.totals[0], own.totals[1], k.op(own.totals[2], own.rows)
		own.carry = k.op(k.op(rows, runs), terms)
		if own.chunks%runTerms == 0 {
			runs, terms = k.op(runs, terms), k.identity
		}
		if own.chunks%rowTerms == 0 {
			rows, runs = k.op(rows, runs), k.identity
		}
	}
	own.rows, own.totals = k.identity, [3]T{rows, runs, terms}
	own.chunks, own.end = own.chunks+1, own.end+k.size
}
