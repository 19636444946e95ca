package throng_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/throngtest"
)

// open opens a device for the length of a test, whatever the environment asks for.
func open(t *testing.T, selector string, opts ...throng.Option) *throng.Device {
	t.Helper()
	t.Setenv("THRONG_OFFLOAD", "")
	if selector != "host" {
		throngtest.NeedCPU(t)
	}
	dev, err := throng.Open(selector, opts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := dev.Close(); err != nil {
			t.Error(err)
		}
	})
	return dev
}

// onEachDevice runs subtests on host and on cpu, each with a device of its own.
func onEachDevice(t *testing.T, tests map[string]func(*testing.T, *throng.Device)) {
	selector := "host"
	if throngtest.Compiled {
		selector = "cpu"
	}
	onDevice(t, selector, tests)
	throngtest.Rerun(t)
}

func onDevice(t *testing.T, selector string, tests map[string]func(*testing.T, *throng.Device)) {
	for name, test := range tests {
		t.Run(selector+"/"+name, func(t *testing.T) { test(t, open(t, selector)) })
	}
}

func TestDevices(t *testing.T) {
	devices, gpu := throng.Devices(), false
	for _, info := range devices {
		gpu = gpu || info.GPU && info.Unusable == nil
		if info.Unusable == nil {
			if got := open(t, info.ID).Info(); got != info {
				t.Errorf("opened %+v, want %+v", got, info)
			}
		}
		if !throngtest.Compiled && errors.Is(info.Unusable, throng.ErrNotCompiled) == (info.ID == "host") {
			t.Errorf("in a plain build, %s has Unusable = %v", info.ID, info.Unusable)
		}
	}
	resorts := slices.DeleteFunc(slices.Clone(devices), func(i throng.DeviceInfo) bool { return i.Unusable != nil || i.ID == "check" })
	if last := resorts[len(resorts)-1]; last.ID != "host" {
		t.Errorf("the last resort is %+v, want host", last)
	}
	if throng.HasAccelerator() != gpu {
		t.Errorf("HasAccelerator() = %t with %+v", !gpu, devices)
	}
}

func closeAfter(t testing.TB, dev *throng.Device, err error) *throng.Device {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := dev.Close(); err != nil {
			t.Error(err)
		}
	})
	return dev
}
