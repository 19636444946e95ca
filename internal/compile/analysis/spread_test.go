package analysis

import (
	"testing"

	"github.com/throng/throng/internal/ir"
)

// A loop hands a varying value down a long row of variables, but a Lane stops it.
func TestVaryingSpreadsAsFarAsALane(t *testing.T) {
	const n, stop = 8 * usualPasses, 4 * usualPasses
	b := ir.NewBuilder("", nil, nil)
	var params []*ir.Value
	initial := make([]*ir.Value, n)
	for i := range initial {
		initial[i] = b.Int(0)
	}
	b.Loop(initial, func(p []*ir.Value) []*ir.Value {
		next := append([]*ir.Value{b.Value(ir.ThreadID, ir.I64, ir.Attrs{})}, p[:n-1]...)
		params, next[stop] = p, b.Op(ir.Lane, next[stop])
		return next
	})
	shapes := FindUniformity(b.Finish())
	for i, p := range params {
		if got := shapes.Of(p); got.Varying != (i < stop) {
			t.Errorf("parameter %d is %+v", i, got)
		}
	}
}
