// This file puts the driver's error codes into words.

package cuda

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/sys/dl"
)

// A result is a CUresult.
type result int32

// A meaning is what is known about a result.
type meaning struct {
	name string // in cuda.h, after CUDA_ERROR_
	kind error  // if one fits
	text string // if the driver's own is not enough
}

const (
	noCard    = "the driver sees no card; check nvidia-smi and CUDA_VISIBLE_DEVICES"
	reinstall = "reinstall NVIDIA's driver"
	strayed   = "a kernel went astray; remove //throng:unsafe if it has that, and otherwise report a bug"
)

// The results that are ErrDeviceLost are sticky: the context fails all later calls.
var meanings = map[result]meaning{
	2:            {"OUT_OF_MEMORY", driver.ErrOutOfMemory, "the card has no room; close mappings, or stop other programs that use it"},
	4:            {"DEINITIALIZED", driver.ErrDeviceLost, ""},
	34:           {"STUB_LIBRARY", nil, "the library that was loaded is the toolkit's stub, not the driver; take the stubs directory off LD_LIBRARY_PATH"},
	46:           {"DEVICE_UNAVAILABLE", nil, "another process has the card to itself; nvidia-smi shows which"},
	codeNoDevice: {"NO_DEVICE", nil, noCard},
	209:          {"NO_BINARY_FOR_GPU", nil, "the kernel was built for another card; set THRONG_NVRTC to an NVRTC that knows this one"},
	214:          {"ECC_UNCORRECTABLE", driver.ErrDeviceLost, "the card's memory is faulty; see nvidia-smi -q -d ECC"},
	220:          {"NVLINK_UNCORRECTABLE", driver.ErrDeviceLost, ""},
	221:          {"JIT_COMPILER_NOT_FOUND", nil, "the driver lacks its PTX compiler; install an NVRTC that knows this card, or " + reinstall},
	222:          {"UNSUPPORTED_PTX_VERSION", nil, "NVRTC is too new for the driver; update the driver"},
	223:          {"JIT_COMPILATION_DISABLED", nil, "the driver may not compile PTX; unset CUDA_DISABLE_PTX_JIT, or install an NVRTC that knows this card"},
	226:          {"CONTAINED", driver.ErrDeviceLost, ""},
	700:          {"ILLEGAL_ADDRESS", driver.ErrDeviceLost, strayed},
	701:          {"LAUNCH_OUT_OF_RESOURCES", driver.ErrUnsupported, "a group needs more registers than the card has; use smaller groups"},
	702:          {"LAUNCH_TIMEOUT", driver.ErrDeviceLost, "the display's watchdog ended a long kernel; launch less at a time, or use a card with no display"},
	709:          {"CONTEXT_IS_DESTROYED", driver.ErrDeviceLost, "other code in this process has reset the card"},
	710:          {"ASSERT", driver.ErrDeviceLost, ""},
	714:          {"HARDWARE_STACK_ERROR", driver.ErrDeviceLost, strayed},
	715:          {"ILLEGAL_INSTRUCTION", driver.ErrDeviceLost, strayed},
	716:          {"MISALIGNED_ADDRESS", driver.ErrDeviceLost, strayed},
	717:          {"INVALID_ADDRESS_SPACE", driver.ErrDeviceLost, strayed},
	718:          {"INVALID_PC", driver.ErrDeviceLost, strayed},
	719:          {"LAUNCH_FAILED", driver.ErrDeviceLost, ""},
	721:          {"TENSOR_MEMORY_LEAK", driver.ErrDeviceLost, ""},
	802:          {"SYSTEM_NOT_READY", nil, "the system is not ready for CUDA; check that NVIDIA's daemons, such as the fabric manager, are running"},
	803:          {"SYSTEM_DRIVER_MISMATCH", nil, "the driver's library and kernel module differ in version; reboot, or " + reinstall},
	804:          {"COMPAT_NOT_SUPPORTED_ON_DEVICE", nil, "this card cannot use the cuda-compat package; remove that, or update the driver"},
	810:          {"MPS_CLIENT_TERMINATED", driver.ErrDeviceLost, ""},
	911:          {"EXTERNAL_DEVICE", driver.ErrDeviceLost, ""},
}

const codeNoDevice = 100

// A callError is the failure of a call of the driver.
type callError struct {
	meaning
	function string
	code     result
}

func (a *api) explain(f function, code result) *callError {
	e := &callError{meanings[code], f.name, code}
	if e.text == "" {
		var text uintptr // stays 0 if the code is unknown
		dl.Call(a.getErrorString.address, uintptr(code), uintptr(unsafe.Pointer(&text)))
		e.text = cmp.Or(dl.String(text), "unknown error")
	}
	return e
}

func (e *callError) Unwrap() error { return e.kind }

func (e *callError) Error() string {
	code := fmt.Sprint("CUDA error ", e.code)
	if e.name != "" {
		code = "CUDA_ERROR_" + e.name
	}
	text := fmt.Sprintf("%s (%s from %s)", e.text, code, e.function)
	if e.sticky() {
		text += "; only a new process can use the card again"
	}
	if e.kind != nil {
		return fmt.Sprintf("%v: %s", e.kind, text)
	}
	return text
}

func (e *callError) sticky() bool { return e.kind == driver.ErrDeviceLost } //nolint:errorlint // a kind is never wrapped
