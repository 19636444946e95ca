package arm64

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

// elementLetters are by the logarithm of the bytes.
const elementLetters = "bhsdq"

// A form is one encoding of a mnemonic.
type form struct {
	name     string
	fields   []field
	word     uint32
	elements uint8 // the sum of their sizes
	sizeAt   uint8 // the bit at which the element's size is added, or 0
	length   uint8 // that a V must have, or 0
}

// A field says what an operand may be, and where it goes.
type field struct {
	class     byte   // of a register or an address
	places    uint32 // a register's number is multiplied by this
	size      uint8  // of what is at an address
	immediate immediateField
}

// forms gives a mnemonic's, of which the first that fits is used.
var forms = sync.OnceValue(func() map[string][]*form {
	table := make(map[string][]*form, 200)
	add := func(f form) { table[f.name] = append(table[f.name], &f) }
	for line := range strings.Lines(formsText) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		f := parseForm(words)
		if stem, halves := strings.CutSuffix(f.name, "%"); halves {
			f.name, f.length = stem, 8
			add(f)
			f.name, f.length = stem+"2", 16
		}
		add(f)
	}
	return table
})

func parseForm(words []string) form {
	f := form{name: words[0], word: uint32(parseNumber(words[3], 16))}
	for _, letter := range strings.Trim(words[1], "-") {
		f.elements |= 1 << strings.IndexRune(elementLetters, letter)
	}
	if words[2] != "-" {
		for word := range strings.SplitSeq(words[2], ",") {
			f.fields = append(f.fields, parseField(word))
		}
	}
	if len(words) > 4 {
		f.sizeAt = uint8(parseNumber(words[4], 10))
	}
	return f
}

func parseField(word string) field {
	if immediate := immediateFields[word]; immediate != nil {
		return field{immediate: immediate}
	}
	f := field{class: word[0]}
	if f.class == 'M' || f.class == 'N' {
		f.size = uint8(parseNumber(word[1:], 10))
		return f
	}
	for _, place := range word[1:] {
		f.places |= 1 << [...]int{0, 5, 10, 16}[strings.IndexRune("dnam", place)]
	}
	return f
}

func parseNumber(word string, base int) uint64 {
	n, err := strconv.ParseUint(word, base, 32)
	if err != nil {
		panic(fmt.Sprint("forms.txt: ", err))
	}
	return n
}
