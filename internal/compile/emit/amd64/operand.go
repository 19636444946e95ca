package amd64

// The operands of instructions, and their text in Intel's syntax.

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/compile/emit/mach"
)

// The general registers that instructions or the convention name.
const (
	rax mach.Reg = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9

	// none is no index, and pool the base that stands for the constants after the code.
	none, pool mach.Reg = 0xff, 0xfe
)

type kind uint8

const (
	general kind = iota
	vector
	mask
	memory
	immediate
	// A writeMask comes last, and says which lanes of the first operand are written. If its value is 1, the others become zero.
	writeMask
)

// An operand is a register, an immediate, or memory at reg + index*scale + value.
type operand struct {
	kind
	reg, index mach.Reg
	scale      uint8
	size       uint8 // in bytes
	value      int64
}

func gpr(r mach.Reg, size uint8) operand { return operand{kind: general, reg: r, size: size} }

func imm(value int64) operand { return operand{kind: immediate, value: value} }

func at(base mach.Reg, displacement int64, size uint8) operand {
	return operand{kind: memory, reg: base, index: none, value: displacement, size: size}
}

func (o operand) sized(size uint8) operand {
	o.size = size
	return o
}

// operandAt returns some bytes of a location.
func operandAt(l mach.Loc, size uint8) operand {
	switch l.Place {
	case mach.InFrame:
		return at(rsp, l.At, size)
	case mach.InPool:
		return at(pool, l.At, size)
	}
	return operand{kind: kind(l.Class), reg: l.Reg, size: size}
}

func generalName(r mach.Reg, size uint8) string {
	if r >= 8 {
		return fmt.Sprint("r", r, map[uint8]string{1: "b", 2: "w", 4: "d"}[size])
	}
	name := [...]string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}[r]
	if size == 1 {
		return strings.TrimSuffix(name, "x") + "l"
	}
	return map[uint8]string{4: "e", 8: "r"}[size] + name
}

var sizeNames = map[uint8]string{1: "byte", 2: "word", 4: "dword", 8: "qword", 16: "xmmword", 32: "ymmword", 64: "zmmword"}

func (o operand) String() string {
	switch o.kind {
	case general:
		return generalName(o.reg, o.size)
	case vector:
		return fmt.Sprint(sizeNames[max(o.size, 16)][:3], o.reg)
	case mask:
		return fmt.Sprint("k", o.reg)
	case immediate:
		return fmt.Sprint(o.value)
	case writeMask:
		return fmt.Sprintf("{k%d}%s", o.reg, strings.Repeat("{z}", int(o.value)))
	}
	address := "rip+" + mach.Pool.String()
	if o.reg != pool {
		address = generalName(o.reg, 8)
	}
	if o.index != none {
		address += fmt.Sprintf("+%s*%d", generalName(o.index, 8), o.scale)
	}
	if o.value != 0 {
		address += fmt.Sprintf("%+d", o.value)
	}
	if o.size == 0 {
		return "[" + address + "]"
	}
	return fmt.Sprintf("%s ptr [%s]", sizeNames[o.size], address)
}

// The table tells these apart by a suffix, where Intel's syntax does by their operands.
var sizeless = map[string]string{"movb": "mov", "movw": "mov", "movzxb": "movzx", "movzxw": "movzx", "movsxb": "movsx", "movsxw": "movsx"}

func text(name string, operands []operand) string {
	var words []string
	for _, o := range operands {
		if o.kind == writeMask {
			words[0] += o.String()
		} else {
			words = append(words, o.String())
		}
	}
	if plain, ok := sizeless[name]; ok {
		name = plain
	}
	return strings.TrimSpace(name + " " + strings.Join(words, ", "))
}
