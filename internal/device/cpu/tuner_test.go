package cpu

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/vector"
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/ir"
)

// A trial has plans that take the time of a synctest bubble. Each is named by its options, end to end.
type trial struct {
	costs    map[string]time.Duration // of a thread
	uneven   bool                     // later threads have more to do
	failing  string
	runs     []int // by thread
	compiled []string
	last     string
}

func (r *trial) build(overrulings []opt.Overruling) *build {
	name := ""
	for _, o := range overrulings {
		name += string(o.Option)
	}
	r.compiled = append(r.compiled, name)
	needs := vector.Needs{Lanes: 8, Gang: 8, GroupSize: 1, Cost: 1, Checks: []*ir.Instr{{Attrs: ir.Attrs{Sym: name}}}}
	b := &build{overrulings: overrulings, took: time.Millisecond, reorders: name == "r"}
	for _, o := range "abr" {
		if _, ok := r.costs[name+string(o)]; ok {
			b.alternatives = append(b.alternatives, opt.Overruling{Option: opt.Option(o)})
		}
	}
	b.program = newProgram(needs, func(_ *abi.Worker, l *backend.Launch) {
		var work time.Duration
		for i := blockOf(l).only.Next; i < blockOf(l).only.End; i++ {
			if r.runs[i], work = r.runs[i]+1, work+1; r.uneven {
				work += time.Duration(3 * i / int64(len(r.runs)))
			}
		}
		if time.Sleep(work * r.costs[name]); name == r.failing && name != "" {
			blockOf(l).Status = abi.Failed
		}
		r.last = name
	})
	return b
}

func (r *trial) start(threads int) (*program, *backend.Launch) {
	r.runs = make([]int, threads)
	first := r.build(nil)
	first.tuner = &tuner{champion: first, compile: r.build, decided: func(*build, bool) {}}
	first.tuner.best.Store(first.program)
	return first.program, &backend.Launch{Shape: driver.Shape{Size: [3]int{threads, 1, 1}}}
}

func TestTuner(t *testing.T) {
	type costs = map[string]time.Duration
	endless := costs{}
	for name, cost := "", time.Duration(4000); cost > 100; name, cost = name+"a", cost*4/5 {
		endless[name] = cost
	}
	for _, c := range []struct {
		name    string
		trial   trial
		threads int
		best    string
		trials  int
	}{
		{"the second is faster", trial{costs: costs{"": 100, "a": 150, "b": 80}}, 1000, "b", 2},
		{"and then again", trial{costs: costs{"": 100, "a": 80, "aa": 60, "aaa": 70}}, 1000, "aa", 3},
		{"what has lost is not tried again", trial{costs: costs{"": 100, "a": 150, "b": 80, "ba": 10}}, 1000, "b", 2},
		{"hardly faster", trial{costs: costs{"": 100, "a": 99}}, 1000, "", 1},
		{"uneven work hides neither", trial{costs: costs{"": 100, "a": 110, "b": 90}, uneven: true}, 1000, "b", 2},
		{"long launches", trial{costs: costs{"": 1000, "a": 50_000, "b": 500}}, 10_001, "b", 2},
		{"a sum would change", trial{costs: costs{"": 100, "r": 10}}, 1000, "", 1},
		{"brief launches", trial{costs: costs{"": 2, "a": 1}}, 1000, "", 0},
		{"too few threads to halve", trial{costs: costs{"": 100_000, "a": 1}}, 100, "", 0},
		{"trials are few", trial{costs: endless}, 1000, "aaaaaaaa", maxTrials},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p, l := c.trial.start(c.threads)
				for n := 1; n <= 300; n++ {
					if failure, err := p.Run(l); failure != nil || err != nil {
						t.Fatal(failure, err)
					}
					if i := slices.IndexFunc(c.trial.runs, func(runs int) bool { return runs != n }); i >= 0 {
						t.Fatalf("thread %d has run %d times in %d launches", i, c.trial.runs[i], n)
					}
				}
				if c.trial.last != c.best || len(c.trial.compiled) != 1+c.trials {
					t.Errorf("ends with %q after %q, want %q after %d trials", c.trial.last, c.trial.compiled, c.best, c.trials)
				}
			})
		})
	}
}

func TestAChallengerReportsItsOwnFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &trial{costs: map[string]time.Duration{"": 1000, "a": 500}, failing: "a"}
		p, l := r.start(1000)
		for range 10 {
			if failure, _ := p.Run(l); failure != nil {
				if failure.Check.Sym != "a" {
					t.Errorf("the check is that of plan %q", failure.Check.Sym)
				}
				return
			}
		}
		t.Error("no launch has failed")
	})
}
