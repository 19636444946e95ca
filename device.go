package throng

import (
	"slices"
	"sync/atomic"

	"github.com/throng/throng/internal/driver"
)

// A Device runs kernels. It is safe for concurrent use.
type Device struct {
	info     DeviceInfo
	compiled engine // nil on host
	launches atomic.Int64
	closed   atomic.Bool
}

// An engine runs compiled kernels. Plain builds have none.
type engine interface {
	launch(shape driver.Shape, b body) error
	Compiles() int64
	Close() error
}

// DeviceInfo describes a device.
type DeviceInfo struct {
	// ID is a selector for Open. Backend is cuda, metal, opencl, cpu, host or check.
	ID, Backend, Name, Version string
	// Float64 and Atomic64 tell what the device has in hardware.
	GPU, Float64, Atomic64 bool
	// Memory is the device's own memory in bytes, or 0 if it uses the host's.
	Memory                     int64
	MaxGroupSize, SharedMemory int
	// Unusable says why the device cannot be opened, and the remedy.
	Unusable error
	_        struct{}
}

func infoOf(i driver.Info) DeviceInfo {
	return DeviceInfo{
		ID: i.ID, Backend: i.Backend, Name: i.Name, Version: i.Version,
		GPU: i.GPU, Float64: i.Float64, Atomic64: i.Atomic64,
		Memory: i.Memory, MaxGroupSize: i.MaxGroupSize, SharedMemory: i.SharedMemory,
		Unusable: i.Unusable,
	}
}

// Stats counts what a device has done since it was opened. Compiles counts
// runs of the device's compiler, so not kernels found in the cache.
type Stats struct {
	Launches, Compiles, BytesToDevice, BytesFromDevice, BytesInUse int64

	_ struct{}
}

// Devices lists this machine's devices, best first, unusable ones included.
func Devices() []DeviceInfo {
	var list []DeviceInfo
	for _, i := range discover() {
		list = append(list, infoOf(i))
	}
	return list
}

// HasAccelerator reports whether a usable GPU exists.
func HasAccelerator() bool {
	return slices.ContainsFunc(Devices(), func(i DeviceInfo) bool { return i.GPU && i.Unusable == nil })
}

// Info describes the device.
func (d *Device) Info() DeviceInfo { return d.info }

// Stats returns the device's counters.
func (d *Device) Stats() Stats {
	s := Stats{Launches: d.launches.Load()}
	if d.compiled != nil {
		s.Compiles = d.compiled.Compiles()
	}
	return s
}

// Close releases the device. Running launches finish, and later ones return
// [ErrClosed]. Closing again does nothing.
func (d *Device) Close() error {
	if d.closed.Swap(true) || d.compiled == nil {
		return nil
	}
	return d.compiled.Close()
}
