package arm64

// Writing instructions, with constants, offsets and distances of any size.

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/throng/throng/internal/compile/emit/mach"
)

type assembler struct{ *mach.Code }

func (a assembler) word(word uint32) { a.Bytes = binary.LittleEndian.AppendUint32(a.Bytes, word) }

// op writes an instruction of the table.
func (a assembler) op(name string, operands ...operand) {
	word, ok := encode(name, operands...)
	if !ok {
		panic("emit/arm64 cannot encode " + text(name, operands))
	}
	if a.word(word); a.Listing != nil {
		a.Listf("%s", text(name, operands))
	}
}

// access is op for a load or store at any offset.
func (a assembler) access(name string, operands ...operand) {
	if address := &operands[len(operands)-1]; !fits(name, operands...) {
		base, offset := address.reg, address.value
		if address.reg, address.value = ip0, offset&0xfff; !fits(name, operands...) {
			address.value = 0
		}
		a.addConstant(gpr(ip0, 8), gpr(base, 8), offset-address.value)
	}
	a.op(name, operands...)
}

func (a assembler) addConstant(sum, x operand, n int64) {
	name := "add"
	if n < 0 {
		name, n = "sub", -n
	}
	switch {
	case n>>24 != 0:
		a.moveConstant(ip1, n)
		a.op(name, sum, x, gpr(ip1, 8))
	case n>>12 != 0 && n&0xfff != 0:
		a.op(name, sum, x, imm(n&^0xfff))
		a.op(name, sum, sum, imm(n&0xfff))
	case n != 0 || sum != x:
		a.op(name, sum, x, imm(n))
	}
}

func (a assembler) moveConstant(r mach.Reg, n int64) {
	to := gpr(r, 8)
	if n>>32 == 0 {
		to.size = 4
	}
	// The first instruction fills the other halfwords with zeros or with ones.
	others := func(filler int64) (shifts []uint8) {
		for shift := uint8(0); shift < 8*to.size; shift += 16 {
			if n>>shift&0xffff != filler {
				shifts = append(shifts, shift)
			}
		}
		return shifts
	}
	name, filler, shifts := "movz", int64(0), others(0)
	if fewer := others(0xffff); len(fewer) < len(shifts) {
		name, filler, shifts = "movn", 0xffff, fewer
	}
	switch {
	case len(shifts) == 0:
		a.op(name, to, imm(0))
	case len(shifts) > 1 && fits("orr", to, to, imm(n)):
		a.op("orr", to, gpr(zr, to.size), imm(n))
	default:
		for _, shift := range shifts {
			a.op(name, to, imm(n>>shift&0xffff^filler).modified(lsl, shift))
			name, filler = "movk", 0
		}
	}
}

// moveRepeated fills a vector register with copies of 64 bits, if one instruction can.
func (a assembler) moveRepeated(r mach.Reg, n int64) bool {
	try := func(name string, elem uint8, o operand) bool {
		ok := fits(name, whole(r, elem), o)
		if ok {
			a.op(name, whole(r, elem), o)
		}
		return ok
	}
	if try("movi", 8, imm(n)) || try("fmov", 8, operand{kind: floating, value: n}) {
		return true
	}
	for elem := uint8(4); elem > 0 && n>>(8*elem)<<(64-8*elem) == n<<(64-8*elem); elem /= 2 {
		mask := int64(1)<<(8*elem) - 1
		for shift := uint8(0); shift < 8*elem; shift += 8 {
			rest := mask &^ (0xff << shift)
			if n&rest == 0 && try("movi", elem, imm(n>>shift&0xff).modified(lsl, shift)) ||
				n&rest == rest && try("mvni", elem, imm(^n>>shift&0xff).modified(lsl, shift)) {
				return true
			}
		}
		if elem == 4 && try("fmov", 4, floatImm(float64(math.Float32frombits(uint32(n))))) {
			return true
		}
	}
	return false
}

