package conformance

// Printing. Plain Go would print to standard output, so each kernel has a twin
// that writes what is expected.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func printCases() []Case {
	return []Case{
		printing("PrintIntegers", printIntegers),
		printing("PrintFloats", printFloats),
		printing("PrintStrings", printStrings),
		printing("PrintComposites", printComposites),
		printing("PrintStringers", printStringers),
		printing("PrintOrder", printOrder),
		printing("PrintOrderIn3D", printOrderIn3D),
		printing("PrintInGroups", printInGroups),
		printing("PrintBeforeFailure", printBeforeFailure),
	}
}

// A transcript is the output that a case expects.
type transcript struct{ text []byte }

func (t *transcript) printf(format string, args ...any) {
	t.text = fmt.Appendf(t.text, format, args...)
}

func printing(name string, run func(dev *throng.Device, want *transcript) error) Case {
	return Case{name, func(dev *throng.Device) error {
		if isHost(dev) {
			return fmt.Errorf("%w: host prints as plain Go does", ErrNotApplicable)
		}
		var got strings.Builder
		return withOwnDevice(dev, func(dev *throng.Device) error {
			var want transcript
			if err := run(dev, &want); err != nil {
				return err
			}
			return compareLines(got.String(), string(want.text))
		}, throng.WithOutput(&got))
	}}
}

func compareLines(got, want string) error {
	const end = "(end of output)"
	g, w := append(slices.Collect(strings.Lines(got)), end), append(slices.Collect(strings.Lines(want)), end)
	for k := range min(len(g), len(w)) {
		if g[k] != w[k] {
			return fmt.Errorf("line %d is %q, want %q", k+1, g[k], w[k])
		}
	}
	return nil
}

func printIntegers(dev *throng.Device, want *transcript) error {
	const format = "%v %d %+d %b %o %O %x %#X %c %q %U %#U|%6d|%-6d|%06d|%*d|%T %T %T %t %v %% %[2]d\n"
	in := oracle.Values[int64](1, 40)
	for i, v := range in {
		want.printf(format, v, uint64(v), int32(v), uint8(v), int16(v), uint16(v), int8(v), uintptr(v), rune('a'+i), rune(0x4e16+i), i, 'é',
			int8(v), i, -i, i%5, 7, uint8(v), i, square(v), v < 0, i == 3)
	}
	return dev.For(len(in), func(i int) {
		v := in[i]
		fmt.Printf(format, v, uint64(v), int32(v), uint8(v), int16(v), uint16(v), int8(v), uintptr(v), rune('a'+i), rune(0x4e16+i), i, 'é',
			int8(v), i, -i, i%5, 7, uint8(v), i, square(v), v < 0, i == 3)
	})
}

func printFloats(dev *throng.Device, want *transcript) error {
	const format = "%v %v %e %E %.3f %F %g %G %x %X %b|%+9.2f|%.*g|%v %.2f\n"
	wide, narrow := oracle.Values[float64](1, 100), oracle.Values[float32](2, 100)
	for i, x := range wide {
		y := narrow[i]
		want.printf(format, x, y, x, y, x, y, x, y, x, y, y, x, i%9, x, complex(x, 1), complex(y, -y))
	}
	return dev.For(len(wide), func(i int) {
		x, y := wide[i], narrow[i]
		fmt.Printf(format, x, y, x, y, x, y, x, y, x, y, y, x, i%9, x, complex(x, 1), complex(y, -y))
	})
}

func printStrings(dev *throng.Device, want *transcript) error {
	const format = "%s %q %+q %x % X|%8.2s|%v %#v %s %x\n"
	words, raw := texts(), []byte("bytes")
	for i, s := range words {
		want.printf(format, s, s, s, s, s, s, "constant"[i%8:], colourName(s), raw[:i%6], raw)
		want.text = fmt.Append(want.text, i, i, s, i, "\n")
		want.text = fmt.Appendln(want.text, i, s, true, nil)
	}
	return dev.For(len(words), func(i int) {
		s := words[i]
		fmt.Printf(format, s, s, s, s, s, s, "constant"[i%8:], colourName(s), raw[:i%6], raw)
		fmt.Print(i, i, s, i, "\n")
		fmt.Println(i, s, true, nil)
	})
}

