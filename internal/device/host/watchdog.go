package host

// The timer that notices a launch which is stuck in slow threads, and that ends
// a coroutine which is no longer used. Setting a timer costs too much for each
// launch, and may wake a thread, so it ticks for as long as launches keep coming.

import "time"

const (
	// tickTime is the resolution of Go's timers.
	tickTime = time.Millisecond
	// idleTicks is how long a coroutine is kept.
	idleTicks = 20
)

// A watchdog belongs to its Launcher's lock.
type watchdog struct {
	timer   *time.Timer
	armed   bool
	running bool // a launch is
	ticks   int  // since that changed
}

func (l *Launcher) addWatchdog() {
	l.watchdog = &watchdog{timer: time.AfterFunc(time.Hour, l.tick)}
	l.watchdog.timer.Stop()
}

// setRunning brackets the caller's part of a launch.
func (l *Launcher) setRunning(running bool) {
	w := l.watchdog
	if w == nil {
		return
	}
	l.mu.Lock()
	if w.running, w.ticks = running, 0; !w.armed {
		w.arm()
	}
	l.mu.Unlock()
}

func (w *watchdog) arm() {
	w.armed = true
	w.timer.Reset(tickTime)
}

func (l *Launcher) tick() {
	l.mu.Lock()
	defer l.mu.Unlock()
	w := l.watchdog
	w.armed = false
	switch w.ticks++; {
	case w.running && w.ticks > 1:
		if l.alone {
			l.own.halt()
			l.recruitLocked()
		}
	case w.ticks <= idleTicks:
		w.arm()
	case l.kept.stop != nil:
		l.kept.stop()
		l.kept = coroutine{}
	}
}
