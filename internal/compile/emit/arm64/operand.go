package arm64

// The operands of instructions, and their text in GNU syntax.

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/throng/throng/internal/compile/emit/mach"
)

// The general registers that have a job. Instructions number both zr and sp 31.
const (
	ip0 mach.Reg = 16 // scratch for addresses
	ip1 mach.Reg = 17 // and for constants
	lr  mach.Reg = 30
	zr  mach.Reg = 31
	sp  mach.Reg = 63
)

type kind uint8

const (
	general kind = iota
	scalar       // the low bytes of a vector register
	vector
	lane
	memory  // at reg + value
	indexed // at reg + index + value; no instruction takes both
	immediate
	floating // an immediate whose value is the bits of a float64
	condition
)

// A modifier shifts or extends a general register, an index or an immediate.
type modifier uint8

const (
	lsl modifier = iota
	lsr
	asr
	uxtw
	sxtw
)

var modifierNames = [...]string{"lsl", "lsr", "asr", "uxtw", "sxtw"}

type operand struct {
	kind
	reg, index mach.Reg
	size       uint8 // in bytes, of a register or of what is at an address
	elem       uint8 // of each lane
	modifier
	amount uint8 // of the shift
	braced bool  // a list of one register
	value  int64 // also the number of a lane
}

func gpr(r mach.Reg, size uint8) operand { return operand{kind: general, reg: r, size: size} }

// whole returns all of a vector register, in lanes of some bytes.
func whole(r mach.Reg, elem uint8) operand {
	return operand{kind: vector, reg: r, size: 16, elem: elem}
}

func imm(value int64) operand { return operand{kind: immediate, value: value} }

func floatImm(x float64) operand { return operand{kind: floating, value: int64(math.Float64bits(x))} }

func when(c mach.Cond) operand { return operand{kind: condition, value: int64(c)} }

func at(base mach.Reg, offset int64, size uint8) operand {
	return operand{kind: memory, reg: base, value: offset, size: size}
}

func (o operand) modified(m modifier, amount uint8) operand {
	o.modifier, o.amount = m, amount
	return o
}

func (o operand) isModified() bool { return o.modifier != lsl || o.amount != 0 }

func (o operand) isExtended() bool { return o.modifier >= uxtw }

func (o operand) isAddress() bool { return o.kind == memory || o.kind == indexed }

func log2(size uint8) uint8 { return uint8(bits.TrailingZeros8(size)) }

func generalName(r mach.Reg, size uint8) string {
	prefix := "x"
	if size == 4 {
		prefix = "w"
	}
	switch r {
	case sp:
		return strings.TrimPrefix(prefix+"sp", "x")
	case zr:
		return prefix + "zr"
	}
	return fmt.Sprint(prefix, r)
}

func (o operand) suffix() string {
	switch {
	case o.amount != 0:
		return fmt.Sprintf(", %s #%d", modifierNames[o.modifier], o.amount)
	case o.isExtended():
		return ", " + modifierNames[o.modifier]
	case o.isModified():
		return fmt.Sprintf(", %s #0", modifierNames[o.modifier])
	}
	return ""
}

func (o operand) vectorName(lanes string) string {
	name := fmt.Sprintf("v%d.%s%c", o.reg, lanes, elementLetters[log2(o.elem)])
	if o.braced {
		return "{" + name + "}"
	}
	return name
}

func (o operand) String() string {
	switch o.kind {
	case general:
		return generalName(o.reg, o.size) + o.suffix()
	case scalar:
		return fmt.Sprintf("%c%d", elementLetters[log2(o.size)], o.reg)
	case vector:
		return o.vectorName(fmt.Sprint(o.size / o.elem))
	case lane:
		return fmt.Sprintf("%s[%d]", o.vectorName(""), o.value)
	case indexed:
		index := gpr(o.index, 8).modified(o.modifier, o.amount)
		if o.isExtended() {
			index.size = 4
		}
		return fmt.Sprintf("[%s, %s]", generalName(o.reg, 8), index)
	case memory:
		return strings.Replace(fmt.Sprintf("[%s, #%d]", generalName(o.reg, 8), o.value), ", #0]", "]", 1)
	case floating:
		if o.value == 0 {
			return "#0.0"
		}
		return fmt.Sprint("#", math.Float64frombits(uint64(o.value)))
	case condition:
		return conditionNames[o.value]
	}
	if uint64(o.value) < 1<<12 {
		return fmt.Sprint("#", o.value, o.suffix())
	}
	return fmt.Sprintf("#%#x%s", uint64(o.value), o.suffix())
}

func text(name string, operands []operand) string {
	words := make([]string, len(operands))
	for i, o := range operands {
		words[i] = o.String()
	}
	return strings.TrimSpace(name + " " + strings.Join(words, ", "))
}
