package cpu

// Telling from noisy times whether one program is faster than another.

import (
	"math"
	"time"
)

const (
	// A challenger wins a round by taking less than this share of the champion's time.
	margin = 0.97
	// It must win roundsToWin before it has lost roundsToLose.
	roundsToWin, roundsToLose = 3, 2
	// hopeless is too slow for uneven work to be the reason.
	hopeless = 4
	// coldTime is long beside the faults and misses of a program's first run.
	coldTime = 500 * time.Microsecond
)

// A contest has rounds of two heats. In a heat each program runs one of two neighbouring stretches
// of a launch, and in the next they change sides, so that it does not matter which has more work.
type contest struct {
	warm      bool
	firstHeat float64 // the challenger's time over the champion's, or 0 between rounds
	won, lost int
}

// challengerLeads reports whether it takes the first stretch of the next heat.
func (c *contest) challengerLeads() bool { return c.firstHeat != 0 }

func (c *contest) record(champion, challenger time.Duration) {
	ratio, cold := float64(max(challenger, 1))/float64(max(champion, 1)), !c.warm && champion < coldTime
	switch c.warm = true; {
	case cold:
		return
	case c.firstHeat == 0 && ratio < hopeless:
		c.firstHeat = ratio
		return
	case c.firstHeat != 0 && math.Sqrt(c.firstHeat*ratio) < margin:
		c.won++
	default:
		c.lost++
	}
	c.firstHeat = 0
}

func (c *contest) isOver() bool { return c.isWon() || c.lost == roundsToLose }

func (c *contest) isWon() bool { return c.won == roundsToWin }
