package analysis

// Uniformity and stride analysis, after Karrenberg and Hack, "Whole-function
// vectorization" (2011), for gangs of threads that are neighbours along x and
// run in lockstep.

import "github.com/throng/throng/internal/ir"

// A Shape tells how a value differs between the threads that compute it together.
// Unless it is Varying, each has its left neighbour's value plus Stride, wrapped.
type Shape struct {
	Varying bool
	Stride  int64
}

// Uniform reports whether all threads have one value.
func (s Shape) Uniform() bool { return s == Shape{} }

// Affine reports whether the value steps by a constant that is not zero.
func (s Shape) Affine() bool { return s.Stride != 0 }

var varying = Shape{Varying: true}

// maxStride keeps the span of a gang far from overflow.
const maxStride = 1 << 20

// Uniformity is the result of the analysis.
type Uniformity struct {
	shapes ir.Table[*ir.Value, Shape]
	// Partial holds the branches that leave behind some of the threads that
	// entered their block, and the loops that threads leave at different times.
	Partial map[*ir.Instr]bool
	// Split gives, for a partial branch, how many of the blocks and loops around
	// it, from the outermost, may have threads that are elsewhere.
	Split map[*ir.Instr]int
	// Rejoins holds the blocks that have a partial branch.
	Rejoins map[*ir.Instr]bool
	// Leaks holds the blocks from which some threads branch further out, while others do not.
	Leaks map[*ir.Instr]bool
	// Masked holds the accesses that only some of the threads may reach.
	Masked map[*ir.Instr]bool

	exits   map[*ir.Instr]*Branches
	open    []*ir.Instr // enclosing blocks and loops
	depth   map[*ir.Instr]int
	group   bool
	changed bool
}

// FindUniformity analyses a linked kernel.
func FindUniformity(f *ir.Func) *Uniformity { return findUniformity(f, false) }

// FindGroupUniformity is FindUniformity for all the threads of a group, which
// differ along every axis and do not run in lockstep.
func FindGroupUniformity(f *ir.Func) *Uniformity { return findUniformity(f, true) }

func findUniformity(f *ir.Func, group bool) *Uniformity {
	u := &Uniformity{
		group:  group,
		shapes: ir.ValueTable[Shape](f), exits: FindBranches(f), depth: map[*ir.Instr]int{},
		Split: map[*ir.Instr]int{}, Partial: map[*ir.Instr]bool{}, Rejoins: map[*ir.Instr]bool{}, Leaks: map[*ir.Instr]bool{},
		Masked: map[*ir.Instr]bool{},
	}
	for pass := 0; pass == 0 || u.changed; pass++ {
		if pass >= usualPasses {
			u.spread(f)
		}
		u.changed = false
		u.region(f.Body, 0, false)
	}
	return u
}

const usualPasses = 6

// spread makes varying all that is computed from what is. That would take a pass for each variable that a loop hands it on to.
func (u *Uniformity) spread(f *ir.Func) {
	var seeds []*ir.Value
	for in := range ir.All(f.Body) {
		for _, v := range in.Results {
			if in.Op == ir.Loop && u.Of(v).Varying {
				seeds = append(seeds, v)
			}
		}
	}
	seen := ir.ValueTable[bool](f)
	followUses(Of(f, Facts{}), seeds, func(v *ir.Value) bool {
		if seen.Get(v) || v.Op() == ir.Lane || v.Op() == ir.Least {
			return false
		}
		seen.Set(v, true)
		u.shapes.Set(v, varying)
		return true
	})
}

// Of returns a value's shape.
func (u *Uniformity) Of(v *ir.Value) Shape { return u.shapes.Get(v) }

// Splits reports whether some threads may take an if while others go on after it.
func (u *Uniformity) Splits(in *ir.Instr) bool { return !u.Of(in.Args[0]).Uniform() }

// Registers returns how many registers some values take, for each register of 32-bit lanes.
func (u *Uniformity) Registers(values []*ir.Value) (n int) {
	for _, v := range values {
		if u.Of(v).Varying {
			n += int(max(v.Type.Size()/4, 1))
		}
	}
	return n
}

