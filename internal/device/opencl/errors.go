// This file puts OpenCL's status codes into words.

package opencl

import (
	"fmt"

	"github.com/throng/throng/internal/device/driver"
)

// A status is what a call, or a command in the queue, has come to.
type status int32

const (
	deviceNotFound     status = -1
	allocationFailure  status = -4
	outOfResources     status = -5
	buildFailure       status = -11
	invalidQueue       status = -36
	platformNotFound   status = -1001
	nvidiaIllegalState status = -9999
)

const (
	installRemedy = "install the OpenCL driver of your GPU, or PoCL to use the processor"
	updateRemedy  = "update the OpenCL driver, or choose another device"
	memoryRemedy  = "use less data at a time, or close other programs that use the device"
	groupRemedy   = "use smaller groups, or fewer local and shared variables"
	lostRemedy    = "open the device again, and split any launch that runs for seconds, which the system may stop"
	reportRemedy  = "this is a fault in throng or in the driver: report it, with the output of `throng devices`"
)

type meaning struct {
	cause, remedy string
	kind          error
}

var lost = meaning{"the device stopped while it ran a command", lostRemedy, driver.ErrDeviceLost}

var meanings = map[status]meaning{
	deviceNotFound:     {"the device is gone", lostRemedy, driver.ErrDeviceLost},
	-2:                 {"the device is not available", "close the program that has it to itself, or choose another device", driver.ErrDeviceLost},
	-3:                 {"the driver has no compiler", updateRemedy, driver.ErrUnsupported},
	allocationFailure:  {"the device has no room", memoryRemedy, driver.ErrOutOfMemory},
	outOfResources:     lost,
	-6:                 {"the driver ran out of the host's memory", memoryRemedy, driver.ErrOutOfMemory},
	-8:                 {"the two sides of a copy overlap", reportRemedy, nil},
	buildFailure:       {"the driver's compiler refused the kernel", reportRemedy + " and the source that THRONG_DUMP writes", nil},
	-14:                lost,
	-30:                {"the driver refused an argument", reportRemedy, nil},
	-32:                {"the driver does not know its own platform", updateRemedy, nil},
	-33:                {"the driver does not know its own device", updateRemedy, nil},
	-34:                lost,
	invalidQueue:       lost,
	-38:                {"the driver does not know a buffer", reportRemedy, nil},
	-42:                {"the driver refused a cached kernel", "delete the cache", nil},
	-43:                {"the driver's compiler refused an option", updateRemedy, nil},
	-45:                {"the kernel has not been built", reportRemedy, nil},
	-46:                {"the source has no kernel of the right name", reportRemedy, nil},
	-49:                {"the kernel was given too many arguments", reportRemedy, nil},
	-50:                {"the driver refused an argument of the kernel", reportRemedy, nil},
	-51:                {"an argument of the kernel has the wrong size", reportRemedy, nil},
	-52:                {"the kernel was given too few arguments", reportRemedy, nil},
	-54:                {"a group has too many threads for this kernel", groupRemedy, driver.ErrUnsupported},
	-55:                {"a group is too long along one axis", groupRemedy, driver.ErrUnsupported},
	-59:                {"the device cannot do that", updateRemedy, driver.ErrUnsupported},
	-61:                {"the buffer is larger than the device allows", memoryRemedy, driver.ErrOutOfMemory},
	-63:                {"the grid is larger than the device allows", "use a smaller grid", driver.ErrUnsupported},
	nvidiaIllegalState: lost,
}

// A callError is a call that failed.
type callError struct {
	f      function
	status status
}

func check(f function, s status) error {
	if s == 0 {
		return nil
	}
	return callError{f, s}
}

func (e callError) meaning() meaning {
	// Drivers use this one for whatever has no code of its own.
	if e.status == outOfResources {
		switch e.f {
		case createBuffer:
			return meanings[allocationFailure]
		case buildProgram, createKernel, setKernelArg, enqueueNDRangeKernel:
			return meaning{"the kernel needs more registers or memory than the device has", groupRemedy, driver.ErrUnsupported}
		case getPlatformIDs, getPlatformInfo, getDeviceIDs, getDeviceInfo, createContext, createCommandQueue:
			return meaning{"the driver cannot reach the device", updateRemedy, nil}
		}
	}
	if m, ok := meanings[e.status]; ok {
		return m
	}
	return meaning{"the driver failed", updateRemedy, nil}
}

func (e callError) Error() string {
	m := e.meaning()
	return fmt.Sprintf("%s (error %d from %v); %s", m.cause, e.status, e.f, m.remedy)
}

func (e callError) Unwrap() error { return e.meaning().kind }
