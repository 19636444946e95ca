package mach

// Jumps. The first to a block chooses what is in its registers, and every one then moves values there.

import "slices"

func (a *allocator) jump(b *block) {
	to := b.target
	switch {
	case to.entry != nil:
	case to.header:
		to.entry = a.enterLoop(b)
	default:
		to.entry = a.join(b)
	}
	moves := a.parallel[:0]
	var kept [registerClasses]RegSet
	for class := range registerClasses {
		for r := range a.allocatable[class].all() {
			if v := to.entry[class][r]; v != 0 {
				if kept[class] |= 1 << r; a.values[v].def < to.start {
					moves = append(moves, move{a.in(v, r), a.loc(v)})
				}
			}
		}
		for r := range a.occupied[class].all() {
			if v := a.file[class][r]; a.values[v].livesInto(to) && !slices.Contains(to.entry[class][:], v) {
				a.save(v)
			}
		}
	}
	for i, p := range to.params {
		if r := slices.Index(to.entry[a.values[p].class][:], p); r >= 0 {
			moves = append(moves, move{a.in(p, Reg(r)), a.loc(b.args[i])})
		} else {
			moves = append(moves, move{a.memory(p), a.loc(b.args[i])})
			a.values[p].end = max(a.values[p].end, b.end) // its place is written even after its last use
		}
	}
	a.parallel = moves
	a.sequence(moves, kept)
}

// A seating is a registerFile that is being filled.
type seating struct {
	*allocator
	file  *registerFile
	taken [registerClasses]RegSet
}

func (s *seating) free(class Class) RegSet { return s.allocatable[class] &^ s.taken[class] }

// seat gives a value a register if that is free, and reports whether it has one now.
func (s *seating) seat(v VReg, r Reg) bool {
	class := s.values[v].class
	if r == noReg || !s.free(class).has(r) {
		return false
	}
	s.file[class][r] = v
	s.taken[class] |= 1 << r
	return true
}

// seatParams gives a block's parameters their arguments' registers where it can, and else any. They leave some of each class to others.
func (s *seating) seatParams(from *block, spare int) {
	var room [registerClasses]int
	for class := range registerClasses {
		room[class] = min(s.free(class).count(), s.allocatable[class].count()-spare)
	}
	var rest []VReg
	for i, p := range from.target.params {
		class := s.values[p].class
		if room[class]--; room[class] < 0 {
			continue
		} else if r := s.regs[from.args[i]]; s.seat(p, r) {
			s.homes[p] = r
		} else {
			rest = append(rest, p)
		}
	}
	for _, p := range rest {
		if s.homes[p] = s.hint(p); !s.seat(p, s.homes[p]) {
			s.homes[p] = s.free(s.values[p].class).first()
			s.seat(p, s.homes[p])
		}
	}
}

// join leaves values where they are.
func (a *allocator) join(from *block) *registerFile {
	s := seating{allocator: a, file: a.newFile()}
	for class := range registerClasses {
		for r := range a.occupied[class].all() {
			if v := a.file[class][r]; a.values[v].livesInto(from.target) {
				s.seat(v, r)
			}
		}
	}
	s.seatParams(from, 0)
	return s.file
}

// enterLoop keeps enough registers for the values that a loop makes. The rest go to the
// invariants that it uses most, and then to whatever is in them already.
func (a *allocator) enterLoop(from *block) *registerFile {
	const temporaries = 2
	header, s := from.target, seating{allocator: a, file: a.newFile()}
	d := a.demandOf(header.loop)
	var room [registerClasses]int
	for class := range registerClasses {
		room[class] = a.allocatable[class].count() - d.pressure[class]
	}
	var wanted [registerClasses]int
	for _, v := range d.invariants {
		wanted[a.values[v].class]++
	}
	for class := range registerClasses {
		if wanted[class] > room[class] {
			room[class]-- // for those that are left in memory
		}
	}
	var loaded []VReg
	for _, v := range d.invariants {
		if class := a.values[v].class; room[class] > 0 {
			if room[class]--; s.seat(v, a.regs[v]) {
				a.homes[v] = a.regs[v]
			} else {
				loaded = append(loaded, v)
			}
		}
	}
	for class := range registerClasses {
		for idle := a.occupied[class] &^ s.taken[class]; idle != 0; {
			v := a.nearest(class, idle)
			if idle &^= 1 << a.regs[v]; room[class] > 0 && a.values[v].livesInto(header) && s.seat(v, a.regs[v]) {
				room[class]--
			}
		}
	}
	s.seatParams(from, temporaries)
	for _, v := range loaded {
		if free := s.free(a.values[v].class); free != 0 {
			a.homes[v] = free.first()
			s.seat(v, a.homes[v])
		}
	}
	return s.file
}

// nearest returns the value that is used soonest, of those in some registers.
func (a *allocator) nearest(class Class, among RegSet) VReg {
	best, least := VReg(0), int64(0)
	for r := range among.all() {
		v := a.file[class][r]
		if distance := a.values[v].distance(a.position, a.block.loop); best == 0 || distance < least {
			best, least = v, distance
		}
	}
	return best
}
