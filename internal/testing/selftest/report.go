// This file words the report.

package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/throng/throng/internal/testing/selftest/options"
)

// row indents the later lines of a value, and is empty if the value is.
func row(label, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf("    %-10s%s\n", label, strings.ReplaceAll(value, "\n", "\n"+strings.Repeat(" ", 14)))
}

func aboutSystem(o *options.Options) string {
	s := "throng selftest\n" + row("throng", version()) +
		row("go", fmt.Sprintf("%s %s/%s, %d CPUs", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())) +
		row("system", system()) + row("cases", o.Run.String())
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "THRONG_") {
			s += row("variable", variable)
		}
	}
	return s
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func system() string {
	cmd := exec.Command("uname", "-srvm")
	if runtime.GOOS == "windows" {
		cmd = exec.Command("cmd", "/c", "ver")
	}
	out, _ := cmd.Output() // the report is of use without it
	return strings.TrimSpace(string(out))
}

type device struct {
	ID, Name, Version, Abilities, Unusable string
	Flaws                                  []string
}

func (d device) String() string {
	s := d.ID + ": " + d.Name + "\n" + row("version", d.Version) + row("has", d.Abilities) + row("unusable", d.Unusable)
	for _, flaw := range d.Flaws {
		s += row("flaw", flaw)
	}
	return s
}

// details gives each failure in full, and why each case that did not apply did not.
func (t *trial) details() string {
	var failures, skips string
	for _, r := range t.results {
		if r.Verdict >= failed {
			failures += fmt.Sprintf("\n%s: %s %s\n    %s\n", t.device, r.name, strings.ToUpper(r.Verdict.String()), strings.ReplaceAll(r.Text, "\n", "\n    "))
		} else if r.Verdict == notApplicable {
			skips += fmt.Sprintf("    %s: %s\n", r.name, r.Text)
		}
	}
	if skips != "" {
		skips = fmt.Sprintf("\n%s: not applicable\n%s", t.device, skips)
	}
	return failures + skips
}

func (t *trial) summary() string {
	s := "FAIL"
	if t.passed() {
		s = "ok  "
	}
	s += fmt.Sprintf(" %s in %v: %d passed", t.device, t.elapsed.Round(time.Second), t.count(passed))
	for _, v := range []verdict{notApplicable, failed, crashed, hung, notRun} {
		if n := t.count(v); n > 0 {
			s += fmt.Sprintf(", %d %v", n, v)
		}
	}
	return s + "\n"
}
