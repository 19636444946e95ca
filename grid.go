package throng

import (
	"errors"
	"fmt"
	"slices"
)

// A Dim is an index or a size in up to three dimensions.
type Dim struct{ X, Y, Z int }

func dimOf(v [3]int) Dim { return Dim{v[0], v[1], v[2]} }

// A Grid says which threads a launch runs. Make one with [Threads].
type Grid struct {
	size [3]int
	dims int
}

// Threads returns a grid of exactly these threads, in 1 to 3 dimensions.
// A grid that makes no sense is reported by the launch that uses it.
func Threads(size ...int) Grid {
	g := Grid{size: [3]int{1, 1, 1}, dims: len(size)}
	copy(g.size[:], size)
	return g
}

// maxThreads leaves schedulers room to count past the last thread.
const maxThreads = 1<<62 - 1

// count returns the number of threads, or what is wrong with the grid.
func (g Grid) count() (int64, error) {
	switch {
	case g.dims == 0:
		return 0, errors.New("throng: the grid has no dimensions: make it with Threads(n)")
	case g.dims > 3:
		return 0, fmt.Errorf("throng: the grid has %d dimensions: at most 3 are allowed", g.dims)
	case slices.Min(g.size[:]) < 0:
		return 0, fmt.Errorf("throng: negative grid size %v", slices.Clone(g.size[:g.dims]))
	case slices.Contains(g.size[:], 0):
		return 0, nil
	}
	n := int64(1)
	for _, s := range g.size {
		if int64(s) > maxThreads/n {
			return 0, fmt.Errorf("throng: grid size %v overflows: a launch has fewer than 2^62 threads", slices.Clone(g.size[:g.dims]))
		}
		n *= int64(s)
	}
	return n, nil
}
