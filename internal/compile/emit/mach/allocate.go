package mach

// Register allocation, in one walk over the blocks. When a register is needed, the value
// whose next use is furthest gives up its own: Belady's rule, extended to loops as in Braun
// and Hack, "Register spilling and live-range splitting for SSA-form programs" (2009).
//
// A value that is in no register is in its place in the frame. It is stored there once,
// where it is defined, so to evict it costs nothing. Only cold blocks store for themselves.
// They come last, so the others never make way for them.

import "slices"

// A registerFile says which value each register holds.
type registerFile [registerClasses][32]VReg

const noReg Reg = 0xff

type allocator struct {
	*function
	machine     Machine
	allocatable [registerClasses]RegSet
	sizes       [registerClasses]int32 // see widest

	file     registerFile
	occupied [registerClasses]RegSet
	regs     []Reg // by VReg
	homes    []Reg // the register that a value has at the start of the last loop, or block, that has placed it
	// reserved are the registers that the open loop's next iteration expects something in.
	reserved [registerClasses]RegSet

	block    *block
	position int32
	moves    []move // that must come before the present instruction
	parallel []move // room for those of a jump
}

func allocate(f *function, m Machine) {
	a := &allocator{function: f, machine: m, regs: slices.Repeat([]Reg{noReg}, len(f.values))}
	a.homes = slices.Clone(a.regs)
	for class := range registerClasses {
		a.allocatable[class] = m.Allocatable(class)
	}
	if Scarce {
		a.ration()
	}
	f.blocks[0].entry = f.newFile()
	for i, p := range f.blocks[0].params {
		f.blocks[0].entry[General][m.Arguments()[i]] = p
	}
	for _, cold := range []bool{false, true} {
		for _, b := range f.blocks {
			if b.cold == cold {
				a.walk(b)
			}
		}
	}
}

// Scarce leaves functions hardly more registers than one instruction can need. Tests set it.
var Scarce bool

func (a *allocator) ration() {
	for class, n := range [registerClasses]int{General: 8, Vector: 6, Mask: 3} {
		all, few := a.allocatable[class], RegSet(0)
		if Class(class) == General {
			few = SetOf(a.machine.Arguments()...)
		}
		for ; all != 0 && few.count() < n; all &= all - 1 {
			few |= 1 << all.first()
		}
		a.allocatable[class] = few
	}
}

func (a *allocator) walk(b *block) {
	a.block, a.position = b, b.start
	for class := range registerClasses {
		for r := range a.occupied[class].all() {
			a.release(a.file[class][r])
		}
		a.reserved[class] = 0
		for r := range a.allocatable[class].all() {
			if v := b.entry[class][r]; v != 0 && a.values[v].end > b.start {
				a.assign(v, r)
			}
			if b.loop != nil && a.blocks[b.loop.first].entry[class][r] != 0 {
				a.reserved[class] |= 1 << r
			}
		}
	}
	for i, in := range b.instrs {
		if a.position, a.moves = b.position(i), nil; in.callee != "" {
			a.call(in)
		} else {
			a.instr(in)
		}
		in.before = a.moves
	}
	switch a.position, a.moves = b.end, nil; b.exit {
	case branch:
		file := a.newFile()
		*file, b.target.entry, b.next.entry = a.file, file, file
	case jump:
		a.jump(b)
		b.moves = a.moves
	}
}

func (a *allocator) assign(v VReg, r Reg) {
	class := a.values[v].class
	a.file[class][r], a.regs[v] = v, r
	a.occupied[class] |= 1 << r
}

func (a *allocator) release(v VReg) {
	if class, r := a.values[v].class, a.regs[v]; r != noReg {
		a.file[class][r], a.regs[v] = 0, noReg
		a.occupied[class] &^= 1 << r
	}
}

func (a *allocator) in(v VReg, r Reg) Loc {
	return Loc{Place: InRegister, Class: a.values[v].class, Reg: r, Size: a.values[v].size}
}

// memory returns where a value is when it is in no register. Until the frame is laid out, At is the value.
func (f *function) memory(r VReg) Loc {
	v := &f.values[r]
	if v.isConstant() {
		return v.home
	}
	v.inFrame = true
	return Loc{Place: InFrame, Class: v.class, Size: v.size, At: int64(r)}
}

