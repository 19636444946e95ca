package irtest

// Examples of loads and stores whose lanes are a constant way apart.

import (
	"fmt"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// indices give each lane's element.
var indices = []struct {
	name  string
	index func(j int) int
}{
	{"j", func(j int) int { return j }},
	{"-j", func(j int) int { return -j }},
	{"2j", func(j int) int { return 2 * j }},
	{"j/2", func(j int) int { return j / 2 }},
	{"(j+1)/4", func(j int) int { return (j + 1) / 4 }},
	{"(j+15)/16", func(j int) int { return (j + 15) / 16 }},
	{"j%4", func(j int) int { return j % 4 }},
	{"j^1", func(j int) int { return j ^ 1 }},
	{"j/2*4+j%2", func(j int) int { return j/2*4 + j%2 }},
	{"j*j%29", func(j int) int { return j * j % 29 }},
}

func (list *examples) patterns(t ir.Type, narrow ir.Narrow) {
	size, n := narrow.Size(t), t.Lanes()
	add := func(what string, build func(e *example) *ir.Value) {
		list.add(fmt.Sprint(what, " ", t, " ", narrow), build)
	}
	// atBothEnds loads from the start of memory and from its end, given the lowest and highest offset.
	atBothEnds := func(e *example, low, high int64, load func(p *ir.Value) *ir.Value) *ir.Value {
		from := func(offset int64) *ir.Value { return e.Cast(t.Int(), load(e.Offset(e.memory, offset))) }
		return e.Op(ir.Xor, from(-low), from(MemorySize-size-high))
	}
	for _, stride := range []int64{0, -size, 2 * size, 3 * size, -3 * size, 4 * size, 7, 40} {
		add(fmt.Sprint("load with stride ", stride), func(e *example) *ir.Value {
			return atBothEnds(e, min(stride, 0)*int64(n-1), max(stride, 0)*int64(n-1), func(p *ir.Value) *ir.Value {
				return e.Value(ir.LoadStrided, t, ir.Attrs{Narrow: narrow, Imm: stride}, p)
			})
		})
	}
	add("loads of fields", func(e *example) *ir.Value {
		sum := e.Const(t.Int(), 0)
		for field := range int64(3) {
			p := e.Offset(e.memory, MemorySize-(3*int64(n)-field)*size)
			sum = e.Op(ir.Sub, e.Cast(t.Int(), e.Value(ir.LoadStrided, t, ir.Attrs{Narrow: narrow, Imm: 3 * size}, p)), sum)
		}
		return sum
	})
	for i, pattern := range indices {
		var at []int64
		for j := range n {
			at = append(at, int64(pattern.index(j))*size)
		}
		add("load at "+pattern.name, func(e *example) *ir.Value {
			return atBothEnds(e, slices.Min(at), slices.Max(at), func(p *ir.Value) *ir.Value {
				return e.Value(ir.Gather, t, ir.Attrs{Narrow: narrow, Imm: 1}, p, e.Constants(t.With(ir.I32), func(j int) int64 { return at[j] }))
			})
		})
		for fields := int64(1); fields <= 4 && !narrow.Signed(); fields++ {
			if i > 1 && fields != 1 && fields != 2+int64(i)%3 {
				continue
			}
			add(fmt.Sprint(fields, " fields at ", pattern.name), func(e *example) *ir.Value {
				args := []*ir.Value{e.Offset(e.memory, MemorySize-(slices.Max(at)+size)*fields)}
				for range fields {
					args = append(args, e.operand(t))
				}
				e.Emit(ir.StoreFields, nil, ir.Attrs{Narrow: narrow, Sym: ir.PatternOf(n, func(j int) int64 { return at[j] * fields })}, args...)
				return nil
			})
		}
	}
}
