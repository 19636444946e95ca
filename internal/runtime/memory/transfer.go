package memory

// Push and Pull: moving data while it is mapped.

import (
	"fmt"

	"github.com/throng/throng/internal/device/trace"
)

// A Transfer is a copy of mapped data that has its place in the queue.
type Transfer struct {
	Claim
	space    *Space
	toDevice bool
	moves    []move
	entries  []*entry
}

// NewTransfer queues a transfer. queue is as in Claim.
func (s *Space) NewTransfer(spans []Span, toDevice bool, queue uint64) (*Transfer, error) {
	verb := map[bool]string{true: "Push", false: "Pull"}[toDevice]
	spans = merge(spans)
	for {
		table := s.Table()
		t := &Transfer{Claim: Claim{Queue: queue}, space: s, toDevice: toDevice}
		for _, span := range spans {
			e, err := table.find(span)
			if err != nil {
				return nil, fmt.Errorf("throng: cannot %s data that %w", verb, err)
			} else if e == nil {
				return nil, fmt.Errorf("throng: cannot %s %d bytes that are not mapped on this device; Map them first", verb, span.Size)
			}
			t.moves, t.entries = append(t.moves, move{Span: span, at: e.addressOf(span)}), append(t.entries, e)
		}
		t.AddAll(true, spans)
		if queued, err := s.Enqueue(&t.Claim, table); queued || err != nil {
			return t, err
		}
	}
}

// Run copies, in the claim's turn, and releases the claim.
func (t *Transfer) Run() error {
	defer t.Release()
	for _, e := range t.entries {
		if e.err != nil {
			return e.err
		}
	}
	var err error
	switch {
	case t.space.pool == nil:
	case t.toDevice:
		err = t.space.upload(t.moves, 0, trace.Call("Push", t.Queue))
	default:
		err = t.space.download(t.moves, trace.Call("Pull", t.Queue))
	}
	for i, e := range t.entries {
		e.noteTravel(t.moves[i].Span)
	}
	return err
}