func (a *allocator) loc(v VReg) Loc {
	if a.regs[v] == noReg {
		return a.memory(v)
	}
	return a.in(v, a.regs[v])
}

// save sees to it that a value which is in a register is in memory too.
func (a *allocator) save(r VReg) {
	switch v := &a.values[r]; {
	case v.isConstant() || v.spilled:
	case a.block.cold:
		a.moves = append(a.moves, move{a.memory(r), a.loc(r)})
	default:
		v.spilled, v.inFrame = true, true
	}
}

// hint returns a register that would spare a value a move at some jump, or noReg.
func (a *allocator) hint(v VReg) Reg {
	const maxSteps = 4
	for step := 0; step < maxSteps && v != 0; step, v = step+1, a.values[v].flowsTo {
		if a.homes[v] != noReg {
			return a.homes[v]
		}
	}
	return noReg
}

// take frees a register for a value, from outside a set.
func (a *allocator) take(v VReg, avoid RegSet, hints ...Reg) Reg {
	class := a.values[v].class
	allowed := a.allocatable[class] &^ avoid
	free := allowed &^ a.occupied[class]
	for _, r := range hints {
		if r != noReg && free.has(r) {
			return r
		}
	}
	if spare := free &^ a.reserved[class]; spare != 0 {
		return spare.first()
	} else if free != 0 {
		return free.first()
	}
	victim := a.furthest(class, allowed)
	r := a.regs[victim]
	a.save(victim)
	a.release(victim)
	return r
}

// furthest returns the value that it costs least to evict, of those in some registers.
func (a *allocator) furthest(class Class, among RegSet) (victim VReg) {
	// What a loop carries would make each iteration wait for memory.
	const storeWeight, recurrenceWeight = 4, 16
	most := int64(-1)
	for r := range among.all() {
		v := &a.values[a.file[class][r]]
		distance := v.distance(a.position, a.block.loop)
		switch loop := a.block.loop; {
		case v.isConstant() || v.spilled || loop != nil && v.def < loop.start:
			distance *= storeWeight * recurrenceWeight
		case loop == nil || v.def > loop.start && v.flowsTo == 0:
			distance *= recurrenceWeight
		}
		if distance > most {
			victim, most = a.file[class][r], distance
		}
	}
	return victim
}

func (a *allocator) dies(v VReg) bool { return a.values[v].end <= a.position }

func (a *allocator) instr(in *Instr) {
	var locked [registerClasses]RegSet
	locked[General] = in.Clobbers
	for r := range (in.Clobbers & a.occupied[General]).all() {
		a.displace(a.file[General][r], in.Clobbers)
	}
	if in.Commutes {
		a.commute(in.Operands)
	}
	for _, o := range in.Operands {
		if !o.defines() && a.regs[o.VReg] != noReg {
			locked[a.values[o.VReg].class] |= 1 << a.regs[o.VReg]
		}
	}
	for _, role := range []Role{Use, UseOrMemory} {
		for i := range in.Operands {
			if o := &in.Operands[i]; o.Role == role && (i == 0 || in.Operands[i-1].Role != TiedDef) {
				a.fetch(o, &locked)
			}
		}
	}
	for i := range in.Operands {
		switch o := &in.Operands[i]; o.Role {
		case TiedDef:
			a.tie(in, i, &locked)
		case EarlyDef:
			a.write(o, &locked, a.hint(o.VReg))
		}
	}
	reuse := noReg
	for _, o := range slices.Backward(in.Operands) {
		if r, class := a.regs[o.VReg], a.values[o.VReg].class; !o.defines() && r != noReg && a.dies(o.VReg) {
			a.release(o.VReg)
			if locked[class] &^= 1 << r; class == a.values[in.Operands[0].VReg].class {
				reuse = r
			}
		}
	}
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Role == Def {
			a.write(o, &locked, a.hint(o.VReg), a.unreserved(o.VReg, reuse))
		}
	}
	for _, o := range in.Operands {
		if o.defines() && a.dies(o.VReg) {
			a.release(o.VReg)
		}
	}
}

