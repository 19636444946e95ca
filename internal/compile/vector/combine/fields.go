package combine

import (
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// Stores that together fill a small struct for each thread become whole vectors.

// InStructs returns the stores that groupFields would merge.
func InStructs(f *analysis.Func) map[*ir.Instr]bool {
	stores := map[*ir.Instr]bool{}
	for store := range findStructs(f) {
		stores[store] = true
	}
	return stores
}

// findStructs returns, by store, the group that it is part of.
func findStructs(f *analysis.Func) map[*ir.Instr]*accessGroup {
	shapes, structs := f.Uniformity(), map[*ir.Instr]*accessGroup{}
	ir.EachRegion(f.Func, func(region []*ir.Instr) {
		for i, in := range region {
			if in.Op != ir.Store || in.Root.Space == ir.Private || structs[in] != nil || in.Args[1].Type == ir.Bool {
				continue
			}
			size, stride := in.AccessSize(), shapes.Of(in.Args[0]).Stride
			if stride = max(stride, -stride); shapes.IsPeriodic(in.Args[0]) {
				stride = shapes.AddressOf(in.Args[0], true).Scale
			}
			if n := stride / size; stride%size != 0 || n < 2 || n > 4 {
				continue
			}
			fits := func(other *ir.Instr) bool {
				return structs[other] == nil && other.AccessSize() == size && other.AccessType() != ir.Bool && !shapes.Masked[other]
			}
			if s := groupFrom(f, region[i:], stride, fits); s != nil {
				for _, part := range s.parts {
					structs[part] = s
				}
			}
		}
	})
	return structs
}

// groupFields holds each such store back until the last of its struct.
func groupFields(f *analysis.Func) *ir.Func {
	structs := findStructs(f)
	if len(structs) == 0 {
		return f.Func
	}
	return opt.Sweep(ir.Replace(f.Func, func(r *ir.Rewriter, in *ir.Instr) bool {
		s := structs[in]
		if s != nil && in == s.last() {
			fields := slices.SortedFunc(slices.Values(s.parts), func(a, b *ir.Instr) int { return int(s.byteOf(a) - s.byteOf(b)) })
			args := []*ir.Value{r.Get(fields[0].Args[0])}
			for _, field := range fields {
				args = append(args, r.Cast(field.AccessType().Int(), r.Get(field.Args[1])))
			}
			r.Emit(ir.StoreFields, nil, fields[0].Attrs, args...)
		}
		return s != nil
	}))
}
