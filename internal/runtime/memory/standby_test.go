package memory

import (
	"runtime"
	"slices"
	"testing"
)

// acquire starts a writer of some spans, and returns once it is asleep. The channel then gets what Acquire reports.
func acquire(t *testing.T, s *Space, writes []Span) (*request, <-chan bool) {
	standing := func() ticket {
		claims.Lock()
		defer claims.Unlock()
		return claims.standby.last
	}
	r, table, before, result := enqueue(t, s, 0, nil, writes), s.Table(), standing(), make(chan bool, 1)
	go func() { result <- r.Acquire(table) }()
	for standing() == before {
		runtime.Gosched()
	}
	return r, result
}

func TestOnlyTheFirstWaiterIsQueued(t *testing.T) {
	s, all := hostSpace(t), rowsOf(1, 8)
	holder := enqueue(t, s, 0, nil, all)
	var waiters []*request
	var results []<-chan bool
	for range 20 {
		r, result := acquire(t, s, all)
		waiters, results = append(waiters, r), append(results, result)
	}
	passing := enqueue(t, s, 0, nil, all)
	if passing.blocker != &waiters[0].Claim {
		t.Error("a new claim should wait for the first waiter alone")
	}
	passing.Release()
	holder.Release()
	for i, r := range waiters {
		if !<-results[i] || slices.ContainsFunc(results[i+1:], func(later <-chan bool) bool { return len(later) > 0 }) {
			t.Fatalf("waiter %d is not served in its order", i)
		}
		r.Release()
	}
}

func TestWaitersForOtherMemoryGoOn(t *testing.T) {
	s, rows := hostSpace(t), rowsOf(2, 8)
	long, short := enqueue(t, s, 0, nil, rows[:1]), enqueue(t, s, 0, nil, rows[1:])
	stuck, stuckResult := acquire(t, s, rows[:1])
	free, freeResult := acquire(t, s, rows[1:])
	if short.Release(); !<-freeResult || len(stuckResult) > 0 {
		t.Error("the wrong waiter went on")
	}
	long.Release()
	<-stuckResult
	free.Release()
	stuck.Release()
}

func TestStandbyNoticesANewTable(t *testing.T) {
	s, rows := hostSpace(t), rowsOf(2, 8)
	holder := enqueue(t, s, 0, nil, rows[:1])
	first, firstResult := acquire(t, s, rows[:1])
	_, secondResult := acquire(t, s, rows[:1])
	mustMap(t, s, true, false, rows[1])
	if holder.Release(); !<-firstResult || <-secondResult {
		t.Error("only the waiter that has kept its place may use the old table")
	}
	first.Release()
}

func TestCloseWaitsForStandby(t *testing.T) {
	var s Space
	all := rowsOf(1, 8)
	holder := enqueue(t, &s, 0, nil, all)
	first, firstResult := acquire(t, &s, all)
	second, secondResult := acquire(t, &s, all)
	closed := make(chan error, 1)
	go func() { closed <- s.Close() }()
	for s.pin() == nil {
		s.unpin()
		runtime.Gosched()
	}
	holder.Release()
	<-firstResult
	if first.Release(); !<-secondResult || len(closed) > 0 {
		t.Error("a claim that was standing by was not granted before Close")
	}
	second.Release()
	check(t, <-closed)
}
