package conformance

// Things that the compiler must keep apart, though it shares memory or names among them where it can.

import (
	"slices"
	"strings"
)

func sharingCases() []Case {
	return []Case{
		indexed("BytesAsText", bytesAsText),
		indexed("OverlappingArrays", overlappingArrays),
		indexed("LookalikeTypes", lookalikeTypes[int]),
		indexed("KeptLoopVariables", keptLoopVariables),
		indexed("KeptRingOfPointers", keptRingOfPointers),
	}
}

func bytesAsText(i int, in []int64, out []int64) {
	const text = "añb€\xff"
	for _, r := range text[i&7:] {
		out[i] = 31*out[i] + int64(r)
	}
	out[i] += int64(strings.IndexRune(text, [...]rune{'b', '€', '\uFFFD', -1}[i&3]))
	b := []byte{'a' + byte(in[i]&1), 'b'}[:1+i&1]
	switch string(b) {
	case "a":
		out[i] += 10
	case "b", "bb":
		out[i] += 20
	}
	out[i] += b2i(string(b[:1]) == string(b[len(b)-1:]))
}

// Both arrays are too large to be held as scalars.
func overlappingArrays(i int, in []int64, out []int64) {
	var a [48]int32
	for k := range a {
		a[k] = int32(in[i]) + int32(k)
	}
	*(*[40]int32)(a[i&3:]) = [40]int32(a[i>>2&7:])
	out[i] = int64(len(slices.Delete(a[:], i&7, 8)))
	for _, v := range a {
		out[i] = 31*out[i] + int64(v)
	}
}

type count = int32

// The name of an embedded alias is part of a type, and a nil in a generic switch has none.
func lookalikeTypes[T any](i int, _ []int64, out []int64) {
	values := [...]any{struct{ int32 }{}, struct{ count }{}}
	switch []T(nil) {
	case nil:
		out[i] = b2i(values[0] == values[i&1])
	default:
		out[i] = -1
	}
}

// Each iteration has a variable of its own, which tables of pointers and closures keep.
func keptLoopVariables(i int, in []int64, out []int64) {
	var pointers [2]*int
	var funcs [2]func() int
	for j := i; j < i+2+int(in[i]&7); j++ {
		pointers[j&1] = &j
		funcs[j&1] = func() int { j += 2; return j }
	}
	first := funcs[i&1]()
	out[i] = int64(first<<32 + *pointers[0]<<16 + *pointers[1])
}

// A pointer that has left the table is still in use when the next value is made.
func keptRingOfPointers(i int, in []int64, out []int64) {
	var start int32
	ring := [2]*int32{&start, &start}
	for k := range 2 + int32(i&7) {
		place := &ring[in[i]>>k&1]
		old := *place
		*place = &start
		next := new(k)
		*next += 3 * *old
		*place = next
	}
	out[i] = int64(*ring[0])<<32 + int64(*ring[1])
}
