package all

// Spreading a node's processes over its GPUs.

import (
	"slices"

	"github.com/throng/throng/internal/device/gpu"
)

// rotated returns ranked candidates in the order for a local rank: those that are
// as good as the best GPU take turns at its place, and the rest stay where they are.
func rotated(candidates []gpu.Candidate, rank int) []gpu.Candidate {
	var places []int
	for i, c := range candidates {
		if c.GPU && c.Unusable == nil && (places == nil || equallyGood(candidates[places[0]], c)) {
			places = append(places, i)
		}
	}
	result := slices.Clone(candidates)
	for k, i := range places {
		result[i] = candidates[places[(k+rank%len(places))%len(places)]]
	}
	return result
}

// equallyGood keeps ranks off a card that is there only for a display. A version
// includes the driver and, for CUDA, the architecture. Cards of one model differ
// a little in memory, with error correction for one.
func equallyGood(a, b gpu.Candidate) bool {
	return a.Backend == b.Backend && a.Version == b.Version && shortfall(a) == shortfall(b) &&
		4*min(a.Memory, b.Memory) >= 3*max(a.Memory, b.Memory)
}
