// Package opencl finds the devices of OpenCL drivers, and wraps the calls that
// package gpu needs of them. It uses OpenCL 1.2.
package opencl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/device/gpu"
	"github.com/throng/throng/internal/sys/cache"
	"github.com/throng/throng/internal/sys/dl"
)

const backendName = "opencl"

// Devices lists the devices of every platform, best first.
func Devices() []gpu.Candidate {
	candidates, _ := found.Do(struct{}{}, func() ([]gpu.Candidate, error) {
		candidates := find(loaderNames())
		if candidates[0].ID == backendName {
			return candidates, candidates[0].Unusable
		}
		return candidates, nil
	})
	return slices.Clone(candidates)
}

var found cache.Memo[struct{}, []gpu.Candidate]

func find(loaders []string) (candidates []gpu.Candidate) {
	dl.KeepSignals(func() {
		if cl, err := load(loaders); err != nil {
			candidates = none(err)
		} else {
			candidates = discover(cl)
		}
	})
	return candidates
}

func none(why error) []gpu.Candidate {
	return []gpu.Candidate{{Info: driver.Info{ID: backendName, Backend: backendName, Name: "OpenCL", Unusable: why}}}
}

func discover(cl api) []gpu.Candidate {
	platforms, err := handles(func(room uintptr, into *handle, count *uint32) error {
		return cl.call(getPlatformIDs, room, uintptr(unsafe.Pointer(into)), uintptr(unsafe.Pointer(count)))
	})
	if err != nil {
		return none(err)
	}
	if len(platforms) == 0 {
		return none(errors.New("no OpenCL driver is installed; " + installRemedy))
	}

	var devices []*device
	var names []string
	for _, platform := range platforms {
		q := cl.query(getPlatformInfo, platform)
		name := cmp.Or(q.text(platformName), "a nameless platform")
		names = append(names, name)
		ids, err := handles(func(room uintptr, into *handle, count *uint32) error {
			return cl.call(getDeviceIDs, platform, typeAll, room, uintptr(unsafe.Pointer(into)), uintptr(unsafe.Pointer(count)))
		})
		if err := cmp.Or(q.err, err); err != nil {
			devices = append(devices, &device{platformName: name, name: name, unusable: err})
			continue
		}
		lock := new(sync.Mutex)
		for _, id := range ids {
			devices = append(devices, describe(cl, platform, name, id, lock))
		}
	}
	if len(devices) == 0 {
		return none(fmt.Errorf("the OpenCL drivers (%s) have found no device; %s", strings.Join(names, ", "), installRemedy))
	}

	slices.SortStableFunc(devices, func(a, b *device) int { return cmp.Compare(a.rank(), b.rank()) })
	candidates := make([]gpu.Candidate, len(devices))
	for i, d := range devices {
		candidates[i] = d.candidate(fmt.Sprintf("%s:%d", backendName, i))
	}
	return candidates
}

// handles asks for the length of a list of platforms or devices, and then for the list.
func handles(get func(room uintptr, into *handle, count *uint32) error) ([]handle, error) {
	var count uint32
	err := get(0, nil, &count)
	if e, ok := errors.AsType[callError](err); ok && (e.status == platformNotFound || e.status == deviceNotFound) {
		return nil, nil
	}
	if err != nil || count == 0 {
		return nil, err
	}
	all := make([]handle, count)
	return all, get(uintptr(count), &all[0], nil)
}
