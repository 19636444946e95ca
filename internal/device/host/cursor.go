package host

// Walking a run of threads, x fastest.

import "sync/atomic"

// A Cursor is a worker's place in the grid. A failure is blamed on the thread that it shows.
type Cursor struct {
	X, Y, Z int
	Member  *Member // nil in a grid that has no groups

	// limit is end, until the cursor is halted. So one comparison serves for both.
	limit         atomic.Int64
	end           int   // of this row's part of the run
	left          int64 // in the rows after it
	width, height int
}

const halted = -1

// halt ends the cursor's runs, after the thread that it is in. Any goroutine may call it.
func (c *Cursor) halt() { c.limit.Store(halted) }

func (c *Cursor) isHalted() bool { return c.limit.Load() == halted }

func (c *Cursor) resume() { c.limit.Store(int64(c.end)) }

// InRow reports whether thread X is to run.
func (c *Cursor) InRow() bool { return int64(c.X) < c.limit.Load() }

// NextRow moves to the next row of the run, and reports whether there is one.
func (c *Cursor) NextRow() bool {
	if c.left == 0 || c.X < c.end {
		return false
	}
	if c.X, c.Y = 0, c.Y+1; c.Y == c.height {
		c.Y, c.Z = 0, c.Z+1
	}
	// After a whole row the limit is right for the next.
	if c.left -= int64(c.width); c.left < 0 {
		c.setEnd(c.width + int(c.left))
		c.left = 0
	}
	return true
}

// setEnd leaves a halted cursor so.
func (c *Cursor) setEnd(end int) {
	c.limit.CompareAndSwap(int64(c.end), int64(end))
	c.end = end
}

func (c *Cursor) index() [3]int { return [3]int{c.X, c.Y, c.Z} }

// runTasks runs tasks in order, and returns the first that it has not run because the cursor was halted.
func (l *Launcher) runTasks(c *Cursor, from, to int64) int64 {
	c.width, c.height = l.count[0], l.count[1]
	c.X, c.Y, c.Z = int(from), 0, 0
	if w, h := int64(c.width), int64(c.height); from >= w {
		c.X, c.Y, c.Z = int(from%w), int(from/w%h), int(from/w/h)
	}
	n := min(to-from, int64(c.width-c.X))
	c.left = to - from - n
	c.setEnd(c.X + int(n))
	if l.group[0] > 0 {
		l.runGroups(c)
	} else {
		l.body.Row(c)
	}
	return to - c.left - int64(c.end-c.X)
}
