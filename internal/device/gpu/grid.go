package gpu

// Fitting a grid to a device: choosing groups where the user has not, and
// cutting it into pieces.

import (
	"iter"
	"math"
	"math/bits"
)

// A layout is a grid in groups.
type layout struct {
	size       [3]int // in threads
	group      [3]int // threads in each
	groups     [3]int // in the grid
	most       [3]int // groups in one start
	maxThreads int64  // likewise
}

// maxAxis lets a kernel count the threads of a piece in 32 bits.
const maxAxis = math.MaxInt32

// layOut is given the kernel's own group, or else zero and the most threads that one can have.
func (t *Traits) layOut(size, group [3]int, most int) layout {
	if group[0] == 0 {
		group = t.chooseGroup(size, most)
	}
	l := layout{size: size, group: group, maxThreads: t.MaxThreads}
	for axis, n := range size {
		l.groups[axis] = (n-1)/group[axis] + 1
		l.most[axis] = min(t.MaxGroups[axis], maxAxis/group[axis])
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

// piece returns the size in groups of the largest box that starts at a group, and
// that holds those which follow it, x fastest. It has about so many threads at most.
func (l *layout) piece(at [3]int, threads int64) [3]int {
	box, room := [3]int{1, 1, 1}, max(min(threads, l.maxThreads)/volume(l.group), 1)
	for axis, all := range l.groups {
		if box[axis] = int(min(int64(min(all-at[axis], l.most[axis])), room)); box[axis] < all {
			break
		}
		room /= int64(all)
	}
	return box
}

func volume(box [3]int) int64 { return int64(box[0]) * int64(box[1]) * int64(box[2]) }

// isWhole reports whether one piece of so many threads holds the grid.
func (l *layout) isWhole(threads int64) bool { return l.piece([3]int{}, threads) == l.groups }

// A piece is a box of groups that is started at once.
type piece struct {
	first  [3]int // thread
	groups [3]int
	isLast bool
}

// pieces covers the grid. It reads their limit anew for each.
func (l *layout) pieces(threads *int64) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for at := [3]int{}; ; {
			p := piece{groups: l.piece(at, *threads), isLast: true}
			for axis := range at {
				if p.first[axis] = at[axis] * l.group[axis]; p.isLast {
					at[axis] = (at[axis] + p.groups[axis]) % l.groups[axis]
					p.isLast = at[axis] == 0
				}
			}
			if !yield(p) || p.isLast {
				return
			}
		}
	}
}
