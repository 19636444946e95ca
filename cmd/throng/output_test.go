// This file tests what the subcommands print and write.

package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/throng/throng/internal/build/frontend"
	"github.com/throng/throng/internal/device/driver"
)

func TestSuggest(t *testing.T) {
	for typed, want := range map[string]string{
		"biuld": "build", "rnu": "run", "Test": "test", "dev": "devices", "device": "devices", "instal": "install",
		"frobnicate": "", "mod": "", "": "",
	} {
		if got, ok := suggest(typed, commands()); ok != (want != "") || ok && got != want {
			t.Errorf("suggest(%q) = %q, %v; want %q", typed, got, ok, want)
		}
	}
}

var someDevices = []driver.Info{
	{
		ID: "opencl:0", Backend: "opencl", Name: "Card", Version: "3.0", GPU: true, Atomic64: true,
		Memory: 3 << 29, MaxGroupSize: 256, SharedMemory: 32 << 10, Flaws: []string{"flushes denormals"},
	},
	{ID: "cpu", Backend: "cpu", Name: "Chip", Unusable: errors.New("no C compiler\ninstall one")},
}

func TestPrintDevices(t *testing.T) {
	const want = `opencl:0: Card
    version   3.0
    hardware  GPU, no float64, 64-bit atomics
    memory    1.5 GiB
    groups    up to 256 threads and 32 KiB of shared memory
    flaw      flushes denormals
cpu: Chip
    unusable  no C compiler
              install one
`
	var got strings.Builder
	if err := printDevices(&got, someDevices); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, &got, want)
	}
}

func TestPrintDevicesJSON(t *testing.T) {
	var out strings.Builder
	if err := printDevicesJSON(&out, someDevices[1:]); err != nil {
		t.Fatal(err)
	}
	want := []map[string]any{{
		"ID": "cpu", "Backend": "cpu", "Name": "Chip", "Version": "", "GPU": false, "Float64": false, "Atomic64": false,
		"Memory": 0.0, "MaxGroupSize": 0.0, "SharedMemory": 0.0, "Flaws": []any{}, "Unusable": "no C compiler\ninstall one",
	}}
	var got []map[string]any
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestWriteKernels(t *testing.T) {
	kernel := func(name string, err error) frontend.Kernel {
		return frontend.Kernel{Name: name, Position: "a.go:1:2", Emit: func(target string) (string, error) { return target, err }}
	}
	long := strings.Repeat("é", maxStem)
	dir := filepath.Join(t.TempDir(), "new")
	err := writeKernels(dir, []frontend.Kernel{
		kernel("main.add[int]", nil),
		kernel("main.bad", errors.New("cannot")),
		kernel("main.Add[*int]", nil),
		kernel("../x/"+long, nil),
	}, frontend.Target{Name: "cpu", Extension: ".c"})
	if err == nil || err.Error() != "a.go:1:2: cannot" {
		t.Errorf("error %v, want that of main.bad", err)
	}

	want := map[string]string{
		"main_add_int.c":   "// main.add[int] at a.go:1:2\ncpu\n",
		"main_Add_int-2.c": "// main.Add[*int] at a.go:1:2\ncpu\n",
		long + ".c":        "// ../x/" + long + " at a.go:1:2\ncpu\n",
	}
	got := map[string]string{}
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		data, readErr := os.ReadFile(filepath.Join(dir, e.Name()))
		got[e.Name()], err = string(data), errors.Join(err, readErr)
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("wrote %q, %v; want %q", got, err, want)
	}
}
