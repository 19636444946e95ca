package ir

import "slices"

// A Table maps the values, or the instructions, of one function to something. It goes by their
// numbers, and so is far quicker than a map: a sparse set, after Briggs and Torczon, "An efficient
// representation for sparse sets" (1993). The zero Table is empty.
type Table[K Node, V any] struct {
	places  []int32 // in entries, by number; anything for a key that has none
	entries []tableEntry[K, V]
	other   map[K]V // for keys whose number is taken, as by one of another function
}

// A Node is a value or an instruction.
type Node interface {
	comparable
	number() int32
}

func (v *Value) number() int32 { return v.id }

func (in *Instr) number() int32 {
	if in == nil {
		return 0
	}
	return in.id
}

type tableEntry[K Node, V any] struct {
	key   K
	value V
}

// ValueTable returns a table that has room for all of f's values.
func ValueTable[V any](f *Func) Table[*Value, V] { return newTable[*Value, V](f.values) }

// InstrTable returns one that has room for its instructions.
func InstrTable[V any](f *Func) Table[*Instr, V] { return newTable[*Instr, V](f.instrs) }

func newTable[K Node, V any](n int32) Table[K, V] {
	return Table[K, V]{places: make([]int32, n+1), entries: make([]tableEntry[K, V], 0, n)}
}

// at returns the entry of the key that has a number, if there is one, and otherwise any or nil.
func (t *Table[K, V]) at(number int32) *tableEntry[K, V] {
	if int(number) < len(t.places) && int(t.places[number]) < len(t.entries) {
		return &t.entries[t.places[number]]
	}
	return nil
}

// Lookup returns what a key has been given, if anything.
func (t *Table[K, V]) Lookup(key K) (value V, ok bool) {
	if e := t.at(key.number()); e != nil && e.key == key {
		return e.value, true
	} else if t.other != nil {
		value, ok = t.other[key]
	}
	return value, ok
}

// Get returns that, or zero.
func (t *Table[K, V]) Get(key K) V {
	value, _ := t.Lookup(key)
	return value
}

// Set gives a key a value.
func (t *Table[K, V]) Set(key K, value V) {
	const least = 64
	n := key.number()
	switch e := t.at(n); {
	case e != nil && e.key == key:
		e.value = value
	case e != nil && e.key.number() == n:
		if t.other == nil {
			t.other = map[K]V{}
		}
		t.other[key] = value
	default:
		if int(n) >= len(t.places) {
			t.places = append(t.places, make([]int32, max(int(n)+1, least))...)
		}
		if len(t.entries) == cap(t.entries) {
			t.entries = slices.Grow(t.entries, max(len(t.entries), 8))
		}
		t.places[n], t.entries = int32(len(t.entries)), append(t.entries, tableEntry[K, V]{key, value})
		if t.other != nil {
			delete(t.other, key)
		}
	}
}

// Delete takes a key's value away.
func (t *Table[K, V]) Delete(key K) {
	if e := t.at(key.number()); e != nil && e.key == key {
		last := &t.entries[len(t.entries)-1]
		t.places[last.key.number()] = t.places[key.number()]
		*e = *last
		*last, t.entries = tableEntry[K, V]{}, t.entries[:len(t.entries)-1]
	} else if t.other != nil {
		delete(t.other, key)
	}
}
