package soft64

// The bounds on which Div and Sqrt rest. Random operands seldom come near them.

import (
	"flag"
	"math"
	"math/bits"
	"testing"
)

var stride = flag.Uint64("stride", 1021, "step between the arguments of the estimates; 1 tries them all")

// across calls check for arguments from first to the last that fits 32 bits, with both sides of each power of two.
func across(first uint64, check func(d uint64)) {
	for ; first < 1<<32; first *= 2 {
		for d := first; d < 2*first; d += *stride {
			check(d)
		}
		check(2*first - 1)
	}
}

var least = 1 - math.Exp2(-28.5)

func TestReciprocal(t *testing.T) {
	across(1<<31, func(d uint64) {
		r := uint64(reciprocal(uint32(d)))
		if r*(d+1) > 1<<63 || float64(r*d) < least*(1<<63) {
			t.Fatalf("reciprocal(%#x) = %#x", d, r)
		}
	})
}

func TestReciprocalRoot(t *testing.T) {
	across(1<<30, func(d uint64) {
		r := uint64(reciprocalRoot(uint32(d)))
		if high, _ := bits.Mul64(r*r, d+1); high >= 1<<30 || float64(r*r)*float64(d) < least*least*(1<<94) {
			t.Fatalf("reciprocalRoot(%#x) = %#x", d, r)
		}
	})
}
