package conformance

// Loops in which each thread walks through memory of its own.

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func walkCases() []Case {
	return []Case{
		walked("RowReductions", rowReductions),
		walked("RowProducts", rowProducts),
		walked("RowSearches", rowSearches),
		walked("RowFloatExtremes", rowFloatExtremes),
		walked("RowsInOrder", rowsInOrder),
		walked("RowMaps", rowMaps),
		walked("RowDependences", rowDependences),
		walked("RowRelaxedSums", rowRelaxedSums),
		walked("RowFailures", rowFailures),
		walked("RowScans", rowScans),
		agrees("RaggedRows", raggedRows),
		agrees("RowsWalkedAgain", rowsWalkedAgain),
		{"RelaxedSumsRepeat", relaxedSumsRepeat},
		{"LongRow", func(dev *throng.Device) error {
			return oracle.Compare(dev, func(r *oracle.Run) { longRow(r, oracle.LongLoop(dev, 70_001)) })
		}},
		agrees("StructPieces", structPieces),
	}
}

// walkers is more than a gang of the widest vectors, and no multiple of any.
const walkers = 19

// walked makes a case that runs a program for rows of lengths on each side of the widths of gangs.
func walked(name string, program func(r *oracle.Run, n int)) Case {
	return agrees(name, func(r *oracle.Run) {
		for _, n := range oracle.Scale(r, []int{150, 1, 2, 5, 8, 17, 32, 63, 64, 65, 131}, []int{9}) {
			program(r, n)
		}
	})
}

func rowReductions(r *oracle.Run, n int) {
	a, b, out := oracle.Values[int32](1, walkers*n), oracle.Values[uint8](2, walkers*n), make([][10]int64, walkers)
	r.For(walkers, func(i int) {
		sum, few, bits, least, most, product, all := int64(i), 0, int32(0), uint32(1<<31), -5, int32(3), true
		for _, v := range a[i*n : (i+1)*n] {
			sum, bits, least, product = sum-int64(v), bits^v, min(least, uint32(v)), product*(v|1)
		}
		for k := n - 1; k >= 0; k-- {
			v := int(b[i*n+k])
			if v > 100 {
				few += v - 300
			}
			most, all = max(most, v), all && v != 7
		}
		var odd, last int32
		for k := int32(1); k < int32(n); k += 2 {
			odd += a[int32(i*n)+k] >> 3
			if a[int32(i*n)+k]&5 == 0 {
				last = k
			}
		}
		out[i] = [10]int64{sum, int64(few), int64(bits), int64(least), int64(most), int64(product), int64(odd), int64(last)}
		if all {
			out[i][8] = 1
		}
	})
	r.Check(out)
}

// Some factors fit 16 bits with a sign, and some only just do not.
func rowProducts(r *oracle.Run, n int) {
	a, b, c, d := oracle.Values[int8](1, walkers*n), oracle.Values[uint8](2, n), oracle.Values[int16](3, walkers*n), oracle.Values[uint16](4, n)
	out := make([][6]int, walkers)
	r.For(walkers, func(i int) {
		var dot, wide, unsigned, blocks int32
		distance, squares := 0, 0
		for k := range n {
			dot += int32(a[i*n+k]) * int32(b[k])
			wide += int32(c[i*n+k]) * int32(c[k])
		}
		for k, v := range c[i*n:][:n] {
			unsigned += int32(v) * int32(d[k])
		}
		for k, v := range a[i*n:][:n] {
			gap := int(uint8(v)) - int(b[k])
			distance, squares = distance+max(gap, -gap), squares+gap*gap
		}
		for block := range n / 32 {
			var sum int32
			for k := range 32 {
				sum += int32(a[i*n+32*block+k]) * int32(a[32*block+k])
			}
			blocks = 3*blocks + sum
		}
		out[i] = [6]int{int(dot), int(wide), int(unsigned), distance, squares, int(blocks)}
	})
	r.Check(out)
}

