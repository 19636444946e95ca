package ir

import "slices"

// A Table maps the values, or the instructions, of one function to something. It is a map
// that goes by their numbers, and so is far quicker to fill. The zero Table is empty.
type Table[K Node, V any] struct {
	dense []tableEntry[K, V]
	other map[K]V // for keys whose number is taken, as by one of another function
	// filled lists the places that have been set, if the table is of a TablePool.
	filled []int32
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
func ValueTable[V any](f *Func) Table[*Value, V] {
	return Table[*Value, V]{dense: make([]tableEntry[*Value, V], f.values+1)}
}

// InstrTable returns one that has room for its instructions.
func InstrTable[V any](f *Func) Table[*Instr, V] {
	return Table[*Instr, V]{dense: make([]tableEntry[*Instr, V], f.instrs+1)}
}

// Lookup returns what a key has been given, if anything.
func (t *Table[K, V]) Lookup(key K) (value V, ok bool) {
	if n := key.number(); n > 0 && int(n) < len(t.dense) && t.dense[n].key == key {
		return t.dense[n].value, true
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
	var none K
	n := int(key.number())
	if n >= len(t.dense) {
		t.dense = slices.Grow(t.dense, max(n+1-len(t.dense), len(t.dense)))
		t.dense = t.dense[:cap(t.dense)]
	}
	if e := &t.dense[n]; n > 0 && (e.key == key || e.key == none) {
		if t.filled != nil && e.key == none {
			t.filled = append(t.filled, int32(n))
		}
		if e.key, e.value = key, value; t.other != nil {
			delete(t.other, key)
		}
		return
	}
	if t.other == nil {
		t.other = map[K]V{}
	}
	t.other[key] = value
}

// Delete takes a key's value away.
func (t *Table[K, V]) Delete(key K) {
	if n := key.number(); int(n) < len(t.dense) && t.dense[n].key == key {
		t.dense[n] = tableEntry[K, V]{}
	}
	delete(t.other, key)
}
