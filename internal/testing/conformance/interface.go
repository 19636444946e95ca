package conformance

// Interface values, type switches and type assertions.

import (
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func interfaceCases() []Case {
	return []Case{
		agrees("CapturedInterface", capturedInterface),
		agrees("InterfaceTable", interfaceTable),
		indexed("LocalInterfaces", localInterfaces),
		agrees("TypeSwitch", typeSwitch),
	}
}

type shape interface{ area(scale int32) int32 }

type (
	square  int32
	oblong  struct{ w, h int32 }
	polygon struct{ parts []int32 }
	framed  struct {
		oblong
		border int32
	}
)

func (s square) area(scale int32) int32 { return int32(s*s) * scale }
func (o oblong) area(scale int32) int32 { return o.w * o.h * scale }
func (o oblong) width() int32           { return o.w }

func (p *polygon) area(scale int32) int32 { return sum(p.parts...) * scale }

func capturedInterface(r *oracle.Run) {
	for _, s := range []shape{square(3), &polygon{[]int32{1, 2, 4}}, square(5)} {
		out := make([]int32, 33)
		r.For(len(out), func(i int) { out[i] = s.area(int32(i)) })
		r.Check(out)
	}
}

func interfaceTable(r *oracle.Run) {
	table := []shape{square(3), oblong{2, 5}, nil, &polygon{[]int32{1, 2}}, framed{oblong{7, 1}, 2}, &oblong{3, 3}, square(4), &polygon{}}
	pair := [2]shape{oblong{1, 9}, square(2)}
	choice, out := oracle.Values[uint8](1, 257), make([]int32, 257)
	r.For(len(out), func(i int) {
		out[i] = pair[i&1].area(1)
		if s := table[int(choice[i])%len(table)]; s != nil {
			out[i] += s.area(int32(i))
		}
	})
	r.Check(out)
}

// Interfaces are equal if both their types and their values are.
func localInterfaces(i int, in []int64, out []int64) {
	v := noise(in, i, 0)
	size := int32(v >> 8 % 3)
	target := oblong{size, 2}
	var s shape
	switch v % 5 {
	case 0:
		s = square(size)
	case 1:
		s = target
	case 2:
		s = &target
	case 3:
		s = framed{target, 1}
	}
	target.h = 3
	h := b2i(s == square(1)) | b2i(s == oblong{1, 2})<<1 | b2i(s == shape(&target))<<2 | b2i(any(s) == any(int32(1)))<<3
	if w, ok := s.(interface{ width() int32 }); ok {
		h = mix(h, int64(w.width()))
	}
	if s != nil {
		h = mix(h, int64(s.area(2)))
	}
	side, ok := s.(square)
	out[i] = mix(h, int64(side)<<1|b2i(ok))
}

func typeSwitch(r *oracle.Run) {
	values := []any{nil, 1, int64(2), int32(3), square(4), "five", 6.5, oblong{7, 2}, [2]int8{8, 9}, true, (*oblong)(nil)}
	out := make([]int, 65)
	r.For(len(out), func(i int) {
		switch v := values[i%len(values)].(type) {
		case nil:
			out[i] = -1
		case int:
			out[i] = v + i
		case int32, int64:
			out[i] = 20 + int(b2i(v == int64(2)))
		case string:
			out[i] = int(v[i%4])
		case float64:
			out[i] = int(v * 2)
		case *oblong:
			out[i] = 30 + int(b2i(v == nil))
		case shape:
			out[i] = int(v.area(3))
		case [2]int8:
			out[i] = int(v[i&1])
		default:
			out[i] = 99 + values[1].(int)
		}
	})
	r.Check(out)
}
