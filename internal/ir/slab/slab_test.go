package slab

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPiecesAreZeroAndApart(t *testing.T) {
	var pool Pool[int]
	var slabs [3]Slab[int]
	var pieces [len(slabs)][][]int
	rng := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		i := rng.IntN(len(slabs))
		if rng.IntN(20) > 0 {
			piece := slabs[i].Take(&pool, rng.IntN(1<<rng.IntN(11)))
			for j := range piece {
				piece[j] += i + 1
			}
			pieces[i] = append(pieces[i], piece)
			continue
		}
		if slices.ContainsFunc(slices.Concat(pieces[i]...), func(n int) bool { return n != i+1 }) {
			t.Fatalf("the pieces of slab %d hold %v", i, pieces[i])
		}
		slabs[i].Recycle()
		pieces[i] = nil
	}
}
