package conformance

// Operands that Go does not evaluate, so that they cannot panic, and their relatives that it does.

import "github.com/throng/throng/internal/testing/conformance/oracle"

func unevaluatedCases() []Case {
	return []Case{agrees("RangeUnevaluated", rangeUnevaluated), agrees("RangeEvaluated", rangeEvaluated)}
}

type withArrays struct {
	array   [3]int
	pointer *[5]int
}

func sumIndices[T any](p *[4]T) (sum int) {
	for k := range *p {
		sum += k
	}
	return sum
}

func rangeUnevaluated(r *oracle.Run) {
	var (
		array  *[4]int
		record *withArrays
		rows   [][2]int
		short  []int
		boxed  any
	)
	out := make([][9]int, 5)
	r.For(len(out), func(i int) {
		sums := &out[i]
		for k := range *array {
			sums[0] += k + i
		}
		for k := range array {
			sums[1] += k
		}
		for range record.array {
			sums[2]++
		}
		for k := range *record.pointer {
			sums[3] += k
		}
		for sums[4] = range rows[7/i] {
		}
		for k := range [6]int(short) {
			sums[5] += k
		}
		for k := range boxed.([7]int) {
			sums[6] += k
		}
		sums[7], sums[8] = sumIndices[string](nil), len(*array)+cap(record.array)+len(rows[i])
	})
	r.Check(out)
}

func rangeEvaluated(r *oracle.Run) {
	var (
		array *[4]int
		rows  [][2]int
	)
	out := make([]int, 1)
	for mode := range 3 {
		r.For(1, func(i int) {
			switch mode {
			case 0:
				for _, v := range *array {
					out[i] += v
				}
			case 1:
				for k := range rows[identity(i)] {
					out[i] += k
				}
			default:
				_ = *array
			}
		})
		r.WantPanic()
	}
}
