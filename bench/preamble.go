// This file says what was measured, and on what.

package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
)

func preamble(f *field, o options) string {
	s := fmt.Sprintf("- machine: %s, %d CPUs, %s/%s\n", processor(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	for _, c := range f.contenders {
		s += fmt.Sprintf("- %s: %s\n", c.name(), c.about())
	}
	for _, why := range f.absent {
		s += fmt.Sprintf("- left out: %s\n", strings.ReplaceAll(why.Error(), "\n", "\n  "))
	}
	s += fmt.Sprintf("- method: best run in %d turns of at least %v each, on %d threads, with the data on the device; above 1x, throng is the faster\n", o.reps, o.turn, o.threads)
	if o.small {
		s += "- sizes: small, so the times mean little\n"
	}
	return s + "- results: against plain Go's; an error is |got-want| / max(|want|, 1)\n"
}

func processor() string {
	if info, err := os.ReadFile("/proc/cpuinfo"); err == nil {
		if m := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); m != nil {
			return string(m[1])
		}
	}
	if name, err := command("sysctl", "-n", "machdep.cpu.brand_string"); err == nil {
		return name
	}
	return "unknown processor"
}
