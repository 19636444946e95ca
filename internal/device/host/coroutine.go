package host

// The caller's part of a launch runs on a coroutine. That is a goroutine of its
// own, which a kernel's runtime.Goexit may end, but the caller switches to it
// directly. The scheduler would wake another thread.

import (
	"iter"
	"runtime"

	"github.com/throng/throng/internal/sys/osthread"
)

// A coroutine leads one launch each time that it is resumed. The zero value is none.
type coroutine struct {
	resume func() (struct{}, bool)
	stop   func()
}

// exited is the panic of a coroutine whose kernel has failed.
type exited struct{}

// lead does the caller's part. Making a coroutine costs five times what using one does, so it is kept if that is allowed.
func (l *Launcher) lead() {
	defer func() {
		if r := recover(); r == (exited{}) {
			l.kept = coroutine{}
		} else if r != nil {
			panic(r)
		}
	}()
	// The runtime throws if a coroutine is resumed under another locking of threads than it was made under.
	if l.watchdog == nil || osthread.MayBeLocked() {
		once, _ := iter.Pull(func(func(struct{}) bool) { l.leadGuarded() })
		once()
		return
	}
	if l.kept.resume == nil {
		l.kept.resume, l.kept.stop = iter.Pull(l.leadEach)
	}
	l.kept.resume()
}

func (l *Launcher) leadEach(yield func(struct{}) bool) {
	defer unlockThread()
	for more := true; more; more = yield(struct{}{}) {
		l.leadGuarded()
		unlockThread()
	}
}

// unlockThread undoes a kernel's runtime.LockOSThread.
func unlockThread() {
	for osthread.MayBeLocked() {
		runtime.UnlockOSThread()
	}
}

// leadGuarded is guard for a coroutine. iter.Pull would pass a Goexit on to
// the caller, but prefers a panic that is raised meanwhile.
func (l *Launcher) leadGuarded() {
	finished := false
	defer func() {
		if !finished {
			l.blame(&l.own.Cursor, recover())
			panic(exited{})
		}
	}()
	l.leadWork()
	finished = true
}
