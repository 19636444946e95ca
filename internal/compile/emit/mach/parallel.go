package mach

// Making moves one after the other that are to happen at once.

// Two places in the frame are for this alone: one breaks cycles, and one lends a register.
const cyclePlace, lendingPlace = -1, -2

// site returns what tells locations apart, whatever the size of what is in them.
func (l Loc) site() Loc {
	if l.Size = 0; l.Place != InRegister {
		l.Class = 0
	}
	return l
}

// sequence adds moves in an order in which none overwrites what another has yet to read.
// Afterwards only their destinations and the registers in kept matter.
func (a *allocator) sequence(moves []move, kept [registerClasses]RegSet) {
	pending, busy := moves[:0], kept
	for _, m := range moves {
		for _, l := range []Loc{m.to, m.from} {
			if l.Place == InRegister {
				busy[l.Class] |= 1 << l.Reg
			}
		}
		if m.to.site() != m.from.site() {
			pending = append(pending, m)
		}
	}
	if len(pending) == 0 {
		return
	}
	readers, writer := map[Loc]int{}, map[Loc]int{}
	for i, m := range pending {
		readers[m.from.site()]++
		writer[m.to.site()] = i
	}
	done := make([]bool, len(pending))
	// Each move that is made may let the one that overwrites its source go.
	chain := func(i int) {
		for ok := true; ok && !done[i] && readers[pending[i].to.site()] == 0; {
			m := pending[i]
			a.copy(m, busy)
			done[i] = true
			readers[m.from.site()]--
			i, ok = writer[m.from.site()]
		}
	}
	for i := range pending {
		chain(i)
	}
	// What is left is cycles, in which each location has one reader.
	for i, m := range pending {
		if done[i] {
			continue
		}
		aside := Loc{Place: InFrame, Class: m.to.Class, Size: m.to.Size, At: cyclePlace}
		if free := a.allocatable[aside.Class] &^ busy[aside.Class]; free.count() > 1 {
			aside = Loc{Place: InRegister, Class: m.to.Class, Size: m.to.Size, Reg: free.first()}
		}
		outer := busy
		if aside.Place == InRegister {
			busy[aside.Class] |= 1 << aside.Reg
		}
		a.copy(move{aside, m.from}, busy)
		readers[m.from.site()]--
		pending[i].from = aside
		chain(writer[m.from.site()])
		busy = outer
	}
}

// copy adds a move, which goes through a register if neither of its ends is one.
func (a *allocator) copy(m move, busy [registerClasses]RegSet) {
	if m.to.Place == InRegister || m.from.Place == InRegister {
		a.moves = append(a.moves, m)
		return
	}
	class := m.to.Class
	via := Loc{Place: InRegister, Class: class, Size: m.to.Size}
	if free := a.allocatable[class] &^ busy[class]; free != 0 {
		via.Reg = free.first()
		a.moves = append(a.moves, move{via, m.from}, move{m.to, via})
		return
	}
	via.Reg = a.allocatable[class].first()
	lent := Loc{Place: InRegister, Class: class, Reg: via.Reg, Size: a.widest(class)}
	aside := Loc{Place: InFrame, Class: class, Size: lent.Size, At: lendingPlace}
	a.moves = append(a.moves, move{aside, lent}, move{via, m.from}, move{m.to, via}, move{lent, aside})
}

// widest returns the size of the largest value of a class.
func (a *allocator) widest(class Class) int32 {
	if a.sizes[class] == 0 {
		for _, v := range a.values {
			if v.class == class {
				a.sizes[class] = max(a.sizes[class], v.size)
			}
		}
	}
	return a.sizes[class]
}
