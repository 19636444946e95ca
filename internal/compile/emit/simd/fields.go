package simd

import (
	"slices"
	"strings"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// Stores that together fill a small struct for each thread become whole vectors.

// findStructs returns, by store, the fill that it is part of.
func findStructs(f *ir.Func, shapes *analysis.Uniformity) map[*ir.Instr]*fill {
	structs := map[*ir.Instr]*fill{}
	ir.EachRegion(f, func(region []*ir.Instr) {
		for i, in := range region {
			if in.Op != ir.Store || in.Root.Space == ir.Private || structs[in] != nil || in.Args[1].Type == ir.Bool {
				continue
			}
			size, stride := in.AccessSize(), shapes.Of(in.Args[0]).Stride
			if n := stride / size; stride%size != 0 || n < 2 || n > 4 || size < 4 && stride != 3 {
				continue
			}
			fits := func(other *ir.Instr) bool {
				return structs[other] == nil && other.AccessSize() == size && other.AccessType() != ir.Bool
			}
			if s := fillFrom(region[i:], stride, fits); s != nil {
				for _, part := range s.parts {
					structs[part] = s
				}
			}
		}
	})
	return structs
}

// storeField holds a store back until the last of its struct, and then writes them all. All threads are here.
func (w *writer) storeField(s *fill, in *ir.Instr) {
	if in != s.last() {
		return
	}
	fields := slices.SortedFunc(slices.Values(s.parts), func(a, b *ir.Instr) int { return int(s.byteOf(a) - s.byteOf(b)) })
	a := w.accessOf(fields[0])
	if a.size == 1 {
		a.kind = "u8"
	}
	for k := range w.parts(a.long) {
		args := []string{w.partAddress(a, k)}
		for _, field := range fields {
			args = append(args, w.stored(field, k))
		}
		w.printf("store_%d_%s(%s);", len(fields), a.kind, strings.Join(args, ", "))
	}
}
