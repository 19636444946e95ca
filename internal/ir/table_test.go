package ir

import (
	"math/rand/v2"
	"testing"
)

// Values of several functions, and those made by hand, have the same numbers.
func TestTableIsAMap(t *testing.T) {
	keys := []*Value{{}, {}}
	for range 3 {
		b := NewBuilder("", nil, nil)
		for i := range 20 {
			keys = append(keys, b.Int(int64(i)))
		}
	}
	var table Table[*Value, int]
	rng, want := rand.New(rand.NewPCG(1, 1)), map[*Value]int{}
	for i := range 20000 {
		key := keys[rng.IntN(len(keys))]
		_, has := want[key]
		if got, ok := table.Lookup(key); got != want[key] || ok != has {
			t.Fatalf("step %d: got %d, %t; want %d, %t", i, got, ok, want[key], has)
		}
		if rng.IntN(2) == 0 {
			table.Set(key, i)
			want[key] = i
		} else {
			table.Delete(key)
			delete(want, key)
		}
	}
}
