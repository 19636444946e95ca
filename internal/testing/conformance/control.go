package conformance

// Control flow.

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func controlCases() []Case {
	return []Case{
		indexed("ShortCircuitGuards", shortCircuitGuards),
		indexed("RotateLoopValues", rotateLoopValues),
		indexed("TripCounts", tripCounts),
		indexed("CountersLeaveBounds", countersLeaveBounds),
		agrees("SearchKeepsItsFind", searchKeepsItsFind),
		indexed("SwitchInsideLoop", switchInsideLoop),
		indexed("FreshZeroEachIteration", freshZeroEachIteration),
		indexed("CapturedVariables", capturedVariables),
		indexed("LabelledExits", labelledExits),
		indexed("Gotos", gotos),
		indexed("RangeOverFunc", rangeOverFunc),
		indexed("DivergentReturns", divergentReturns),
	}
}

// The right side of && and || is not evaluated when it would index out of range.
func shortCircuitGuards(i int, in []int64, out []int64) {
	j := int(edgy(in, i, 0))
	k := int(noise(in, i, 1)%uint64(2*len(in))) - len(in)/2
	h := b2i(j >= 0 && j < len(in) && in[j]&1 == 0)
	h |= b2i(k < 0 || k >= len(in) || in[k] < 0) << 1
	h |= b2i(i > 0 && in[i-1] < in[i] || i+1 < len(in) && in[i+1] < in[i]) << 2
	tail := in[i:min(i+6, len(in))]
	n := 0
	for n < len(tail) && tail[n]&7 != 5 {
		n++
	}
	out[i] = mix(h, int64(n))
}

// Loop-carried values that swap or rotate are assigned all at once.
func rotateLoopValues(i int, in []int64, out []int64) {
	a, b, c := at(in, i, 0), at(in, i, 1)+1, int64(i)
	var left, right [2]int64
	src, dst := left[:], right[:]
	last := int64(-1)
	for n := range noise(in, i, 2) % 9 {
		last = a
		a, b, c = b, c, a
		if n&1 == 0 {
			a, b = b, a+b
		}
		dst[0], dst[1] = src[1]+a, src[0]^c
		src, dst = dst, src
	}
	out[i] = mix(mix(mix(mix(a, b), c), last), mix(left[0], right[1]))
}

// A test that a counter moves away from says nothing of how long its loop lasts.
func countersLeaveBounds(i int, in []int64, out []int64) {
	h, n := int64(0), i%7
	s := in[i%200:][:n+1]
	for j := n; j > 0; j-- {
		h = mix(h, s[j]-s[j-1])
	}
	for j := range n {
		h = mix(h, s[n-j])
	}
	for j := uint(n); j <= uint(n); j-- {
		h = mix(h, in[j])
	}
	for j := n; j < 9 && j >= n-1; j++ {
		h = mix(h, in[j])
	}
	for j := n; j > 0; j -= 2 {
		if cmp.Compare(j, n+1) > 0 {
			break
		}
		h = mix(h, in[j])
	}
	out[i] = h
}

// Trip counts hold for inclusive bounds, test-last loops and counters that wrap.
func tripCounts(i int, in []int64, out []int64) {
	h := at(in, i, 0)
	for j := 0; j <= 2; j++ {
		h = mix(h, int64(j))
	}
	for j := 7; j >= -2; j -= 3 {
		h = mix(h, int64(j))
	}
	for j := int32(math.MaxInt32 - i%5); j > 0; j++ {
		h = mix(h, int64(j))
	}
	for j := uint8(250 + i%6); j != 3; j++ {
		h = mix(h, int64(j))
	}
	n := 0
	for more := true; more; more = n < i%4 {
		n++
	}
	out[i] = mix(h, int64(n))
}

// Inside a switch, break leaves the switch, continue the loop, and fallthrough skips the test.
func switchInsideLoop(i int, in []int64, out []int64) {
	h := int64(0)
scan:
	for k := range 10 {
		switch v := noise(in, i, k); v % 9 {
		case 0:
			continue
		case 1, 2:
			h += 3
			fallthrough
		default:
			if v&256 != 0 {
				break
			}
			h *= 5
			fallthrough
		case 3:
			h ^= int64(v)
		case 4:
			break scan
		}
		h = mix(h, int64(k))
	}
	out[i] = h
}