// A slice is printed as it was at the call.
func printComposites(dev *throng.Device, want *transcript) error {
	const format = "%v %+v %#v %d %v %x %v %#v\n"
	in, numbers := oracle.Values[particle](1, 9), oracle.Values[int16](2, 9)
	for i, p := range in {
		want.printf(format, p, framed{oblong{1, int32(i)}, 3}, oblong{2, int32(i)}, [2][2]uint8{{1, uint8(i)}}, numbers[:i], numbers[i:], []int{i, 0}, []int(nil))
		want.printf("[%d 5]\n", i)
	}
	return dev.For(len(in), func(i int) {
		private := []int{i, 0}
		fmt.Printf(format, in[i], framed{oblong{1, int32(i)}, 3}, oblong{2, int32(i)}, [2][2]uint8{{1, uint8(i)}}, numbers[:i], numbers[i:], private, []int(nil))
		private[1] = 5
		fmt.Println(private)
	})
}

type weekday uint8

// String allocates, which is allowed because it runs on the host.
func (d weekday) String() string { return strings.ToUpper([...]string{"mon", "tue", "wed"}[d%3]) }

type statusCode int

func (c statusCode) Error() string { return fmt.Sprint("status ", int(c)) }

type appointment struct {
	Day    weekday
	hidden weekday
}

func printStringers(dev *throng.Device, want *transcript) error {
	const format = "%v %5s %d %q %v %+v %v\n"
	for i := range 9 {
		d := weekday(i)
		want.printf(format, d, d, d, d, statusCode(i), appointment{d, d}, [2]weekday{d, d + 1})
		want.printf("%v\n", d)
	}
	return dev.For(9, func(i int) {
		d := weekday(i)
		fmt.Printf(format, d, d, d, d, statusCode(i), appointment{d, d}, [2]weekday{d, d + 1})
		fmt.Println(d)
	})
}

// Output is ordered by launch, then thread, then call.
func printOrder(dev *throng.Device, want *transcript) error {
	for _, n := range sizes {
		for i := range n {
			for k := range i % 4 {
				want.printf("%d.%d ", i, k)
			}
			if i%5 != 0 {
				want.printf("of %d true\n", n)
			}
			want.printf("\n")
		}
		err := dev.For(n, func(i int) {
			for k := range i % 4 {
				fmt.Printf("%d.%d ", i, k)
			}
			if i%5 != 0 {
				println("of", n, true)
			}
			fmt.Println()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func printOrderIn3D(dev *throng.Device, want *transcript) error {
	const w, h, d = 11, 3, 4
	for i := range w * h * d {
		want.printf("%d %d %d\n", i%w, i/w%h, i/(w*h))
	}
	return dev.For3(w, h, d, func(x, y, z int) { fmt.Println(x, y, z) })
}

// Only the failing thread prints, since others need not run at all.
func printBeforeFailure(dev *throng.Device, want *transcript) error {
	want.printf("before 21\nbefore 21\nafter 21\n")
	for _, length := range []int{21, 22} {
		out := make([]int, length)
		err := dev.For(22, func(i int) {
			if i == 21 {
				fmt.Println("before", i)
			}
			out[i] = i
			if i == 21 {
				fmt.Println("after", i)
			}
		})
		if _, panicked := errors.AsType[*throng.PanicError](err); panicked != (length == 21) || !panicked && err != nil {
			return fmt.Errorf("22 threads on %d elements gave the error %v", length, err)
		}
	}
	return nil
}

func printInGroups(dev *throng.Device, want *transcript) error {
	for i := range 2 * 64 {
		want.printf("group %d\nthread %d\n", i/64, i%64)
	}
	return dev.Launch(throng.Groups(2).Of(64), throng.Func(func(t throng.Thread) {
		fmt.Println("group", t.Group().X)
		t.Barrier()
		fmt.Println("thread", t.Local().X)
	}))
}
