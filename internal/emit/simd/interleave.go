package simd

import (
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/opt"
)

// interleaving chooses how many vectors the wide version works on at once.
// More hide the latency of dependent operations and share the scalar work. But
// they take registers and compile time, and idle more when threads diverge.
func interleaving(f *ir.Func, private int64) int {
	if k := tuning("TUNE_K", 0); k > 0 {
		return k
	}
	shapes := opt.FindUniformity(f)
	registers := func(values []*ir.Value) (n int) {
		for _, v := range values {
			if shapes.Of(v).Varying {
				n += int(max(v.Type.Size()/4, 1))
			}
		}
		return n
	}
	size, carried := 0, 0
	for in := range ir.All(f.Body) {
		size += registers(in.Results)
		switch {
		case in.Op.IsAccess() && shapes.Of(in.Args[0]).Varying:
			size += 8
		case in.Op == ir.Loop && shapes.Partial[in]:
			carried = max(carried, registers(in.Results)+2) // with its mask and a result
		case in.Op == ir.Loop:
			carried = max(carried, registers(in.Results))
		}
	}
	switch {
	case private > 4<<10 || size > 400 || carried > 8:
		return 1
	case size > 100 || carried > 2:
		return 2
	}
	return 4
}
