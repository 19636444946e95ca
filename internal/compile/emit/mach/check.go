package mach

// A symbolic checker of allocations, after Fallin, "Cranelift, part 3: correctness in register
// allocation" (2021). It follows which values each location is sure to hold, and trusts nothing
// that the allocator knows: only the moves and the operands' locations that will be written.

import (
	"fmt"
	"maps"
	"slices"
)

// contents gives the values in each site, negated if only their low bytes are there. The lists are shared, and never changed.
type contents map[Loc][]VReg

type checker struct {
	*function
	machine          Machine
	holds, constants contents
	sizes            map[int64]int32 // of what was last written at each offset of the frame
	seen             []bool          // by VReg: it has been defined before
	err              error
}

func check(f *function, m Machine) error {
	c := &checker{function: f, machine: m, constants: contents{}, seen: make([]bool, len(f.values)), sizes: map[int64]int32{}}
	for r, v := range f.values {
		if v.isConstant() {
			c.constants[v.home.site()] = append(c.constants[v.home.site()], VReg(r))
		}
	}
	entries := map[*block]contents{f.blocks[0]: {}}
	for i, p := range f.blocks[0].params {
		entries[f.blocks[0]][Loc{Place: InRegister, Reg: m.Arguments()[i]}] = []VReg{p}
	}
	// Contents only shrink, so a fault that is seen before the fixed point is one at it too.
	for changed := true; changed && c.err == nil; {
		changed = false
		for _, b := range f.blocks {
			c.holds = maps.Clone(entries[b])
			c.walk(b)
			for _, to := range []*block{b.target, b.next} {
				if to == nil {
					continue
				} else if entries[to] == nil {
					entries[to] = maps.Clone(c.holds)
				} else if entries[to].meet(c.holds) && to.start <= b.start {
					changed = true
				}
			}
		}
	}
	return c.err
}

// meet keeps what other holds too, and reports whether anything was lost.
func (c contents) meet(other contents) (changed bool) {
	for site, values := range c {
		both := slices.DeleteFunc(slices.Clone(values), func(v VReg) bool { return !slices.Contains(other[site], v) })
		if changed = changed || len(both) < len(values); len(both) == 0 {
			delete(c, site)
		} else {
			c[site] = both
		}
	}
	return changed
}

func (c *checker) failf(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *checker) at(l Loc) []VReg {
	if l.Place == InRegister || l.Place == InFrame {
		return c.holds[l.site()]
	}
	return c.constants[l.site()]
}

func (c *checker) write(l Loc, values []VReg) {
	switch {
	case l.Place == InRegister && !c.machine.Allocatable(l.Class).has(l.Reg), l.Place == InFrame && l.At+int64(l.Size) > c.frame:
		c.failf("%+v is not the function's to write", l)
	case l.Place == InFrame:
		for at, size := range c.sizes {
			if at < l.At+int64(l.Size) && l.At < at+int64(size) {
				delete(c.holds, Loc{Place: InFrame, At: at})
			}
		}
		c.sizes[l.At] = max(c.sizes[l.At], l.Size)
	}
	c.holds[l.site()] = values
}

func (c *checker) moveAll(moves []move) {
	for _, m := range moves {
		if m.to.Place != InRegister && m.from.Place != InRegister || m.to.Class != m.from.Class {
			c.failf("no instruction moves %+v to %+v", m.from, m.to)
		}
		var values []VReg
		for _, v := range c.at(m.from) {
			if c.values[max(v, -v)].size > m.to.Size {
				v = min(v, -v)
			}
			values = append(values, v)
		}
		c.write(m.to, values)
	}
}

// forget ends the older instances of values that are defined again.
func (c *checker) forget(values ...VReg) {
	old := func(v VReg) bool { return slices.Contains(values, max(v, -v)) }
	for site, held := range c.holds {
		if slices.ContainsFunc(held, old) {
			c.holds[site] = slices.DeleteFunc(slices.Clone(held), old)
		}
	}
}

func (c *checker) define(v VReg, l Loc) {
	if store, ok := c.spillOf(v, l); ok {
		c.moveAll([]move{store})
	}
}

// expect checks that a location has a value, or its low bytes if the location is for no more.
func (c *checker) expect(v VReg, l Loc, position int32) {
	if held := c.at(l); !slices.Contains(held, v) && (l.Size >= c.values[v].size || !slices.Contains(held, -v)) {
		c.failf("at position %d, %+v holds %v and not %d", position, l, held, v)
	}
}

func (c *checker) walk(b *block) {
	for _, p := range b.params {
		c.define(p, c.paramLoc(b, p))
	}
	for i, in := range b.instrs {
		c.moveAll(in.before)
		c.instr(in, b.position(i))
	}
	if c.moveAll(b.moves); b.exit != jump {
		return
	}
	for i, p := range b.target.params {
		c.expect(b.args[i], c.paramLoc(b.target, p), b.end)
	}
	c.forget(b.target.params...)
	for _, p := range b.target.params {
		site := c.paramLoc(b.target, p).site()
		c.holds[site] = append(slices.Clone(c.holds[site]), p)
	}
}

func (c *checker) instr(in *Instr, position int32) {
	for i, o := range in.Operands {
		if !o.defines() {
			c.expect(o.VReg, o.Loc, position)
		}
		if why := c.misplaced(in, i); why != "" {
			c.failf("at position %d, operand %d %s", position, i, why)
		}
	}
	if in.callee != "" || in.Clobbers != 0 {
		maps.DeleteFunc(c.holds, func(l Loc, _ []VReg) bool {
			return l.Place == InRegister && (in.callee != "" || l.Class == General && in.Clobbers.has(l.Reg))
		})
	}
	for _, o := range in.Operands {
		if o.defines() {
			if c.seen[o.VReg] {
				c.forget(o.VReg)
			}
			c.seen[o.VReg] = true
			c.write(o.Loc, []VReg{o.VReg})
		}
	}
	for _, o := range in.Operands {
		if o.defines() {
			c.define(o.VReg, o.Loc)
		}
	}
}

// misplaced says how an operand's location breaks the rule of its role, if it does.
func (c *checker) misplaced(in *Instr, i int) string {
	o := in.Operands[i]
	switch {
	case o.Class != c.values[o.VReg].class:
		return "is of the wrong class"
	case o.Place != InRegister && o.Class != Array && (o.Role != UseOrMemory || o.Place == InImmediate):
		return "is in no register"
	case o.Place == InRegister && o.Class == General && in.Clobbers.has(o.Reg):
		return "is in a register that is clobbered"
	case o.Role == TiedDef && o.site() != in.Operands[i+1].site():
		return "is not where its source is"
	case in.callee != "" && (o.defines() && o.Reg != c.machine.Arguments()[0] || !o.defines() && o.Reg != c.machine.Arguments()[i]):
		return "breaks the calling convention"
	}
	for k, other := range in.Operands {
		exempt := k == i || o.Role == TiedDef && k == i+1 || o.Role == Def && !other.defines()
		if o.defines() && !exempt && other.site() == o.site() {
			return "shares a register"
		}
	}
	return ""
}
