package abi

// A View is the grid as a kernel's code sees it. The zero View is the grid itself.
type View struct {
	// Axis changes places with x.
	Axis int
	// Merged is how many of the other axes then continue x, as one long row.
	Merged int
	// Row, unless it is 0, is the length of the rows into which x is cut; the last may be short.
	// The code then runs one row of the grid at a time.
	Row int64
}

// Size returns that of the view of a grid.
func (v View) Size(grid [3]int64) [3]int64 {
	if v.Row > 0 {
		return [3]int64{v.Row, (grid[0]-1)/v.Row + 1, 1}
	}
	grid[0], grid[v.Axis] = grid[v.Axis], grid[0]
	for range v.Merged {
		grid = [3]int64{grid[0] * grid[1], grid[2], 1}
	}
	return grid
}

// Thread returns the place in a grid, or in the row that is running, of a thread of its view.
func (v View) Thread(grid, at [3]int64) [3]int64 {
	size := v.Size(grid)
	rank := (at[2]*size[1]+at[1])*size[0] + at[0]
	grid[0], grid[v.Axis] = grid[v.Axis], grid[0]
	at = [3]int64{rank % grid[0], rank / grid[0] % grid[1], rank / grid[0] / grid[1]}
	at[0], at[v.Axis] = at[v.Axis], at[0]
	return at
}
