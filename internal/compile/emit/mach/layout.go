package mach

// The order of blocks, and writing them out.

import "slices"

// isEmpty reports whether a block only jumps.
func (f *function) isEmpty(b *block) bool {
	return b.exit == jump && !b.header && b != f.blocks[0] && len(b.instrs) == 0 && len(b.moves) == 0 &&
		!slices.ContainsFunc(b.params, func(p VReg) bool { return f.values[p].spilled })
}

// order threads jumps past empty blocks, and returns the others. The ways out of a loop follow
// it, cold blocks come last, and a loop that starts with its test has that at its end instead.
func (f *function) order() (blocks []*block) {
	for _, b := range slices.Backward(f.blocks) {
		for _, to := range []**block{&b.target, &b.next} {
			if *to != nil && f.isEmpty(*to) {
				*to = (*to).target
			}
		}
	}
	var cold []*block
	after := map[*loop][]*block{}
	for i, b := range f.blocks {
		switch {
		case f.isEmpty(b):
		case b.cold:
			cold = append(cold, b)
		case b.leaves, b.header && f.startsWithTest(b.loop):
			after[b.loop] = append(after[b.loop], b)
		default:
			blocks = append(blocks, b)
		}
		for l := b.loop; l != nil && l.last == i; l = l.parent {
			blocks = append(blocks, after[l]...)
		}
	}
	return append(blocks, cold...)
}

func (f *function) startsWithTest(l *loop) bool {
	header, latch := f.blocks[l.first], f.blocks[l.last]
	return header.exit == branch && f.blocks[l.first+1].leaves && latch.exit == jump && latch.target == header && !f.isEmpty(latch)
}

// loopAlignment keeps a small loop in few lines of the instruction cache.
const loopAlignment = 32

func (f *function) write(m Machine, code *Code, callees map[string]Label, outermost bool) {
	blocks := f.order()
	for _, b := range blocks {
		b.label = code.NewLabel()
	}
	moveAll := func(moves []move) {
		for _, mv := range moves {
			m.Move(mv.to, mv.from)
		}
	}
	spill := func(v VReg, in Loc) {
		if store, ok := f.spillOf(v, in); ok {
			m.Move(store.to, store.from)
		}
	}
	m.Enter(f.frame)
	aligned := map[*loop]bool{}
	for i, b := range blocks {
		if b.loop != nil && b.loop.height == 0 && !b.cold && !aligned[b.loop] {
			aligned[b.loop] = true
			m.Pad(loopAlignment)
		}
		code.Bind(b.label)
		for _, p := range b.params {
			spill(p, f.paramLoc(b, p))
		}
		for _, in := range b.instrs {
			code.mark(in.pos)
			switch moveAll(in.before); in.callee {
			case "":
				in.Emit(in.Operands)
			case returning:
				m.Leave(f.frame, outermost)
			default:
				m.Call(callees[in.callee])
			}
			for _, o := range in.Operands {
				if o.defines() {
					spill(o.VReg, o.Loc)
				}
			}
		}
		moveAll(b.moves)
		var following *block
		if i+1 < len(blocks) {
			following = blocks[i+1]
		}
		b.writeExit(m, following)
	}
}

func (b *block) writeExit(m Machine, following *block) {
	last := b.target
	switch b.exit {
	case trap:
		m.Trap()
	case branch:
		// The branch goes to the one that does not follow, or else to the likelier.
		if b.target == following || b.next != following && (b.target.cold || b.next.loop == b.loop && b.target.loop != b.loop) {
			m.Branch(b.cond^1, b.next.label)
		} else {
			m.Branch(b.cond, b.target.label)
			last = b.next
		}
	}
	if last != nil && last != following {
		m.Jump(last.label)
	}
}
