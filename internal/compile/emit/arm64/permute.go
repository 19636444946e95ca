package arm64

// The rule for Permute: the cheapest instructions that give a pattern.

import (
	"fmt"
	"slices"
	"sync"

	"github.com/throng/throng/internal/ir"
)

// A pattern gives the source of each byte of a register, among those of two, or is ir.ZeroLane.
type pattern []int

func bytePattern(elem ir.Type, lanes int, source func(j int) int) (p pattern) {
	size := int(elem.Elem().Size())
	for i := range lanes * size {
		if lane := source(i / size); lane == ir.ZeroLane {
			p = append(p, lane)
		} else {
			p = append(p, lane*size+i%size)
		}
	}
	return p
}

// A shuffle is an instruction that has a pattern of its own.
type shuffle struct {
	pattern
	emit func(s selector, x, y arg) arg
}

// shuffles are in the order of their cost.
var shuffles = sync.OnceValue(func() (list []shuffle) {
	add := func(t ir.Type, source func(j int) int, emit func(s selector, x, y arg) arg) {
		list = append(list, shuffle{bytePattern(t, t.Lanes(), source), emit})
	}
	add(bytes, func(j int) int { return j }, func(_ selector, x, _ arg) arg { return x })
	for _, elem := range []ir.Type{ir.I64, ir.I32, ir.I16, ir.I8} {
		t := bytes.As(elem)
		n := t.Lanes()
		for which := range 2 {
			binary := func(stem string, source func(j int) int) {
				name := fmt.Sprint(stem, which+1)
				add(t, source, func(s selector, x, y arg) arg { return s.compute(name, t, x.as(t), y.as(t)) })
			}
			binary("zip", func(j int) int { return which*n/2 + j/2 + j%2*n })
			binary("uzp", func(j int) int { return 2*j + which })
			binary("trn", func(j int) int { return j&^1 + which + j%2*n })
		}
		for lane := range n {
			add(t, func(int) int { return lane }, func(s selector, x, _ arg) arg { return s.compute("dup", t, x.lane(t, lane)) })
		}
		for bits := 2 * t.Bits(); bits <= 64; bits *= 2 {
			name := fmt.Sprint("rev", bits)
			add(t, func(j int) int { return j ^ int(bits/t.Bits()-1) }, func(s selector, x, _ arg) arg { return s.compute(name, t, x.as(t)) })
		}
	}
	for first := 1; first < 16; first++ {
		add(bytes, func(j int) int { return first + j }, func(s selector, x, y arg) arg { return s.compute("ext", bytes, x, y, number(int64(first))) })
	}
	return list
})

// gives reports whether a shuffle of the registers with some numbers has a pattern.
func (sh shuffle) gives(p pattern, registers [2]int) bool {
	for i, source := range p {
		if from := sh.pattern[i]; source != 16*registers[from/16]+from%16 {
			return false
		}
	}
	return true
}

func (s selector) permute(in *ir.Instr) arg {
	t, lanes := in.Result().Type, in.Pattern()
	sources := [2]arg{s.reg(in.Args[0]).as(bytes), s.reg(in.Args[1]).as(bytes)}
	p := bytePattern(t, len(lanes), func(j int) int {
		if lanes[j] < len(lanes) {
			return lanes[j]
		} else if sources[0] == sources[1] {
			return lanes[j] - len(lanes)
		}
		return lanes[j] - len(lanes) + bytes.As(t).Lanes()
	})
	for _, sh := range shuffles() {
		for _, registers := range [...][2]int{{0, 1}, {1, 0}, {0, 0}, {1, 1}} {
			if sh.gives(p, registers) {
				return sh.emit(s, sources[registers[0]], sources[registers[1]])
			}
		}
	}
	if result := s.insertion(t, p, sources); result != noRule {
		return result
	}
	return s.lookup(p, sources)
}

// insertion is for a pattern that leaves all but one lane of a register as they are.
func (s selector) insertion(t ir.Type, p pattern, sources [2]arg) arg {
	size := int(t.Elem().Size())
	for register, source := range sources {
		var moved []int
		for i := 0; i < len(p); i += size {
			if p[i] != 16*register+i {
				moved = append(moved, i)
			}
		}
		if from := p[moved[0]]; len(moved) == 1 && from != ir.ZeroLane {
			return s.update("ins", source.lane(t, moved[0]/size), sources[from/16].lane(t, from%16/size))
		}
	}
	return noRule
}

// lookup takes any pattern. A table of two registers would need them to be neighbours, so each has an instruction.
func (s selector) lookup(p pattern, sources [2]arg) arg {
	inPlace := true
	for i, source := range p {
		inPlace = inPlace && source%16 == i
	}
	if inPlace {
		return s.blend(s.lanes(bytes, func(j int) int64 { return -int64(p[j%len(p)] / 16) }), sources[1], sources[0])
	}
	indices := func(register int) arg {
		return s.lanes(bytes, func(j int) int64 { return int64(p[j%len(p)] - 16*register) })
	}
	if !slices.ContainsFunc(p, func(source int) bool { return 0 <= source && source < 16 }) {
		return s.compute("tbl", bytes, sources[1].inBraces(), indices(1))
	}
	result := s.compute("tbl", bytes, sources[0].inBraces(), indices(0))
	if slices.Max(p) >= 16 {
		return s.update("tbx", result, sources[1].inBraces(), indices(1))
	}
	return result
}
