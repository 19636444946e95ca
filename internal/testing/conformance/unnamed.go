package conformance

// Unnamed types that differ only in their methods, tags or packages, which a layout does not show.

import (
	"fmt"
	"image"
	"image/color"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func unnamedCases() []Case {
	return []Case{printing("PrintUnnamedTypes", printUnnamedTypes), agrees("AssertUnnamedTypes", assertUnnamedTypes)}
}

type phantom[T any] struct{}

//nolint:unused // only its spelling matters
type embedsOddly = struct {
	int
	error
	*image.Point
	phantom[int]
	_ bool
}

// lookalikes returns a value of each type.
func lookalikes() [15]any {
	return [...]any{
		(*any)(nil), (*interface{ Area() int })(nil), (*interface{ Size() int })(nil), (*interface{ shift(...image.Point) })(nil),
		(*interface {
			shifter
			fmt.Stringer
		})(nil),
		[]interface{ Area() int }(nil), []interface{ Size() int }(nil), (*struct{ f interface{ Area() int } })(nil),
		struct{ A int }{}, struct {
			A int `note:"a,{b}"`
		}{},
		embedsOddly{}, phantom[embedsOddly]{}, phantom[struct{ a int }]{}, phantom[struct{ b int }]{}, phantom[interface{ shift(int) int }]{},
	}
}

func printUnnamedTypes(dev *throng.Device, want *transcript) error {
	for _, v := range lookalikes() {
		want.printf("%T\n", v)
	}
	want.printf("%T %T\n", (*interface{ At() image.RGBA })(nil), (*interface{ At() color.RGBA })(nil))
	return dev.For(1, func(int) {
		for _, v := range lookalikes() {
			fmt.Printf("%T\n", v)
		}
		fmt.Printf("%T %T\n", (*interface{ At() image.RGBA })(nil), (*interface{ At() color.RGBA })(nil))
	})
}

func assertUnnamedTypes(r *oracle.Run) {
	held := lookalikes()
	out := make([]int, len(held))
	r.For(len(out), func(i int) {
		switch held[i].(type) {
		case *interface{ Area() int }:
			out[i] = 1
		case *interface{ shift(...image.Point) }:
			out[i] = 2
		case []interface{ Size() int }:
			out[i] = 3
		case struct{ A int }:
			out[i] = 4
		case embedsOddly:
			out[i] = 5
		case phantom[embedsOddly]:
			out[i] = 6
		case phantom[struct{ b int }]:
			out[i] = 7
		case phantom[interface{ shift(int) int }]:
			out[i] = 8
		}
	})
	r.Check(out)
}
