//go:build unix

package cpu

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren makes a command's cancellation end what it has started too, which is where a compiler does its work.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