// The values are few, so there are many ties.
func rowSearches(r *oracle.Run, n int) {
	a, out := oracle.Values[int32](1, walkers*n), make([][7]int, walkers)
	for i := range a {
		a[i] %= int32(3 + i/n*5)
	}
	r.For(walkers, func(i int) {
		row := a[i*n : (i+1)*n]
		best, first, least, last, even, evenAt := row[0], 0, uint32(9), -1, int32(-100), -1
		for k, v := range row {
			if v > best {
				best, first = v, k
			}
		}
		for k, v := range row {
			if uint32(v) <= least {
				least, last = uint32(v), 2*k+1
			}
		}
		for k, v := range row {
			if v&1 == 0 && v > even {
				even, evenAt = v, k
			}
		}
		sum, k := 0, 0
		for ; k < n && row[k] != int32(i); k++ {
			sum += int(row[k])
		}
		out[i] = [7]int{int(best), first, int(least), last, evenAt, sum, k}
	})
	r.Check(out)
}

// Of equal zeros, a comparison keeps the first or the last, and it passes over a NaN that does not come first.
func rowFloatExtremes(r *oracle.Run, n int) {
	a, wide, out := oracle.Values[float32](1, walkers*n), oracle.Values[float64](2, walkers*n), make([][7]float64, walkers)
	for i := range a[:10*n] {
		a[i] = [...]float32{0, float32(math.Copysign(0, -1)), -1}[math.Float32bits(a[i])%3]
		if i >= 7*n {
			a[i] -= float32(i%5 + 1)
		}
	}
	r.For(walkers, func(i int) {
		row := a[i*n : (i+1)*n]
		first, last, highest, deepest := row[0], float32(-1), row[0], row[0]
		for _, v := range row {
			if v > first {
				first = v
			}
		}
		for _, v := range row {
			if v >= last {
				last = v
			}
		}
		for _, v := range row {
			highest, deepest = max(highest, v), min(deepest, -v)
		}
		least, at, lowest := math.Inf(1), -1, 5.0
		for k := range n {
			if v := wide[i*n+k]; v < least {
				least, at = v, k
			}
		}
		for k := range n {
			lowest = min(lowest, wide[i*n+k])
		}
		out[i] = [7]float64{float64(first), float64(last), float64(highest), float64(deepest), least, float64(at), lowest}
	})
	r.Check(out)
}

// moderate returns floats whose sums depend on their order, and are no NaN.
func moderate(seed uint64, n int) []float32 {
	s := make([]float32, n)
	for i, v := range oracle.Values[int16](seed, n) {
		s[i] = float32(v) / 77
	}
	return s
}

func rowsInOrder(r *oracle.Run, n int) {
	a, x, text := moderate(1, walkers*n), moderate(2, n), oracle.Values[uint8](3, walkers*n)
	dots, running, wide, hashes := moderate(4, walkers), make([]float32, walkers*n), make([]float64, walkers*n), make([]uint32, walkers)
	r.For(walkers, func(i int) {
		for k := range n {
			dots[i] += float32(a[i*n+k] * x[k])
		}
		if i%5 == 3 {
			return
		}
		var sum float32
		for k := n - 1; k >= 0; k-- {
			running[i*n+k] = sum + a[i*n+k]
			sum = running[i*n+k] / 2
		}
		total, row := 0.0, wide[i*n:][:n]
		for k := range row {
			total += float64(running[i*n+k])
			row[k] = total
		}
		for k := range row {
			row[k] /= total
			total += row[k]
		}
		for _, c := range text[i*n:][:n] {
			hashes[i] = hashes[i]*31 + uint32(c)
		}
	})
	r.Check(dots, running, wide, hashes)
}

