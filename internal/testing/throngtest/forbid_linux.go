package throngtest

// A process that may not make code, as under systemd's MemoryDenyWriteExecute.

import (
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// WithoutExecutableMemory runs f in a child process where mprotect refuses PROT_EXEC.
func WithoutExecutableMemory(t *testing.T, f func()) {
	t.Helper()
	const load, equal, hasBits, verdict = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JSET, unix.BPF_RET
	const number, thirdArgument = 0, 32 // in seccomp_data
	action := uint32(unix.SECCOMP_RET_ERRNO)
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_GET_ACTION_AVAIL, 0, uintptr(unsafe.Pointer(&action))); errno != 0 {
		t.Skipf("seccomp: %v", errno) // an emulator has none
	}
	if !IsChild(t) {
		Child(t, nil)
		return
	}
	filter := []unix.SockFilter{
		{Code: load, K: number},
		{Code: equal, K: unix.SYS_MPROTECT, Jf: 3},
		{Code: load, K: thirdArgument},
		{Code: hasBits, K: unix.PROT_EXEC, Jf: 1},
		{Code: verdict, K: action | uint32(unix.EPERM)},
		{Code: verdict, K: unix.SECCOMP_RET_ALLOW},
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(program))); errno != 0 {
		t.Fatal(errno)
	}
	f()
}
