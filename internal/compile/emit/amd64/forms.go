package amd64

// Reading the table of encodings.

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

//go:embed forms.txt
var formsText string

type wBit uint8

const (
	wOfOperands wBit = iota
	w0
	w1
	w1UnderEVEX
)

// A form is one encoding of a mnemonic.
type form struct {
	name, evexName    string
	operands          []string
	legacy, vex, evex bool
	prefix, opcodeMap byte // as VEX numbers them
	opcode            byte
	extension         byte // of the opcode, in ModRM.reg
	w                 wBit
	long              bool // sets VEX.L whatever its operands
}

// The prefixes and maps, in VEX's order.
var (
	prefixBytes = [...]byte{0, 0x66, 0xf3, 0xf2}
	mapBytes    = [...]string{"", "\x0f", "\x0f\x38", "\x0f\x3a"}
)

// conditionNames are by code.
var conditionNames = [...]string{"o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"}

// forms gives a mnemonic's, of which the first that fits is used.
var forms = sync.OnceValue(func() map[string][]*form {
	table := make(map[string][]*form, 400)
	add := func(f form) { table[f.name] = append(table[f.name], &f) }
	for line := range strings.Lines(formsText) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			parseForms(words, add)
		}
	}
	for code, name := range conditionNames {
		add(form{name: "set" + name, operands: []string{"gn"}, legacy: true, opcodeMap: 1, opcode: 0x90 + byte(code)})
		add(form{name: "cmov" + name, operands: []string{"gr", "gm"}, legacy: true, opcodeMap: 1, opcode: 0x40 + byte(code)})
	}
	return table
})

func parseForms(words []string, add func(form)) {
	f := form{legacy: words[2] == "L", vex: words[2][0] == 'V', evex: strings.HasSuffix(words[2], "E")}
	f.name, f.evexName, _ = strings.Cut(words[0], "/")
	if words[1] != "-" {
		f.operands = strings.Split(words[1], ",")
	}
	encoding := words[3:]
	if last := encoding[len(encoding)-1]; last[0] == '/' {
		f.extension, encoding = last[1]-'0', encoding[:len(encoding)-1]
	}
	for _, word := range encoding[:len(encoding)-1] {
		f.setField(word)
	}
	stem, opcodes := f.name[:len(f.name)-1], strings.Split(encoding[len(encoding)-1], ",")
	variant := func(name, opcode string, prefix byte, w wBit) {
		if code, err := strconv.ParseUint(opcode, 16, 8); err == nil {
			v := f
			v.name, v.opcode, v.prefix, v.w = name, byte(code), prefix, w
			add(v)
		}
	}
	switch f.name[len(stem)] {
	case '*':
		variant(stem+"ps", opcodes[0], 0, w0)
		variant(stem+"pd", opcodes[0], 1, w1UnderEVEX)
		variant(stem+"ss", opcodes[0], 2, w0)
		variant(stem+"sd", opcodes[0], 3, w1UnderEVEX)
	case '@':
		variant(stem+"w", opcodes[0], f.prefix, w0)
		variant(stem+"d", opcodes[1], f.prefix, w0)
		variant(stem+"q", opcodes[2], f.prefix, w1UnderEVEX)
	case '#':
		variant(stem+"b", opcodes[0], 1, w0)
		variant(stem+"w", opcodes[0], 0, w0)
		variant(stem+"d", opcodes[0], 1, w1)
		variant(stem+"q", opcodes[0], 0, w1)
	default:
		variant(f.name, opcodes[0], f.prefix, f.w)
	}
}

func (f *form) setField(word string) {
	switch word {
	case "66":
		f.prefix = 1
	case "F3":
		f.prefix = 2
	case "F2":
		f.prefix = 3
	case "0F":
		f.opcodeMap = 1
	case "0F38":
		f.opcodeMap = 2
	case "0F3A":
		f.opcodeMap = 3
	case "W0":
		f.w = w0
	case "W1":
		f.w = w1
	case "WE":
		f.w = w1UnderEVEX
	case "L1":
		f.long = true
	default:
		panic(fmt.Sprintf("forms.txt: %s has the field %s", f.name, word))
	}
}
