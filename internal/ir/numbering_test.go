package ir

import (
	"fmt"
	"slices"
	"testing"
)

// A lookup walks a chain, so many expressions with one hash make building quadratic.
func TestAttributesSpreadHashes(t *testing.T) {
	const n = 1000
	for name, attrs := range map[string]func(i int) Attrs{
		"numbers": func(i int) Attrs { return Attrs{Imm: int64(i)} },
		"roots":   func(int) Attrs { return Attrs{Root: &Root{}} },
		"texts":   func(i int) Attrs { return Attrs{Sym: fmt.Sprint(i, " is followed by a long and common ending")} },
	} {
		kept, chains := make([]Attrs, n), make([]int, 1024)
		for i := range kept {
			kept[i] = attrs(i)
			chains[int(hashOf(Addr, Ptr, &kept[i], nil)%1024)]++
		}
		if longest := slices.Max(chains); longest > 20 {
			t.Errorf("%d of %d %s share a chain", longest, n, name)
		}
	}
}