func (u *Uniformity) join(v *ir.Value, s Shape) {
	old, seen := u.shapes.Lookup(v)
	if seen && old != s {
		s = varying
		u.changed = u.changed || old != s
	}
	u.shapes.Set(v, s)
}

func (u *Uniformity) mark(set map[*ir.Instr]bool, in *ir.Instr) {
	u.changed = u.changed || !set[in]
	set[in] = true
}

// region analyses code that only some of the threads reach that entered the
// outermost split of the open blocks and loops. If masked, some of the gang may be elsewhere.
func (u *Uniformity) region(region []*ir.Instr, split int, masked bool) {
	for _, in := range region {
		switch in.Op {
		case ir.If:
			if !u.Splits(in) {
				u.region(in.Body, split, masked)
				continue
			}
			u.region(in.Body, len(u.open), true)
			if in.Branches() {
				split, masked = len(u.open), true
			}
		case ir.Block:
			u.nest(in, split, masked)
			if u.Leaks[in] {
				split, masked = len(u.open), true
			}
		case ir.Loop:
			for i, p := range in.Results {
				u.join(p, u.Of(in.Args[i]))
			}
			if u.Partial[in] {
				split, masked = len(u.open), true
			}
			u.nest(in, split, masked)
		case ir.Continue:
			for i, p := range in.Target.Results {
				u.join(p, u.Of(in.Args[i]))
			}
		case ir.Br:
			u.branch(in, split)
		default:
			if in.Op.IsAccess() && masked {
				u.Masked[in] = true
			}
			for _, r := range in.Results {
				u.join(r, u.transfer(in))
			}
		}
	}
}

func (u *Uniformity) nest(in *ir.Instr, split int, masked bool) {
	u.depth[in] = len(u.open)
	u.open = append(u.open, in)
	u.region(in.Body, split, masked)
	u.open = u.open[:len(u.open)-1]
}

func (u *Uniformity) branch(br *ir.Instr, split int) {
	block := br.Target
	partial := split > u.depth[block]
	if partial {
		u.Split[br] = split
		u.mark(u.Partial, br)
		u.mark(u.Rejoins, block)
		for _, left := range u.open[u.depth[block]+1 : split] {
			if left.Op == ir.Loop {
				u.mark(u.Partial, left)
			} else {
				u.mark(u.Leaks, left)
			}
		}
	}
	e := u.exits[block]
	for i, r := range block.Results {
		if partial && (e.Count > 1 || e.InLoop) {
			u.join(r, varying)
		} else {
			u.join(r, u.Of(br.Args[i]))
		}
	}
}

func (u *Uniformity) transfer(in *ir.Instr) Shape {
	switch {
	case u.group && (in.Op == ir.ThreadID || in.Op == ir.LocalID || in.Op == ir.Load && in.Root.Written && !in.Root.Agreed):
		return varying
	case (in.Op == ir.ThreadID || in.Op == ir.LocalID) && in.Imm == 0:
		return Shape{Stride: 1}
	case in.Op == ir.Lane, in.Op == ir.Least:
		return Shape{}
	case in.Op.IsAtomic(), in.Op == ir.Halves, in.Op == ir.Load && in.Root.Space == ir.Private:
		return varying
	}
	uniform := true
	for _, a := range in.Args {
		if u.Of(a).Varying {
			return varying
		}
		uniform = uniform && u.Of(a).Uniform()
	}
	if uniform {
		return Shape{}
	}
	last := in.Args[len(in.Args)-1]
	x, y := u.Of(in.Args[0]).Stride, u.Of(last).Stride
	var stride int64
	switch {
	case in.Op == ir.Add:
		stride = x + y
	case in.Op == ir.Sub:
		stride = x - y
	case in.Op == ir.Wrap:
		stride = x
	case in.Op == ir.Mul && last.IsConst && last.Bits >= -maxStride && last.Bits <= maxStride:
		stride = x * last.Bits
	case in.Op == ir.Shl && last.IsConst && last.Unsigned() <= 20:
		stride = x << last.Bits
	case in.Op == ir.Select && u.Of(in.Args[1]).Stride == y:
		stride = y
	default:
		return varying
	}
	if stride < -maxStride || stride > maxStride {
		return varying
	}
	return Shape{Stride: stride}
}
