package combine

import (
	"math/rand/v2"
	"testing"

	"github.com/throng/throng/internal/ir"
)

// Constants fold as they are built. The largest multiples are where an error would show first.
func TestFloatQuotients(t *testing.T) {
	rng, b := rand.New(rand.NewPCG(1, 2)), ir.NewBuilder("", nil, nil)
	for range 10000 {
		d := 1 + rng.Int64N(1<<(1+rng.IntN(24)))
		top := maxDividend - maxDividend%d
		for _, x := range []int64{0, min(d, top), maxDividend, top, top - 1, -top, 1 - top} {
			if got := floatQuotient(b, b.Const(ir.I32, x), b.Const(ir.I32, d)); !got.Is(x / d) {
				t.Fatalf("%d / %d: got %d", x, d, got.Bits)
			}
		}
	}
}
