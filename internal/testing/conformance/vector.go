package conformance

// Shapes of code that the vectoriser treats specially: bands of rows, small structs,
// stores that end several branches, counts of iterations, and code that it leaves scalar.

import (
	"fmt"
	"sync/atomic"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func vectorCases() []Case {
	return []Case{
		agrees("BandsOfRows", bandsOfRows),
		agrees("BandsWithoutLoops", bandsWithoutLoops),
		agrees("BandsInGroups", bandsInGroups),
		sized("SmallStructs", smallStructs),
		agrees("FailureBetweenFields", failureBetweenFields),
		sized("StoresInBranches", storesInBranches),
		sized("IterationCounts", iterationCounts),
		agrees("UnevenRows", unevenRows),
		agrees("CountedLoops", countedLoops),
	}
}

// Rows share the loads of b. Some are skipped, and the last fails if a is short.
func bandsOfRows(r *oracle.Run) {
	for _, c := range []struct{ w, h, skipped, missing int }{{15, 9, 99, 0}, {16, 4, 99, 0}, {70, 43, 6, 0}, {70, 3, 0, 0}, {41, 8, 99, 1}} {
		w, h, skipped, depth := c.w, c.h, c.skipped, 5
		a, b, sums := oracle.Values[int32](1, h*depth-c.missing), oracle.Values[int32](2, depth*w), oracle.Values[int64](3, w*h)
		r.For2(w+3, h, func(x, y int) {
			if x >= w || y == skipped {
				return
			}
			var sum, last int32
			for k := range depth {
				last = b[k*w+x]>>1 ^ last
				sum += a[y*depth+k] * last
			}
			sums[y*w+x] += int64(sum - last)
		})
		if r.Check(sums); c.missing > 0 {
			r.WantPanic()
		}
	}
}

// Rows share arithmetic on x, and walk down no columns.
func bandsWithoutLoops(r *oracle.Run) {
	const w, h = 45, 11
	in, out := oracle.Values[uint32](1, w), make([]uint32, w*h)
	r.For2(w, h, func(x, y int) {
		v := in[x]
		for range 6 {
			v = v*2654435761 ^ v>>15
		}
		out[y*w+x] = v + uint32(y)
	})
	r.Check(out)
}

// Two values go round a loop of barriers, and change places.
func bandsInGroups(r *oracle.Run) {
	const w, h, depth = 16, 8, 3
	for _, missing := range []int{0, 1} {
		in, out, rounds := oracle.Values[int32](1, 2*w*h*depth-missing), make([]int32, 2*w*h), depth
		r.LaunchGroups(throng.Dim{X: 1, Y: 2, Z: 1}, throng.Dim{X: w, Y: h, Z: 1}, throng.Func(func(t throng.Thread) {
			tile, me, i := throng.Shared[[h][w]int32](t), t.Local(), t.Global().Y*w+t.Global().X
			sum, before := int32(1), in[i]
			for round := range rounds {
				tile[me.Y][me.X] = in[round*2*w*h+i]
				t.Barrier()
				next := before
				for k := range h {
					next += tile[me.Y][k] * tile[k][me.X]
				}
				t.Barrier()
				sum, before = next, sum
			}
			out[i] = sum ^ before
		}))
		if r.Check(out); missing > 0 {
			r.WantPanic()
		}
	}
}

func smallStructs(r *oracle.Run, n int) {
	type mixed struct {
		a float32
		b int32
	}
	v, rgb := oracle.Values[[3]int32](1, n), oracle.Values[[3]uint8](2, n)
	twos, fours, long2, long3, long4 := make([]mixed, n), make([][4]int32, n), make([][2]int64, n), make([][3]int64, n), make([][4]int64, n)
	bytes, halves, flags := make([]int8, n), make([]int16, n), make([]bool, n)
	r.For(n, func(i int) {
		x, y, z, p := v[i][0], v[i][1], v[i][2], &rgb[i]
		v[i] = [3]int32{y + z, z, x}
		p[2], p[0], p[1] = p[0]+uint8(x), p[1]-p[2], 200
		twos[i].b, twos[i].a = x, float32(int8(y))
		fours[i] = [4]int32{x, 7, z, int32(i)}
		a, b := int64(x)<<20, int64(y)-1<<40
		long2[i], long3[i], long4[i] = [2]int64{a, b}, [3]int64{b, a, a ^ b}, [4]int64{a, 1, b, a - b}
		bytes[i], halves[i], flags[i] = int8(x), int16(y), x < y
	})
	r.Check(v, rgb, twos, fours, long2, long3, long4, bytes, halves, flags)
}

// The way to the panic has branches of its own.
func failureBetweenFields(r *oracle.Run) {
	const n = 32
	for _, failing := range []uint{0, 1} {
		in, out := oracle.Values[uint32](1, n), make([][2]uint32, n)
		r.LaunchGroups(throng.Dim{X: 1, Y: 1, Z: 1}, throng.Dim{X: n, Y: 1, Z: 1}, throng.Func(func(t throng.Thread) {
			i := t.Global().X
			t.Barrier()
			v, pair := in[i], &out[i]
			pair[0] = v*v ^ v>>3
			if uint(i) < failing {
				panic(fmt.Sprintf("%d digits", digitsOfPrefixes(v)))
			}
			pair[1] = v + 1
		}))
		if r.Check(out); failing > 0 {
			r.WantPanic()
		}
	}
}

func digitsOfPrefixes(v uint32) (n int) {
	for ; v > 0; v /= 10 {
		for rest := v; rest > 0; rest /= 10 {
			n++
		}
	}
	return n
}

// short is only read where the data allows, which is not everywhere.
func storesInBranches(r *oracle.Run, n int) {
	in, short := oracle.Values[uint8](1, n), oracle.Values[uint8](2, n/2)
	clear(in[n/2:])
	cells, found, both := make([]uint8, n), make([]int32, n), make([]int32, 2*n)
	r.For(n, func(i int) {
		if v := in[i]; v%4 == 3 || v%4 == 2 && short[i]&1 == 1 {
			cells[i] = 1
		} else {
			cells[i] = v
		}
		if in[i] > 99 {
			both[i], both[n+i] = 1, 2
		} else {
			both[n+i] = 3
			both[i], both[n+i] = both[n+i], 4
		}
		for k := range min(n, 9) {
			if in[k] < in[i] {
				found[i] = int32(k)
				return
			}
		}
		found[i] = -1
	})
	r.Check(cells, found, both)
}

func iterationCounts(r *oracle.Run, n int) {
	in, out, first, limit := oracle.Values[uint32](1, n), make([]int64, n), 1<<40, 12
	steps := func(v uint32, from int) int {
		for k := from; k < from+limit; k++ {
			if v&3 == 0 {
				return k
			} else if v&15 == 1 {
				return int(v)
			} else if v&15 == 2 {
				break
			} else if v&15 == 3 {
				return k
			}
			v = v*2654435761>>7 + 5
		}
		return -1
	}
	r.For(n, func(i int) {
		sum := steps(in[i], first)
		for round := 0; round < i%3; round++ {
			sum = sum*31 + steps(in[i]>>round, -3)
		}
		out[i] = int64(sum)
	})
	r.Check(out)
}

// Nearly all is gathers, in loops of different lengths.
func unevenRows(r *oracle.Run) {
	const rows = 50
	starts, columns := make([]int32, rows+1), []int32{}
	for row := range rows {
		for k := range row * 7 % 5 {
			columns = append(columns, int32((row*row+k*11)%rows))
		}
		starts[row+1] = int32(len(columns))
	}
	for _, size := range []int{rows, rows - 20} {
		x, weights, y, uses := oracle.Values[int32](1, size), oracle.Values[int8](2, len(columns)), make([]int32, rows), make([]int32, rows)
		r.For(rows, func(row int) {
			var sums [3]int32
			for k := starts[row]; k < starts[row+1]; k++ {
				sums[k%3] += int32(weights[k]) * x[columns[k]]
				atomic.AddInt32(&uses[columns[k]], 1)
			}
			y[row] = sums[0] - sums[1] ^ sums[2]
		})
		if r.Check(y, uses); size < rows {
			r.WantPanic()
		}
	}
}

// Each loop's ends come from data. In turn a loop is empty though its ends are bad, and passes either end of in.
func countedLoops(r *oracle.Run) {
	const n, size = 70, 50
	for _, c := range []struct {
		from, to int32
		fails    bool
	}{{3, size - 1, false}, {900, 900, false}, {-5, -9, false}, {45, size, true}, {-1, 2, true}, {1<<31 - 2, 1<<31 - 1, true}} {
		in, from, to, out := oracle.Values[int32](1, size), make([]int32, n), make([]int32, n), make([]int32, n)
		for i := range from {
			from[i], to[i] = int32(i%40), int32(i%40+i%7)
		}
		from[37], to[37] = c.from, c.to
		r.For(n, func(i int) {
			sum, first := int32(0), int(from[i])
			for k := from[i]; k < to[i]; k++ {
				sum = (sum*31+in[k])*(sum>>3|1) ^ sum<<5 + k*k
			}
			for k := range int(to[i]) - first {
				sum = (sum*31+in[first+k+1])*(sum>>3|1) ^ sum<<5
			}
			out[i] = sum
		})
		if r.Check(out); c.fails {
			r.WantPanic()
		}
	}
}
