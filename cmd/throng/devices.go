// This file is the devices subcommand.

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/throng/throng/internal/build/toolchain"
	"github.com/throng/throng/internal/device/all"
	"github.com/throng/throng/internal/device/driver"
)

func devices(t *toolchain.Tool, name string, args []string) error {
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	asJSON := flags.Bool("json", false, "")
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	if *asJSON {
		return printDevicesJSON(t.Stdout, all.Devices())
	}
	return printDevices(t.Stdout, all.Devices())
}

func printDevices(w io.Writer, list []driver.Info) error {
	var s strings.Builder
	for _, d := range list {
		fmt.Fprintf(&s, "%s: %s\n", d.ID, d.Name)
		row := func(label, value string) {
			if value != "" {
				fmt.Fprintf(&s, "    %-10s%s\n", label, strings.ReplaceAll(value, "\n", "\n"+strings.Repeat(" ", 14)))
			}
		}
		row("version", d.Version)
		if d.Unusable != nil {
			row("unusable", d.Unusable.Error())
			continue
		}
		row("hardware", hardware(d))
		if d.Memory > 0 {
			row("memory", byteSize(d.Memory))
		}
		if d.MaxGroupSize > 0 {
			row("groups", fmt.Sprintf("up to %d threads and %s of shared memory", d.MaxGroupSize, byteSize(int64(d.SharedMemory))))
		}
		for _, flaw := range d.Flaws {
			row("flaw", flaw)
		}
	}
	_, err := io.WriteString(w, s.String())
	return err
}

func hardware(d driver.Info) string {
	pick := func(has bool, yes, no string) string {
		if has {
			return yes
		}
		return no
	}
	return pick(d.GPU, "GPU", "CPU") + pick(d.Float64, ", float64", ", no float64") +
		pick(d.Atomic64, ", 64-bit atomics", ", no 64-bit atomics")
}

func byteSize(n int64) string {
	size, units := float64(n), []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", size), ".0") + " " + units[0]
}

func printDevicesJSON(w io.Writer, list []driver.Info) error {
	type device struct {
		driver.Info
		Unusable string
	}
	out := make([]device, len(list))
	for i, d := range list {
		d.Flaws = append([]string{}, d.Flaws...) // never null
		out[i].Info = d
		if d.Unusable != nil {
			out[i].Unusable = d.Unusable.Error()
		}
	}
	enc := json.NewEncoder(w)
	enc.SetIndent("", "\t")
	return enc.Encode(out)
}
