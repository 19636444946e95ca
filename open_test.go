package throng_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/throngtest"
)

// A choice is what Open is given, and either the device or the error that must come of it.
type choice struct {
	selector, device, offload string
	id                        string
	matches                   []error
	says                      string
}

func (c choice) check(t *testing.T) {
	t.Helper()
	t.Setenv("THRONG_DEVICE", c.device)
	t.Setenv("THRONG_OFFLOAD", c.offload)
	dev, err := throng.Open(c.selector, nil)
	if err == nil {
		if err := dev.Close(); err != nil || dev.Info().ID != c.id {
			t.Errorf("%+v: opened %s, and closed it with %v", c, dev.Info().ID, err)
		}
		return
	}
	if c.id != "" || !strings.Contains(err.Error(), c.says) || slices.ContainsFunc(c.matches, func(want error) bool { return !errors.Is(err, want) }) {
		t.Errorf("%+v: got %v", c, err)
	}
}

var noDevice = []error{throng.ErrNoDevice}

func TestOpen(t *testing.T) {
	for _, c := range []choice{
		{selector: "host", id: "host"},
		{selector: " HoSt ", id: "host"},
		{selector: "host:GOROUTINES", id: "host"},
		{selector: "", device: "Host", id: "host"},
		{selector: "AUTO", device: "host", offload: "Default", id: "host"},
		{selector: "host", device: "abacus", id: "host"},
		{selector: "host", offload: "mandatory", id: "host"},
		{selector: "auto", offload: "DISABLED", id: "host"},
		{selector: "cuda:1", offload: "disabled", id: "host"},
		{selector: "host:abacus", matches: noDevice, says: `host: does not match "host:abacus"`},
		{selector: "cuda:99", matches: noDevice, says: `cpu: does not match "cuda:99"`},
		{selector: "abacus", matches: noDevice, says: `"abacus": use one of auto, gpu, cuda, metal, opencl, cpu, host, check`},
		{selector: "auto", device: "abacus", matches: noDevice, says: `"abacus" (from THRONG_DEVICE): use one of auto,`},
		{selector: "host", offload: "yes", says: `THRONG_OFFLOAD value "yes": use one of default, mandatory, disabled`},
	} {
		t.Run("any build", c.check)
	}
	if throngtest.Compiled {
		t.Run("compiled", testOpenCompiled)
	} else {
		t.Run("plain", testOpenPlain)
	}
	throngtest.Rerun(t)
}

func testOpenPlain(t *testing.T) {
	notCompiled := []error{throng.ErrNoDevice, throng.ErrNotCompiled}
	for _, c := range []choice{
		{selector: "auto", id: "host"},
		{selector: "cpu", matches: notCompiled, says: "go tool throng run"},
		{selector: "gpu", matches: notCompiled, says: "go tool throng run"},
		{selector: "auto", device: "CPU", matches: notCompiled, says: "go tool throng run"},
		{selector: "auto", offload: "Mandatory", matches: notCompiled, says: "THRONG_OFFLOAD=mandatory"},
	} {
		c.check(t)
	}
}

func testOpenCompiled(t *testing.T) {
	throngtest.NeedCPU(t)
	choice{selector: "Cpu", id: "cpu"}.check(t)
	choice{selector: "auto", device: "CPU", offload: "mandatory", id: "cpu"}.check(t)

	t.Setenv("THRONG_CC", filepath.Join(t.TempDir(), "missing"))
	choice{selector: "cpu", matches: noDevice, says: "install gcc or clang"}.check(t)
	if !throng.HasAccelerator() {
		choice{selector: "auto", id: "host"}.check(t)
		choice{selector: "auto", offload: "mandatory", matches: noDevice, says: "install gcc or clang"}.check(t)
	}
}
