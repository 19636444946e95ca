//go:build linux || darwin

package jit

// macOS's hardened runtime lets a program make unsigned code executable, and kills
// it when that runs, unless it has an entitlement. So the signature is read first.

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

const entitlement = "com.apple.security.cs.allow-unsigned-executable-memory"

// From XNU's sys/syscall.h, sys/codesign.h and kern/cs_blobs.h.
const (
	sysCsops                           = 169
	csOpsStatus, csOpsEntitlementsBlob = 0, 7
	csRuntime                          = 0x10000
)

var checkSignature = sync.OnceValue(func() error {
	if runtime.GOOS != "darwin" {
		return nil
	}
	// A failure leaves zeros: no flags, or no entitlements.
	csops := func(operation uintptr, result unsafe.Pointer, size int) {
		_, _, _ = unix.Syscall6(sysCsops, uintptr(os.Getpid()), operation, uintptr(result), uintptr(size), 0, 0)
	}
	var flags uint32
	plist := make([]byte, 64<<10)
	csops(csOpsStatus, unsafe.Pointer(&flags), 4)
	csops(csOpsEntitlementsBlob, unsafe.Pointer(&plist[0]), len(plist))
	return judgeSignature(flags, plist)
})

func judgeSignature(flags uint32, plist []byte) error {
	const allowing = `<key>(` + entitlement + `|com.apple.security.cs.disable-executable-page-protection)</key>\s*<true\s*/>`
	if flags&csRuntime == 0 || regexp.MustCompile(allowing).Match(plist) {
		return nil
	}
	return fmt.Errorf("%w (the program is signed for the hardened runtime, without the entitlement %s)", ErrForbidden, entitlement)
}