// A variable declared in a loop body is zero again on every iteration.
func freshZeroEachIteration(i int, in []int64, out []int64) {
	h := int64(0)
	for k := range 5 {
		var tally [6]int32
		var seen struct {
			odd bool
			sum int64
		}
		v := noise(in, i, k)
		tally[v%6] += int32(v >> 40)
		if p := &seen; v&64 != 0 {
			p.odd = true
			p.sum += int64(v)
		}
		for j := range tally {
			h = mix(h, int64(tally[j]))
		}
		h = mix(h, seen.sum+b2i(seen.odd))
	}
	out[i] = h
}

func twice(f func()) {
	f()
	f()
}

// Closures share captured variables, and a write to a loop variable carries into the next iteration.
func capturedVariables(i int, in []int64, out []int64) {
	total := at(in, i, 0)
	add := func(v int64) { total = mix(total, v) }
	for j := 0; j < 12; j++ {
		skip := func() { j += int(noise(in, i, j) & 1) }
		twice(skip)
		add(int64(j))
	}
	for j := range 4 {
		twice(func() { j += 10 })
		add(int64(j))
	}
	total ^= 0x55
	twice(func() { add(total >> 7) })
	out[i] = total
}

// Labelled break and continue leave several loops at once, thread by thread.
func labelledExits(i int, in []int64, out []int64) {
	h := int64(0)
	var a, b, c int
outer:
	for a = 0; a < 4; a++ {
	middle:
		for b = 0; b < 4; b++ {
			for c = 0; c < 3; c++ {
				switch noise(in, i, a*16+b*4+c) % 23 {
				case 0:
					break outer
				case 1, 2:
					continue outer
				case 3, 4:
					break middle
				case 5, 6:
					continue middle
				}
				h = mix(h, int64(c))
			}
			h += 3
		}
		h ^= int64(b)
	}
	out[i] = mix(h, int64(a<<8|b<<4|c))
}

// goto may make loops and leave them, as long as each loop has one entry.
func gotos(i int, in []int64, out []int64) {
	h, k := at(in, i, 0), 0
again:
	k++
	if noise(in, i, k)%11 == 0 {
		goto done
	}
	if h&1 == 0 {
		goto even
	}
	for j := range 3 {
		if h = mix(h, int64(j)); h&7 == 0 {
			goto even
		}
	}
	h++
even:
	if h >>= 1; k < 6 {
		goto again
	}
	h = -h
done:
	out[i] = mix(h, int64(k))
}

func countTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for k := range n {
			if !yield(k) {
				return
			}
		}
	}
}

func withSquares(s iter.Seq[int]) iter.Seq2[int, int64] {
	return func(yield func(int, int64) bool) {
		for k := range s {
			if !yield(k, int64(k*k)) {
				return
			}
		}
	}
}

// The body of a range over a func may break, continue an outer loop, or return.
func rangeOverFunc(i int, in []int64, out []int64) {
	h := int64(0)
rows:
	for a, square := range withSquares(countTo(i % 6)) {
		for b := range countTo(4) {
			v := noise(in, i, a*4+b) % 13
			if v == 0 {
				out[i] = ^h
				return
			}
			if v == 1 {
				continue rows
			}
			if v == 2 {
				break
			}
			h = mix(h, square+int64(b))
		}
		h++
	}
	out[i] = h
}

func search(in []int64, i int, mask uint64) (position int, value uint64, found bool) {
	for position = range 6 {
		if value = noise(in, i, position); value&mask == 0 {
			return position, value >> 3, true
		}
	}
	return
}

// Threads return from a helper at different times, and some store nothing.
func divergentReturns(i int, in []int64, out []int64) {
	for mask := uint64(7); mask > 0; mask >>= 1 {
		position, value, found := search(in, i, mask)
		if found && position == 0 {
			return
		}
		if found {
			out[i] += int64(value) + int64(position)
		}
	}
}

// What a thread loads in its last iteration outlasts the further iterations of its
// neighbours. Zeros would never end the loop, and the rows of a group are narrower than a vector.
func searchKeepsItsFind(r *oracle.Run) {
	in, out := (*[64]int64)(oracle.Values[int64](1, 64)), make([]int64, 48) // an array, so that the loop has one exit
	in[len(in)-1] = 5
	kernel := throng.Func(func(t throng.Thread) {
		i := flat(t.Global(), t.Size())
		for k := i; ; k++ {
			if v := in[k&63]; v&3 == 1 {
				out[i] = v
				return
			}
		}
	})
	r.Launch(len(out), 1, 1, kernel)
	r.Check(slices.Clone(out))
	clear(out)
	r.LaunchGroups(line(4), throng.Dim{X: 1, Y: 12, Z: 1}, kernel)
	r.Check(out)
}