// unreserved returns r, unless a value would still be in it when the loop wants it for another.
func (a *allocator) unreserved(v VReg, r Reg) Reg {
	if class := a.values[v].class; r == noReg || class == Array || a.reserved[class].has(r) && a.values[v].flowsTo != 0 {
		return noReg
	}
	return r
}

// displace gets a value out of some registers.
func (a *allocator) displace(v VReg, from RegSet) {
	old := a.loc(v)
	free := a.allocatable[old.Class] &^ a.occupied[old.Class] &^ from
	if free == 0 {
		a.save(v)
		a.release(v)
		return
	}
	a.release(v)
	a.assign(v, free.first())
	a.moves = append(a.moves, move{a.loc(v), old})
}

// commute puts second what is in memory, and first what need not be copied to be overwritten.
func (a *allocator) commute(operands []Operand) {
	x, y := &operands[1].VReg, &operands[2].VReg
	switch {
	case a.regs[*y] == noReg:
	case a.regs[*x] == noReg && operands[2].Role == UseOrMemory, operands[0].Role == TiedDef && !a.dies(*x) && a.dies(*y):
		*x, *y = *y, *x
	}
}

func (a *allocator) fetch(o *Operand, locked *[registerClasses]RegSet) {
	v := &a.values[o.VReg]
	if a.regs[o.VReg] == noReg && v.class != Array && (o.Role == Use || v.home.Place == InImmediate || a.isWorthLoading(v)) {
		r := a.take(o.VReg, locked[v.class], a.homes[o.VReg])
		a.moves = append(a.moves, move{a.in(o.VReg, r), a.memory(o.VReg)})
		a.assign(o.VReg, r)
		locked[v.class] |= 1 << r
	}
	o.Loc = a.loc(o.VReg)
}

// isWorthLoading reports whether a value is used again soon, and there are registers to spare.
func (a *allocator) isWorthLoading(v *value) bool {
	const soon, spare = 32, 2
	return v.nextUse(a.position+1)-a.position < soon && (a.allocatable[v.class]&^a.occupied[v.class]).count() >= spare
}

func (a *allocator) write(o *Operand, locked *[registerClasses]RegSet, hints ...Reg) {
	if class := a.values[o.VReg].class; class != Array {
		r := a.take(o.VReg, locked[class], hints...)
		a.assign(o.VReg, r)
		locked[class] |= 1 << r
	}
	o.Loc = a.loc(o.VReg)
}

// tie gives a TiedDef its source's register if that dies here, and otherwise a copy.
func (a *allocator) tie(in *Instr, i int, locked *[registerClasses]RegSet) {
	def, source := &in.Operands[i], &in.Operands[i+1]
	from := a.loc(source.VReg)
	if from.Place == InRegister && a.dies(source.VReg) && !slices.ContainsFunc(in.Operands[i+2:], func(o Operand) bool { return o.VReg == source.VReg }) {
		a.release(source.VReg)
		a.assign(def.VReg, from.Reg)
		def.Loc = a.loc(def.VReg)
	} else {
		a.write(def, locked, a.hint(def.VReg))
		a.moves = append(a.moves, move{def.Loc, from})
	}
	source.Loc = def.Loc
}

// call passes values in the convention's registers. The callee keeps none.
func (a *allocator) call(in *Instr) {
	var passing []move
	for i := range in.Operands {
		if o := &in.Operands[i]; !o.defines() {
			o.Loc = a.in(o.VReg, a.machine.Arguments()[i])
			passing = append(passing, move{o.Loc, a.loc(o.VReg)})
		}
	}
	for class := range registerClasses {
		for r := range a.occupied[class].all() {
			v := a.file[class][r]
			if !a.dies(v) && in.callee != returning {
				a.save(v)
			}
			a.release(v)
		}
	}
	a.sequence(passing, [registerClasses]RegSet{})
	for i := range in.Operands {
		if o := &in.Operands[i]; o.defines() {
			if o.Loc = a.in(o.VReg, a.machine.Arguments()[0]); !a.dies(o.VReg) {
				a.assign(o.VReg, o.Reg)
			}
		}
	}
}
