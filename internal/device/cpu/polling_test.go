package cpu

import (
	"testing"
	"time"
)

func TestStallsPausePolling(t *testing.T) {
	var p pollPolicy
	at := time.Hour
	wait := func(d, gap time.Duration) {
		at += gap + d
		p.waited(at-d, at)
	}
	for range 100 {
		wait(stall/2, 0)
		if wait(stall, 3*pause); !p.pays(at) {
			t.Fatal("short waits and rare stalls have stopped polling")
		}
	}
	for range stallsTolerated {
		wait(stall, pause/10)
	}
	if p.pays(at+pause/2) || !p.pays(at+2*pause) {
		t.Error("frequent stalls should stop polling for a pause, and no longer")
	}
}

func TestHelpersSeldomLingerInVain(t *testing.T) {
	var p pollPolicy
	lingers := func(gotJob bool) (n int) {
		for range 1000 {
			if p.expectsJob() {
				p.lingered(gotJob)
				n++
			}
		}
		return n
	}
	if sparse, dense := lingers(false), lingers(true); sparse > 100 || dense < 1000-retryEvery {
		t.Errorf("of 1000 helpers, %d linger when launches are far apart, and %d when they come close again", sparse, dense)
	}
}