func rowMaps(r *oracle.Run, n int) {
	a, table, pixels := moderate(1, walkers*n), moderate(2, 256), oracle.Values[uint8](3, walkers*n)
	blurred, looked, kept, copied := make([]float32, walkers*n), make([]float32, walkers*n), make([]uint8, walkers*n), make([]float32, walkers*n)
	r.For(walkers, func(i int) {
		row := a[i*n : (i+1)*n]
		for k := range n {
			blurred[i*n+k] = row[max(k-1, 0)] + row[(k+1)%n]
		}
		for k := range n {
			var sum float32
			for tap := 0; tap < i%4 && k+tap < n; tap++ {
				sum += row[k+tap]
			}
			looked[i*n+n-1-k] = sum - table[pixels[i*n+k]]
		}
		for k, v := range pixels[i*n:][:n] {
			if v&3 != 0 {
				kept[i*n+k] = v / 2
			}
		}
		var local [150]float32
		copy(local[:], row)
		copy(copied[i*n:][:n], local[i%3:])
	})
	r.Check(blurred, looked, kept, copied)
}

// Each distance is short of a gang, just one, or past it; ahead or behind.
func rowDependences(r *oracle.Run, n int) {
	a, b := oracle.Values[int32](1, walkers*(n+70)), oracle.Values[int32](2, walkers*(n+70))
	distances := [walkers]int{0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 5, 70}
	r.For(walkers, func(i int) {
		x, y, d := a[i*(n+70):][:n+70], b[i*(n+70):][:n+70], distances[i]
		for k := range n {
			x[k+d] = 3*x[k] + 1
		}
		for k := range n {
			x[k] ^= x[k+d]
		}
		for k := n - 1; k >= 0; k-- {
			y[k] += y[k+d] >> 1
		}
		for k := range n {
			y[k] = int32(k)
			x[k] += y[k+d]
			y[k+d] = -x[k]
		}
		for k := 1; k < n; k++ {
			x[k] += x[k-1]
		}
	})
	r.Check(a, b)
}

// The terms are small integers, so any order gives the same.
func rowRelaxedSums(r *oracle.Run, n int) {
	a, out := make([]float32, walkers*n), make([][3]float64, walkers)
	for i, v := range oracle.Values[int8](1, len(a)) {
		a[i] = float32(v)
	}
	//throng:relaxed
	r.For(walkers, func(i int) {
		dot, some, wide := float32(i), float32(math.Copysign(0, -1)), 0.5
		for k := range n {
			dot += a[i*n+k] * a[k]
			wide -= float64(a[i*n+k])
			if a[i*n+k] > 120 {
				some += a[k]
			}
		}
		out[i] = [3]float64{float64(dot), float64(some), wide}
	})
	r.Check(out)
}

// A launch keeps its bits, whatever others the kernel is compiled for meanwhile.
func relaxedSumsRepeat(dev *throng.Device) error {
	long := oracle.LongLoop(dev, 70_000)
	a := moderate(1, long+walkers*100)
	sums := func(rows, n int) ([]float32, error) {
		out := make([]float32, rows)
		//throng:relaxed
		return out, dev.For(rows, func(i int) {
			for _, v := range a[i*n:][:n] {
				out[i] += v * v
			}
		})
	}
	first := map[int][]float32{}
	for _, n := range []int{100, 12, long, 12, 100, 40, long, 100, 40, 12} {
		got, err := sums(min(walkers, long/n), n)
		if err != nil {
			return err
		} else if first[n] == nil {
			first[n] = got
		} else if !slices.Equal(got, first[n]) {
			return fmt.Errorf("sums of %d terms are %v, and were %v", n, got, first[n])
		}
	}
	return nil
}

// A later check fails in an earlier iteration than the first check does, and a search may end before either.
func rowFailures(r *oracle.Run, n int) {
	a, picks, table, out := oracle.Values[int32](1, walkers*n), make([]int32, walkers*n), oracle.Values[int32](2, 10), make([]int32, walkers)
	for mode := range 4 {
		a, stop := a, int32(1000)
		switch at := (walkers-1)*n + n/2; mode {
		case 1:
			a = a[:len(a)-1]
		case 2:
			a, picks[at] = a[:len(a)-1], 10
		case 3:
			a, stop = a[:len(a)-1], 10
		}
		if n < 3 && mode > 1 {
			return
		}
		r.For(walkers, func(i int) {
			var sum int32
			for k := range n {
				v := a[i*n+k]
				if picks[i*n+k] == stop {
					break
				}
				sum += v + table[picks[i*n+k]]
			}
			out[i] = sum
		})
		if mode == 1 || mode == 2 {
			r.WantPanic()
		} else {
			r.Check(append([]int32(nil), out...))
		}
	}
}

