package combine

import (
	"testing"

	"github.com/throng/throng/internal/testing/passtest"
)

func TestPasses(t *testing.T) {
	passtest.Each(t, PairChannels, MergeBytes, JoinBitfields, TransposeLoads, TransposeStores, MergeGathers, Narrow, GroupFields, FindClamps, ByteLanes, Demote, MarkInRange, DivideInFloats, DivideByProduct, SumFields, Reduce)
}
