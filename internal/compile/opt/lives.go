package opt

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

// Lives tells until when each value is needed.
type Lives struct {
	Order   map[*ir.Instr]int // as ir.All has them
	LastUse map[*ir.Value]int // a place in that order
}

// FindLives analyses f.
func FindLives(f *ir.Func) Lives {
	order, end := map[*ir.Instr]int{}, map[*ir.Instr]int{}
	for in := range ir.All(f.Body) {
		order[in] = len(order)
	}
	lastUse := map[*ir.Value]int{}
	var walk func(region, loops []*ir.Instr)
	walk = func(region, loops []*ir.Instr) {
		for _, in := range region {
			for _, a := range in.Args {
				last := order[in]
				// A use in a loop that the value was made before recurs until the loop's end.
				if i := slices.IndexFunc(loops, func(loop *ir.Instr) bool { return order[loop] > order[a.Def] }); i >= 0 {
					last = end[loops[i]]
				}
				lastUse[a] = max(lastUse[a], last)
			}
			if in.Op == ir.Loop {
				end[in] = order[in] + ir.Count(in.Body, len(order))
				walk(in.Body, append(slices.Clip(loops), in))
			} else {
				walk(in.Body, loops)
			}
		}
	}
	walk(f.Body, nil)
	return Lives{order, lastUse}
}
