package launch

// Launches on a device with memory of its own.

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOnlyWhatIsWrittenComesBack(t *testing.T) {
	r, y, p := acceleratorRig(t, false), []int64{1, 2, 3}, &pair{5, 6}
	r.run(2, axpy(y, 10, []int64{1, 2}))
	r.wantTravel(8*5, 8*3)
	r.run(4, count(p))
	r.wantTravel(8*7, 8*4)
	wantValues(t, append(y, p.first, p.second), 11, 22, 3, 9, 6)
	if _, _, inUse := r.space.Stats(); inUse != 0 {
		t.Errorf("%d bytes are still in use", inUse)
	}
}

// Rows are swapped, emptied and replaced by others that are mapped with them, elsewhere or not
// at all.
func TestRowsAreFoundWhereverTheyAre(t *testing.T) {
	const n, spare = 24, 8
	for seed := range uint64(8) {
		r, random := acceleratorRig(t, false), rand.New(rand.NewPCG(seed, 0))
		arena, want, x := make([]int64, 2*(n+spare)), make([]int64, 2*(n+spare)), make([]int64, n)
		all, order := rowsIn(arena), random.Perm(n+spare)
		pick := func(ids []int) (rows [][]int64) {
			for _, id := range ids {
				rows = append(rows, all[id])
			}
			return rows
		}
		together, apart := r.mapped(pick(order[:n+spare-2])...), r.mapped(all[order[n+spare-2]])
		rows := pick(order[:n])
		for range 30 {
			i, j := random.IntN(n), random.IntN(n+spare)
			order[i], order[j] = order[j], order[i]
			copy(rows, pick(order[:n]))
			if random.IntN(3) == 0 {
				rows[i] = rows[i][:0]
			}
			for k := range x {
				x[k] = random.Int64N(1000)
				want[2*order[k]] += x[k] * int64(len(rows[k]))
			}
			r.run(n, addToRows(rows, x))
		}
		must(t, together.Close())
		must(t, apart.Close())
		wantValues(t, arena, want...)
	}
}

func TestMappedRowsDoNotTravelAgain(t *testing.T) {
	r, arena, x := acceleratorRig(t, false), make([]int64, 40), slices.Repeat([]int64{1}, 20)
	rows := rowsIn(arena)
	m := r.mapped(append(rowsIn(arena), x)...)
	for range 3 {
		r.run(len(rows), addToRows(rows, x))
		slices.Reverse(rows)
	}
	r.wantTravel(8*40, 0)
	must(t, m.Close())
	wantValues(t, arena, slices.Repeat([]int64{3, 0}, 20)...)
}

func TestStrictDeviceNamesWhatWasNotPushed(t *testing.T) {
	r, arena, x := acceleratorRig(t, true), make([]int64, 6), make([]int64, 3)
	r.mapped(arena)
	arena[4] = 1
	wantError(t, r.Launch(threads(1), axpy(x, 1, arena[1:])), "the host has written x[3] and not pushed it")
	wantError(t, r.Launch(threads(1), addToRows(rowsIn(arena), x)), "the host has written rows[2][0] and not pushed it")
}
