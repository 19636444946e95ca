package throng

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/throng/throng/internal/device/driver"
)

// A Dim is an index or a size in up to three dimensions.
type Dim struct{ X, Y, Z int }

func dimOf(v [3]int) Dim { return Dim{v[0], v[1], v[2]} }

// A Grid says which threads a launch runs. Make one with [Threads] or [Groups].
// A grid that makes no sense is reported by the launch that uses it.
type Grid struct {
	count, group extent // count is of groups, if grouped
	grouped      bool
}

// An extent is a size as it was given.
type extent struct {
	size [3]int
	dims int
}

func extentOf(size []int) extent {
	e := extent{size: [3]int{1, 1, 1}, dims: len(size)}
	copy(e.size[:], size)
	return e
}

// Threads returns a grid of exactly these threads, in 1 to 3 dimensions.
func Threads(size ...int) Grid { return Grid{count: extentOf(size)} }

// A Groupset is a number of groups that are yet to be given a size.
type Groupset struct{ count extent }

// Groups starts a grid of groups, in 1 to 3 dimensions. The threads of a group
// can share memory and wait for each other.
func Groups(count ...int) Groupset { return Groupset{extentOf(count)} }

// Of gives the size of each group: Groups(2).Of(64) is 2 groups of 64 threads.
func (g Groupset) Of(size ...int) Grid { return Grid{g.count, extentOf(size), true} }

// maxThreads leaves schedulers room to count past the last thread.
const maxThreads = 1<<62 - 1

// total returns the product of the sizes, or what is wrong with them.
func (e *extent) total() (int64, error) {
	switch {
	case e.dims == 0:
		return 0, errors.New("throng: the grid has no dimensions: make it with Threads(n) or Groups(n).Of(m)")
	case e.dims > 3:
		return 0, fmt.Errorf("throng: the grid has %d dimensions: at most 3 are allowed", e.dims)
	case min(e.size[0], e.size[1], e.size[2]) < 0:
		return 0, fmt.Errorf("throng: negative grid size %v", slices.Clone(e.size[:e.dims]))
	case min(e.size[0], e.size[1], e.size[2]) == 0:
		return 0, nil
	}
	over, area := bits.Mul64(uint64(e.size[0]), uint64(e.size[1]))
	further, n := bits.Mul64(area, uint64(e.size[2]))
	if over|further != 0 || n > maxThreads {
		return 0, fmt.Errorf("throng: grid size %v overflows: a launch has fewer than 2^62 threads", slices.Clone(e.size[:e.dims]))
	}
	return int64(n), nil
}

// shape checks the grid for a device, and fills in a zero shape unless the grid is empty.
func (g *Grid) shape(info *DeviceInfo, s *driver.Shape) error {
	n, err := g.count.total()
	if !g.grouped || err != nil {
		if n > 0 {
			s.Size = g.count.size
		}
		return err
	}
	threads, err := g.group.total()
	switch {
	case threads > int64(info.MaxGroupSize):
		return fmt.Errorf("%w: a group has %d threads, and the limit on %s is %d", ErrUnsupported, threads, info.ID, info.MaxGroupSize)
	case threads == 0 || n == 0:
		return err
	case n > min(maxThreads, math.MaxInt)/threads:
		return fmt.Errorf("throng: a grid of %d groups of %d overflows: a launch has fewer than 2^62 threads", n, threads)
	}
	s.Group = g.group.size
	for i, count := range g.count.size {
		s.Size[i] = count * s.Group[i]
	}
	return nil
}
