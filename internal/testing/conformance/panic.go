package conformance

// Panics that a kernel asks for, and what a PanicError says.

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func panicCases() []Case {
	return []Case{
		agrees("PanicValues", panicValues),
		agrees("PanicIn3D", panicIn3D),
		agrees("Convert", convert),
		agrees("ConvertFails", convertFails),
		{"PanicStack", panicStack},
	}
}

func panicValues(r *oracle.Run) {
	captured := "a captured message"
	eachForm(r, 9, func(form, bad int) int {
		throng.Assert(form != 0 || bad == 0, "an assertion")
		throng.Assert(form != 1 || bad == 0, captured)
		if bad == 0 {
			return form
		}
		switch form {
		case 2:
			panic("100% \"constant\"\n")
		case 3:
			panic(captured[2*bad:])
		case 4:
			panic(fmt.Sprintf("%d of %s: %5.2f %v", bad, captured, float32(bad)/3, oblong{1, int32(form)}))
		case 5:
			panic(fmt.Errorf("form %#x on %v", form, weekday(bad)))
		case 6:
			panic(errors.New("an error"))
		case 7:
			panic("")
		}
		return slices.Max(make([]int, 1)[bad:])
	})
}

func panicIn3D(r *oracle.Run) {
	for _, s := range shapes3[1:] {
		r.For3(s[0], s[1], s[2], func(x, y, z int) {
			if x == s[0]/2 && y == s[1]-1 && z == s[2]/3 {
				panic("found")
			}
		})
		r.WantPanic()
	}
}

func convert(r *oracle.Run) {
	in := []float64{0, -0.9, 0.9, 1.5, 126.99, 127.99}
	out := make([][9]int64, len(in))
	r.For(len(in), func(i int) {
		x := in[i]
		out[i] = [9]int64{
			int64(throng.Convert[int8](x)), int64(throng.Convert[int8](-x - 1)), int64(throng.Convert[uint8](float32(x))),
			throng.Convert[int64](-0x1p63 + math.Abs(x)), int64(throng.Convert[uint64](0x1p63 + x)),
			int64(throng.Convert[uint16](65535 - i)), int64(throng.Convert[square](uint64(i))),
			s2i(throng.Convert[float32](1 / x)), d2i(throng.Convert[float64](1<<62 + i)),
		}
	})
	r.Check(out)
}

func convertFails(r *oracle.Run) {
	nan := math.NaN()
	eachForm(r, 9, func(form, bad int) int {
		x := float64(bad)
		switch form {
		case 0:
			return int(throng.Convert[int8](128 * x))
		case 1:
			return int(throng.Convert[uint32](float32(-x)))
		case 2:
			return throng.Convert[int](0x1p63 * x)
		case 3:
			return throng.Convert[int]([2]float64{0, nan}[bad])
		case 4:
			return int(throng.Convert[int32](1 / (1 - x)))
		case 5:
			return int(throng.Convert[uint64](-bad))
		case 6:
			return int(throng.Convert[int64](uint64(bad) << 63))
		case 7:
			return int(throng.Convert[uint8](256 * bad))
		}
		return int(throng.Convert[float32](1e39 * x))
	})
}

type ledger struct{ entries []int }

func (l *ledger) entry(k int) int { return l.entries[k] }

func balance(l *ledger, k int) int {
	if k%2 == 0 {
		return l.entry(k)
	}
	return -l.entry(k)
}

// The stack tells apart two calls of one function, and names the functions.
func panicStack(dev *throng.Device) error {
	out := make([]int, 9)
	l := new(ledger)
	kernel := func(i int) { out[i] = balance(l, i) }
	err := oracle.Compare(dev, func(r *oracle.Run) {
		for _, n := range []int{7, 8} {
			l.entries = make([]int, n)
			r.For(n+1, kernel)
			r.WantPanic()
		}
	})
	if err != nil {
		return err
	}
	err = dev.For(len(out), kernel)
	p, ok := errors.AsType[*throng.PanicError](err)
	if !ok || !slices.EqualFunc(p.Stack, []string{"entry", "balance", "panicStack"}, func(f throng.Frame, name string) bool {
		return strings.Contains(f.Function, name)
	}) {
		return fmt.Errorf("got %v\nwant a panic in entry, balance and panicStack", err)
	}
	return nil
}
