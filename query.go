package throng

// Answering the questions of throng's own libraries.

import "github.com/throng/throng/internal/runtime/query"

func init() {
	query.Of = func(h query.Handle) query.Device {
		d := h.(*Device)
		return query.Device{Compiles: d.compiled != nil, SlowBarriers: d.slowBarriers, Space: d.space}
	}
}
