package mach

// Live ranges, and how soon each value is next used.

import (
	"math"
	"slices"
)

// findRanges numbers the instructions, and gives each value its interval. One that is used in
// a loop and made before it lives to that loop's end.
func (f *function) findRanges() {
	position := int32(0)
	for _, b := range f.blocks {
		b.start, b.end = position+1, position+2+int32(len(b.instrs))
		position = b.end
	}
	for _, l := range f.loops {
		l.start, l.end = f.blocks[l.first].start, f.blocks[l.last].end
	}
	for _, b := range f.blocks {
		for _, p := range b.params {
			f.define(p, b.start)
		}
		for i, in := range b.instrs {
			for _, o := range in.Operands {
				if o.defines() {
					f.define(o.VReg, b.position(i))
				} else {
					f.use(o.VReg, b, b.position(i))
				}
			}
		}
		for i, a := range b.args {
			p := &f.values[b.target.params[i]]
			if f.use(a, b, b.end); p.from == 0 {
				p.from = b.end
			}
			if v := &f.values[a]; v.flowsTo == 0 || b.target.start <= b.start {
				v.flowsTo = b.target.params[i]
			}
		}
	}
}

func (b *block) position(instr int) int32 { return b.start + 1 + int32(instr) }

func (f *function) define(r VReg, position int32) {
	v := &f.values[r]
	if v.def, v.end = position, position; v.from == 0 {
		v.from = position
	}
}

func (f *function) use(r VReg, b *block, position int32) {
	v := &f.values[r]
	if !b.cold && !b.leaves {
		if v.uses == nil {
			v.uses = v.firstUses[:0]
		}
		v.uses = append(v.uses, position)
	}
	if position < v.end {
		return // an earlier use has had it live to the end of these loops
	}
	v.end = position
	for l := b.loop; l != nil && v.def < l.start; l = l.parent {
		v.end = max(v.end, l.end+1)
	}
}

// livesInto reports whether a value that is in scope is needed once a block has begun.
func (v *value) livesInto(b *block) bool { return v.def < b.start && v.end > b.start }

// nextUse returns the first use at or after a position.
func (v *value) nextUse(position int32) int32 {
	if i, _ := slices.BinarySearch(v.uses, position); i < len(v.uses) {
		return v.uses[i]
	}
	return math.MaxInt32
}

// leavingLoop is the distance that stands for all of a loop's further iterations.
const leavingLoop = 1 << 24

// distance guesses how many instructions run from a position in a loop until a value is used.
func (v *value) distance(position int32, l *loop) int64 {
	next, left := v.nextUse(position), int64(0)
	for ; l != nil && next > l.end; l, left = l.parent, left+leavingLoop {
		if again := v.nextUse(l.start); v.def < l.start && again <= l.end {
			return left + int64(l.end-position) + int64(again-l.start)
		}
	}
	return left + int64(next-position)
}

// A demand is what a loop wants of the registers.
type demand struct {
	// pressure is the most values at once, of those that are made in it.
	pressure [registerClasses]int
	// invariants are the others that it uses, most used first.
	invariants []VReg
}

// A loop with more than maxHeight levels of others in it repeats too seldom to be worth looking through.
const maxHeight = 8

func (f *function) demandOf(l *loop) (d demand) {
	if l.height > maxHeight {
		for class := range d.pressure {
			d.pressure[class] = len(registerFile{}[class])
		}
		return d
	}
	const inner, maxWeighted = 3, 12 // an inner loop counts for 1<<inner iterations
	weights, changes := map[VReg]int64{}, make([][registerClasses]int32, l.end-l.start+2)
	visit := func(r VReg, defines bool, b *block) {
		switch v := &f.values[r]; {
		case v.class == Array:
		case defines:
			changes[v.def-l.start][v.class]++
			changes[min(max(v.end, v.def+1), l.end+1)-l.start][v.class]--
		case v.def < l.start:
			if weights[r] == 0 {
				d.invariants = append(d.invariants, r)
			}
			weights[r] += 1 << (inner * min(b.loop.depth-l.depth, maxWeighted))
		}
	}
	for _, b := range f.blocks[l.first : l.last+1] {
		if b.cold && !f.blocks[l.first].cold || b.leaves {
			continue
		}
		for _, p := range b.params {
			visit(p, true, b)
		}
		for _, in := range b.instrs {
			for _, o := range in.Operands {
				visit(o.VReg, o.defines(), b)
			}
		}
	}
	var live [registerClasses]int32
	for _, change := range changes {
		for class := range registerClasses {
			live[class] += change[class]
			d.pressure[class] = max(d.pressure[class], int(live[class]))
		}
	}
	slices.SortStableFunc(d.invariants, func(a, b VReg) int { return int(weights[b] - weights[a]) })
	return d
}
