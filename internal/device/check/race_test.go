package check_test

import (
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/throng/throng"
)

const (
	idle = iota
	load
	store
	atomicLoad
	atomicAdd
)

type access struct{ kind, cell int }

// A script has, for each thread, some accesses in each of the phases between barriers.
const groups, groupSize, phases, perPhase, cells = 3, 3, 3, 2, 2

type script [groups * groupSize][phases][perPhase]access

// races compares every pair of accesses.
func (s *script) races(shared bool) bool {
	type event struct {
		access
		thread, phase int
	}
	var events []event
	for thread := range s {
		for phase := range phases {
			for _, a := range s[thread][phase] {
				for _, e := range events {
					together := e.thread/groupSize == thread/groupSize
					writes := a.kind == store || a.kind == atomicAdd || e.kind == store || e.kind == atomicAdd
					unordered := together && e.phase == phase || !together && !shared
					if a.kind != idle && a.cell == e.cell && thread != e.thread && writes && unordered && min(a.kind, e.kind) < atomicLoad {
						return true
					}
				}
				if a.kind != idle {
					events = append(events, event{a, thread, phase})
				}
			}
		}
	}
	return false
}

func (s *script) run(dev *throng.Device, shared bool) error {
	global, sums := make([]int32, cells), make([]int32, len(s))
	return dev.Launch(throng.Groups(groups).Of(groupSize), throng.Func(func(t throng.Thread) {
		i, memory := t.Global().X, throng.Shared[[cells]int32](t)[:]
		if !shared {
			memory = global
		}
		for phase := range phases {
			for _, a := range s[i][phase] {
				switch p := &memory[a.cell]; a.kind {
				case load:
					sums[i] += *p
				case store:
					*p = 1
				case atomicLoad:
					sums[i] += atomic.LoadInt32(p)
				case atomicAdd:
					atomic.AddInt32(p, 1)
				}
			}
			t.Barrier()
		}
	}))
}

// The few traces that a shadow keeps find a race exactly when there is one.
func testRaceModel(t *testing.T) {
	dev, random := open(t), rand.New(rand.NewPCG(1, 2))
	verdicts := map[bool]int{}
	for range 10_000 {
		var s script
		threads, usual := 1+random.IntN(len(s)), load+random.IntN(4)
		for range 2 + random.IntN(8) {
			a := access{usual, random.IntN(cells)}
			if random.IntN(3) == 0 {
				a.kind = load + random.IntN(4)
			}
			s[random.IntN(threads)][random.IntN(phases)][random.IntN(perPhase)] = a
		}
		shared := random.IntN(2) == 0
		want, err := s.races(shared), s.run(dev, shared)
		if want != (err != nil) || err != nil && !strings.Contains(err.Error(), "data race on") {
			t.Fatalf("got %v, want a race: %t; shared: %t; script %v", err, want, shared, s)
		}
		verdicts[want]++
	}
	if min(verdicts[false], verdicts[true]) < 1000 {
		t.Errorf("the scripts are lopsided: %v", verdicts)
	}
}
