//go:build !unix

package cpu

import "os/exec"

// cancelWithChildren leaves it at ending the command itself.
func cancelWithChildren(*exec.Cmd) {}
