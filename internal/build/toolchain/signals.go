// This file passes signals on to the go command, which decides what they mean.
// This process outlives it, to remove the overlay.

package toolchain

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// holdSignals diverts the signals that would end this process, until stop is called.
func holdSignals() (signals <-chan os.Signal, stop func()) {
	fatal := []os.Signal{os.Interrupt, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGTERM}
	held := make(chan os.Signal, len(fatal))
	for _, s := range fatal {
		if !signal.Ignored(s) { // as under nohup, which the go command must inherit
			signal.Notify(held, s)
		}
	}
	return held, func() { signal.Stop(held) }
}

func runWithSignals(cmd *exec.Cmd, signals <-chan os.Signal) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case s := <-signals:
			_ = cmd.Process.Signal(s) // it may have ended, and on Windows the console has told it
		case err := <-done:
			return err
		}
	}
}
