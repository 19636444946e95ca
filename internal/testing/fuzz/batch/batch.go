// Package batch is the fixed part of the programs that the fuzzer writes. It
// gives kernels their data, and compares each device with plain Go.
package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

// A Kernel makes its data and launches n = w*h threads, in one or two dimensions.
type Kernel func(e *Env, w, h, n int)

// A Verdict is the outcome for one kernel. Main prints each as a line of JSON.
type Verdict struct {
	Seed       uint64
	Difference string // empty if every device agrees with plain Go
	Printed    string // what else the process wrote meanwhile, as drivers do; not filled in by Main
}

// NoDevice is Main's exit status when it has no device to test.
const NoDevice = 3

// patience is far above the time to compile and run any one kernel.
const patience = 3 * time.Minute

// Main tests the kernels whose seeds follow the first argument, in order. That
// argument is a device selector, or "all" for every compiled device but those
// that do OpenCL in software, which are slow.
func Main(kernels map[uint64]Kernel) {
	log.SetFlags(0)
	debug.SetGCPercent(800) // the heap is small, and compiling makes much garbage
	if len(os.Args) < 3 {
		log.Fatal("usage: batch all|DEVICE SEED...")
	}
	devices, err := open(os.Args[1])
	if err != nil {
		log.Print(err)
		os.Exit(NoDevice)
	}
	watchdog := time.AfterFunc(patience, func() { log.Fatal("the kernel hangs") })
	for _, arg := range os.Args[2:] {
		seed, err := strconv.ParseUint(arg, 10, 64)
		if err != nil || kernels[seed] == nil {
			log.Fatalf("no kernel has the seed %q", arg)
		}
		v, fence, stop := Verdict{Seed: seed}, new(oracle.Fence), stress(seed)
		for _, dev := range devices {
			watchdog.Reset(patience)
			v.Difference += compare(dev, seed, func(r *oracle.Run) { launch(r, fence, seed, kernels[seed]) })
		}
		stop()
		if err := errors.Join(fence.Close(), json.NewEncoder(os.Stdout).Encode(v)); err != nil {
			log.Fatal(err)
		}
	}
}

func compare(dev *throng.Device, seed uint64, launches func(*oracle.Run)) string {
	onCPU, settings := dev.Info().Backend == "cpu", ""
	if onCPU {
		var restore func()
		settings, restore = steer(seed)
		defer restore()
	}
	switch err := oracle.Compare(dev, launches); {
	case err == nil:
		return ""
	case onCPU:
		return fmt.Sprintf("on cpu: %v\nTo blame is %s.\n%s", err, blame(launches), settings)
	default:
		return fmt.Sprintf("on %s: %v\n", dev.Info().ID, err)
	}
}

func open(selector string) ([]*throng.Device, error) {
	if selector != "all" {
		dev, err := throng.Open(selector)
		return []*throng.Device{dev}, err
	}
	var devices []*throng.Device
	none := errors.New("no compiled device is usable")
	for _, info := range throng.Devices() {
		if none = errors.Join(none, info.Unusable); info.Unusable != nil || info.Backend == "host" || info.Backend == "opencl" && !info.GPU {
			continue
		}
		dev, err := throng.Open(info.ID)
		if err != nil {
			return nil, err
		}
		if dev.Info().Backend != "host" { // which THRONG_OFFLOAD can force
			devices = append(devices, dev)
		}
	}
	if !slices.ContainsFunc(devices, func(d *throng.Device) bool { return d.Info().Backend != "check" }) {
		return nil, none
	}
	return devices, nil
}

// launch runs k on grids with full vectors and tails, on narrow rows, and on
// so few threads that a kernel that can panic often does not.
func launch(r *oracle.Run, fence *oracle.Fence, seed uint64, k Kernel) {
	r.MayPanic = true
	random := rand.New(rand.NewPCG(seed, 1))
	scalars := random.Uint64()
	for _, size := range [][2]int{
		{33 + random.IntN(170), 2 + random.IntN(4) + 8*int(seed%3/2)}, // some have several bands
		{1 << random.IntN(7), 1 + random.IntN(9)},
		{1 + random.IntN(9), 1 + random.IntN(3)},
	} {
		e := &Env{Run: r, fence: fence, data: random.Uint64(), scalars: scalars}
		k(e, size[0], size[1], size[0]*size[1])
		r.Check(e.outputs...)
		// New magnitudes may cost a compile, so most kernels keep theirs.
		if random.IntN(12) == 0 {
			scalars = random.Uint64()
		}
	}
}