// loadConstant puts one of the pool in a vector register.
func (a assembler) loadConstant(to operand, from mach.Loc) {
	var bytes [16]byte
	for constant, i := a.Constant(from), 0; i < len(bytes); i++ {
		bytes[i] = constant[i%len(constant)]
	}
	if [8]byte(bytes[:]) == [8]byte(bytes[8:]) && a.moveRepeated(to.reg, int64(binary.LittleEndian.Uint64(bytes[:]))) {
		return
	}
	if to.size = min(to.size, uint8(from.Size)); !a.Far {
		a.Listf("ldr %s, %s+%d", to, mach.Pool, from.At)
		a.relative(0x1c000000|uint32(log2(to.size)-2)<<30|uint32(to.reg), mach.Pool, from.At, short)
		return
	}
	// An image starts a page, so offsets in it will do for addresses.
	start := len(a.Bytes)
	load, _ := encode("ldr", to, at(ip0, 0, to.size))
	a.Listf("adrp x%d, %s+%d", ip0, mach.Pool, from.At)
	a.Listf("ldr %s, [x%d, :lo12:%s+%d]", to, ip0, mach.Pool, from.At)
	a.word(0x90000000 | uint32(ip0))
	a.word(load)
	a.Refer(start, mach.Pool, func(bytes []byte, distance int) {
		offset := start + distance + int(from.At)
		pages := uint32(offset>>12 - start>>12)
		patch(bytes, pages&3<<29|pages>>2<<5)
		patch(bytes[4:], uint32(offset&0xfff)>>log2(to.size)<<10)
	})
}

func patch(bytes []byte, field uint32) {
	binary.LittleEndian.PutUint32(bytes, binary.LittleEndian.Uint32(bytes)|field)
}

// A reach is the field in which an instruction has a distance, counted in words.
type reach struct{ bits, at int }

var short, long = reach{19, 5}, reach{26, 0}

func (r reach) covers(distance int) bool { return -2<<r.bits <= distance && distance < 2<<r.bits }

// relative writes an instruction that refers to some bytes past a label.
func (a assembler) relative(word uint32, l mach.Label, offset int64, r reach) {
	a.Refer(len(a.Bytes), l, func(bytes []byte, distance int) {
		if distance += int(offset); !r.covers(distance) {
			if a.Far {
				panic(fmt.Sprintf("emit/arm64: no branch reaches %d bytes", distance))
			}
			a.OutOfReach = true
		}
		patch(bytes, uint32(distance>>2)&(1<<r.bits-1)<<r.at)
	})
	a.word(word)
}

func (a assembler) Jump(l mach.Label) {
	a.Listf("b %s", l)
	a.relative(0x14000000, l, 0, long)
}

func (a assembler) Call(l mach.Label) {
	a.Listf("bl %s", l)
	a.relative(0x94000000, l, 0, long)
}

func (a assembler) Branch(c mach.Cond, l mach.Label) {
	if back, bound := a.Behind(l); !a.Far || bound && short.covers(-back) {
		a.branch(c, l)
		return
	}
	past := a.NewLabel()
	a.branch(c^1, past)
	a.Jump(l)
	a.Bind(past)
}

// branch is Branch to a label that is near.
func (a assembler) branch(c mach.Cond, l mach.Label) {
	a.Listf("b.%s %s", conditionNames[c], l)
	a.relative(0x54000000|uint32(c), l, 0, short)
}

// branchIfNonzero tests 32 bits, and goes to a label that is near.
func (a assembler) branchIfNonzero(r mach.Reg, l mach.Label) {
	a.Listf("cbnz w%d, %s", r, l)
	a.relative(0x35000000|uint32(r), l, 0, short)
}

func (a assembler) Trap() { a.op("udf", imm(0)) }

func (a assembler) Pad(alignment int) {
	for len(a.Bytes)%alignment != 0 {
		a.op("nop")
	}
}