func rowScans(r *oracle.Run, n int) {
	text, out := oracle.Values[uint8](1, walkers*n), make([][8]int, walkers)
	for i, c := range text {
		text[i] = "ab ab\xe9\x80a7b\nb"[int(c)%(3+i/n/2)]
	}
	needle := "ba b"[:1+n%4]
	whole := string(text)
	r.For(walkers, func(i int) {
		row, s := text[i*n:][:n], whole[i*n:][:n]
		high, k := 0, 0
		for ; k < len(s); k++ {
			c := s[k]
			if c >= '0' && c <= '9' {
				break
			}
			if c > 0x7f || c == ' ' {
				high++
			}
		}
		out[i] = [8]int{
			strings.Index(s, needle), bytes.Count(row, []byte{'b'}), bytes.IndexByte(row, '\n'), strings.Count(s, "ab"),
			strings.Compare(s, whole[:n]), high, k, strings.Index(s, s[n/2:]),
		}
	})
	r.Check(out)
}

func raggedRows(r *oracle.Run) {
	var a [][]float32
	for i := range 41 {
		a = append(a, moderate(uint64(i), 20+i*i%23))
	}
	a[33] = nil
	values, starts, sums, bits := moderate(1, 2000), make([]int32, len(a)+1), make([][2]float32, len(a)), make([]uint32, len(a))
	for i, row := range a {
		starts[i+1] = starts[i] + int32(len(row))
	}
	r.For(len(a), func(i int) {
		var own, shared float32
		for k, v := range a[i] {
			own += v
			a[i][k] = own
		}
		for k := starts[i]; k < starts[i+1]; k++ {
			shared += values[k]
		}
		sums[i] = [2]float32{own, shared}
	})
	r.Check(a, sums)
	r.For(len(a), func(i int) {
		for _, v := range a[i] {
			bits[i] += math.Float32bits(v)
		}
	})
	r.Check(bits)
}

// Each thread walks its row for several centres, and some only from the third.
func rowsWalkedAgain(r *oracle.Run) {
	const n, length = 77, 37
	points, centres, marks, out := moderate(1, n*length), moderate(2, 9*length), oracle.Values[int8](3, n*length), make([]float32, n)
	r.For(n, func(i int) {
		least := float32(math.MaxFloat32)
		for c := range len(centres) / length {
			if c < 2 && i%3 == 0 {
				continue
			}
			var sum float32
			for k := range length {
				gap := points[i*length+k] - centres[c*length+k]
				sum += float32(gap*gap) + float32(marks[i*length+length-1-k])
			}
			least = min(least, sum)
		}
		out[i] = least
	})
	r.Check(out)
}

// Its sum passes 32 bits, though every term is small.
func longRow(r *oracle.Run, n int) {
	a, out := make([]uint8, 2*n), make([]int, 2)
	for i := range a {
		a[i] = uint8(255 - i%3)
	}
	r.For(2, func(i int) {
		sum := 0
		for _, v := range a[i*n:][:n] {
			sum += int(v) * int(v)
		}
		out[i] = sum
	})
	r.Check(out)
}

func structPieces(r *oracle.Run) {
	const n = 77
	type body struct {
		x, y, z float32
		id      int32
		mass, q float64
	}
	bodies, picks, moved, sums := oracle.Values[body](1, n), oracle.Values[uint8](2, n), make([]body, n), make([]int32, n)
	words := oracle.Values[int32](3, 5*n)
	r.For(n, func(i int) {
		if b := bodies[int(picks[i])%n]; i%7 != 0 {
			moved[(5*i+3)%n] = body{b.z, b.y, b.x, b.id + 1, b.q, b.mass}
		}
		w := words[5*i:][:5]
		w[1], sums[i] = w[0], w[3]-w[0]+w[2]
		w[2] = w[1] + w[4]
		w[0], w[3] = w[2], w[3]+1
	})
	r.Check(moved, sums, words)
}
