//go:build unix

// This file tests that signals reach the go command.

package toolchain

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func TestSignalIsPassedOn(t *testing.T) {
	signals, stop := holdSignals()
	defer stop()
	if err := syscall.Kill(os.Getpid(), syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := runWithSignals(exec.Command("/bin/sleep", "60"), signals); fmt.Sprint(err) != "signal: terminated" {
		t.Errorf("the child ended with %v, want SIGTERM", err)
	}
}
