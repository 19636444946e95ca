package fuzz

// Building a batch of kernels as a program, and running it.

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/throng/throng/internal/testing/fuzz/batch"
)

// A Program is a module of generated kernels.
type Program struct {
	Dir    string   // where to write it
	Root   string   // the checkout of throng
	Device string   // as batch.Main takes it
	Env    []string // more variables to run it with

	Arch     string   // the GOARCH to build for, if it is not this machine's
	Emulator []string // the command that then runs it
}

// Write writes the module, with a file for each seed.
func (p Program) Write(seeds []uint64) error {
	mod, err := os.ReadFile(filepath.Join(p.Root, "go.mod"))
	if err != nil {
		return err
	}
	sum, err := os.ReadFile(filepath.Join(p.Root, "go.sum"))
	if err != nil {
		return err
	}
	// The same requirements need no network, and this path may import package batch.
	files := map[string]string{
		"go.mod": strings.Replace(string(mod), "module "+modulePath, "module "+modulePath+"/internal/testing/fuzz/program", 1) +
			fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", modulePath, p.Root),
		"go.sum": string(sum),
	}
	var table strings.Builder
	for _, seed := range seeds {
		files[fmt.Sprintf("kernel%d.go", seed)] = Generate(seed)
		fmt.Fprintf(&table, "\t\t%d: kernel%[1]d,\n", seed)
	}
	files["main.go"] = fmt.Sprintf("package main\n\nimport %q\n\nfunc main() {\n\tbatch.Main(map[uint64]batch.Kernel{\n%s\t})\n}\n", batchPath, &table)

	if err := os.MkdirAll(p.Dir, 0o777); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(p.Dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// executable has the suffix that Windows needs and other systems ignore.
func (p Program) executable() string { return filepath.Join(p.Dir, "batch.exe") }

// Build builds the program: with the throng command, unless it is for host alone.
func (p Program) Build(ctx context.Context) error {
	// Plain Go is the oracle, so it must not fuse. To optimise it would take most of the time.
	build, arch, flags := []string{"build", "-ldflags=-w", "-o", p.executable()}, cmp.Or(p.Arch, runtime.GOARCH), "-gcflags=-N -l -dwarf=false"
	if arch != "amd64" {
		build, flags = append(build, "-gcflags=all=-d=fmahash=qn"), flags+" -d=fmahash=qn"
	}
	build = append(build, flags)
	switch {
	case p.Device == "host":
		return p.command(ctx, arch, "go", build...)
	case p.Arch == "":
		return p.command(ctx, arch, "go", append([]string{"tool", "throng"}, build...)...)
	}
	// "go tool" would build the command itself for the other processor.
	throng := filepath.Join(p.Dir, "throng.exe")
	if err := p.command(ctx, runtime.GOARCH, "go", "build", "-o", throng, modulePath+"/cmd/throng"); err != nil {
		return err
	}
	return p.command(ctx, arch, throng, build...)
}

func (p Program) command(ctx context.Context, arch, name string, args ...string) error {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = p.Dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOPROXY=off", "GOGC=400", "GOARCH="+arch)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}

// Run tests the given kernels one after another, and returns a verdict for each.
// A kernel that kills the process gets the blame, and a new process goes on.
func (p Program) Run(ctx context.Context, seeds []uint64) ([]batch.Verdict, error) {
	var verdicts []batch.Verdict
	for len(verdicts) < len(seeds) {
		args := slices.Concat(p.Emulator, []string{p.executable(), p.Device})
		for _, seed := range seeds[len(verdicts):] {
			args = append(args, fmt.Sprint(seed))
		}
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		// These kernels would only push useful ones out of the user's cache.
		cmd.Env = append(os.Environ(), "THRONG_CACHE="+filepath.Join(p.Dir, "cache"), "POCL_CACHE_DIR="+filepath.Join(p.Dir, "pocl"))
		cmd.Env = append(cmd.Env, p.Env...)
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() == batch.NoDevice {
			return nil, fmt.Errorf("%w\n%s", err, out)
		}
		var printed []byte
		for line := range bytes.Lines(out) {
			var v batch.Verdict
			if json.Unmarshal(line, &v) != nil {
				printed = append(printed, line...)
				continue
			}
			v.Printed, printed = string(printed), nil
			verdicts = append(verdicts, v)
		}
		if len(verdicts) < len(seeds) {
			verdicts = append(verdicts, batch.Verdict{
				Seed:       seeds[len(verdicts)],
				Difference: fmt.Sprintf("the program died: %v\n%.3000s\n", err, printed),
			})
		}
	}
	return verdicts, nil
}
