package gpu

// Fitting a grid to a device: choosing groups where the user has not, and
// cutting what is too large for one start into pieces.

import (
	"iter"
	"math"
	"math/bits"
)

// A layout is a grid in groups.
type layout struct {
	size   [3]int // in threads
	group  [3]int // threads in each
	groups [3]int // in the grid
	piece  [3]int // groups in one start
}

// maxAxis lets a kernel count the threads of a piece in 32 bits.
const maxAxis = math.MaxInt32

// layOut is given the kernel's own group, or else zero and the most threads that one can have.
func (t *Traits) layOut(size, group [3]int, most int) layout {
	if group[0] == 0 {
		group = t.chooseGroup(size, most)
	}
	l := layout{size: size, group: group}
	room := max(t.MaxThreads/int64(group[0]*group[1]*group[2]), 1)
	for axis, n := range size {
		l.groups[axis] = (n-1)/group[axis] + 1
		l.piece[axis] = int(min(int64(min(l.groups[axis], t.MaxGroups[axis], maxAxis/group[axis])), room))
		room /= int64(l.piece[axis])
	}
	return l
}

// chooseGroup has few answers, since some drivers compile a kernel again for each.
func (t *Traits) chooseGroup(size [3]int, most int) [3]int {
	left := 1 << (bits.Len(uint(min(t.Group.Threads, most))) - 1)
	group := [3]int{1, 1, 1}
	for axis, n := range size {
		if n == 1 && size != group {
			continue
		}
		group[axis] = min(left, t.MaxGroup[axis])
		if rest := size[axis+1:]; len(rest) > 0 && max(rest[0], rest[len(rest)-1]) > 1 {
			powerOfFour := 1 << ((bits.Len(uint(min(n, left)-1)) + 1) &^ 1)
			group[axis] = min(group[axis], powerOfFour, t.Group.Row)
		}
		left /= group[axis]
	}
	return group
}

func (l *layout) isSplit() bool { return l.piece != l.groups }

// pieces yields the first thread of each, and its size in groups.
func (l *layout) pieces() iter.Seq2[[3]int, [3]int] {
	return func(yield func(first, groups [3]int) bool) {
		for z := 0; z < l.groups[2]; z += l.piece[2] {
			for y := 0; y < l.groups[1]; y += l.piece[1] {
				for x := 0; x < l.groups[0]; x += l.piece[0] {
					var first, groups [3]int
					for axis, at := range [3]int{x, y, z} {
						first[axis], groups[axis] = at*l.group[axis], min(l.piece[axis], l.groups[axis]-at)
					}
					if !yield(first, groups) {
						return
					}
				}
			}
		}
	}
}
