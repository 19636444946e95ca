package conformance

// Func values: tables, closures and method values.

import (
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func funcCases() []Case {
	return []Case{
		agrees("FuncArray", funcArray),
		agrees("FuncSlice", funcSlice),
		agrees("NestedClosures", nestedClosures),
		agrees("ChangingCallee", changingCallee),
		sized("Wrappers", wrappers),
		agrees("MethodValues", methodValues),
		indexed("LocalFuncValues", localFuncValues),
	}
}

func negate(x int32) int32 { return -x }
func halve(x int32) int32  { return x / 2 }

func adder(c int32) func(int32) int32 { return func(x int32) int32 { return x + c } }

func compose(f, g func(int32) int32) func(int32) int32 {
	return func(x int32) int32 { return f(g(x)) }
}

func funcArray(r *oracle.Run) {
	table := [...]func(int32) int32{negate, halve, nil, adder(3), adder(-100)}
	data := oracle.Values[int32](1, 257)
	r.For(len(data), func(i int) {
		if f := table[uint32(data[i])%5]; f != nil {
			data[i] = f(data[i])
		}
	})
	r.Check(data)
}

func funcSlice(r *oracle.Run) {
	lookup := oracle.Values[int32](2, 16)
	stages := []func(int32) int32{adder(1), halve, adder(1 << 20), func(x int32) int32 { return x ^ lookup[x&15] }}
	for _, table := range [][]func(int32) int32{stages, stages[1:3]} {
		data := oracle.Values[int32](1, 257)
		r.For(len(data), func(i int) {
			for _, f := range table {
				data[i] = f(data[i])
			}
			data[i] = table[i%len(table)](data[i])
		})
		r.Check(data)
	}
}

// One literal may be in a kernel several times, each with its own captures.
func nestedClosures(r *oracle.Run) {
	f := compose(compose(adder(1), halve), compose(negate, adder(70)))
	data := oracle.Values[int32](1, 65)
	r.For(len(data), func(i int) { data[i] = f(f(data[i])) })
	r.Check(data)
}

// A launch calls the func that the variable holds at the time.
func changingCallee(r *oracle.Run) {
	var f func(int32) int32
	var data []int32
	kernel := func(i int) { data[i] = f(data[i]) }
	for _, f = range []func(int32) int32{adder(1), negate, adder(2)} {
		data = oracle.Values[int32](1, 33)
		r.For(len(data), kernel)
		r.Check(data)
	}
}

func forRange(r *oracle.Run, low, high int, body func(int)) {
	r.For(high-low, func(i int) { body(low + i) })
}

func transform[T, U any](r *oracle.Run, dst []U, src []T, f func(T) U) {
	forRange(r, min(2, len(src)), len(src), func(i int) { dst[i] = f(src[i]) })
}

func wrappers(r *oracle.Run, n int) {
	out, bias := make([]float32, n), float32(n)
	transform(r, out, oracle.Values[int16](1, n), func(v int16) float32 { return float32(v) + bias })
	r.Check(out)
}

func (m material) shade(x int32) int32 { return m.shine*x + m.rough }
func (m *material) dull(x int32) int32 { return x - m.rough }

type canvas struct {
	material
	pixels []int32
	value  func(int32) int32
	shared func(int32) int32
}

func (c *canvas) paint(i int) {
	local, expression := c.shade, (*material).dull
	c.pixels[i] = c.value(int32(i)) ^ c.shared(int32(i))<<8 ^ expression(&c.material, local(int32(i)))<<16
}

// A method value copies a value receiver, and shares a pointer receiver.
func methodValues(r *oracle.Run) {
	m := material{2, 3}
	c := &canvas{material{4, 5}, make([]int32, 33), m.shade, m.dull}
	m.rough = 50
	r.For(len(c.pixels), c.paint)
	r.Check(c.pixels)
}

func sum(terms ...int32) (total int32) {
	for _, v := range terms {
		total += v
	}
	return total
}

// Threads make closures of their own, and call different ones.
func localFuncValues(i int, in []int64, out []int64) {
	calls := int32(0)
	f := adder(int32(i))
	switch noise(in, i, 0) % 4 {
	case 0:
		f = negate
	case 1:
		f = func(x int32) int32 { calls++; return x * calls }
	case 2:
		f = material{int32(i), 1}.shade
	}
	x := int32(at(in, i, 1))
	x = f(f(x))
	out[i] = int64(sum(x, calls, sum()))
}
