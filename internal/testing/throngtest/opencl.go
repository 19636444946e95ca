// This file sets up the OpenCL drivers that need no GPU.

package throngtest

import (
	"bytes"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A Driver is an OpenCL driver that runs on the processor.
type Driver struct {
	Selector string
	debian   string   // its package
	icd      string   // the pattern of the file that names its library
	library  string   // or that of the library, if there is no such file
	env      []string // what makes it offer a device
}

// The drivers. Oclgrind reports races, as well as stray accesses, on standard error.
var (
	PoCL     = Driver{Selector: "opencl:pocl", debian: "pocl-opencl-icd", icd: "/etc/OpenCL/vendors/pocl*.icd"}
	Rusticl  = Driver{Selector: "opencl:rusticl", debian: "mesa-opencl-icd", icd: "/etc/OpenCL/vendors/rusticl*.icd", env: []string{"RUSTICL_ENABLE=llvmpipe"}}
	Clover   = Driver{Selector: "opencl:clover", debian: "mesa-opencl-icd", icd: "/etc/OpenCL/vendors/mesa*.icd", env: []string{"LP_CL=1"}}
	Oclgrind = Driver{Selector: "opencl:oclgrind", debian: "oclgrind", library: "/usr/lib*/oclgrind/liboclgrind-rt-icd.so", env: []string{"OCLGRIND_DATA_RACES=1"}}
)

// Name is the driver's name in a selector.
func (d Driver) Name() string { return strings.TrimPrefix(d.Selector, "opencl:") }

// Reported reports whether a process's standard error shows that Oclgrind has
// found a fault. Other drivers print warnings there.
func Reported(stderr string) bool { return report.MatchString(stderr) }

var report = regexp.MustCompile(`(?m)^\tKernel: |^OCLGRIND FATAL|^Oclgrind - OpenCL runtime error`)

// OpenCLEnv returns the variables with which a process has those drivers alone.
// If one is missing it skips the test, or fails it if $CI is set.
func OpenCLEnv(t testing.TB, drivers ...Driver) []string {
	t.Helper()
	vendors := t.TempDir()
	env := []string{"OCL_ICD_VENDORS=" + vendors, "OCL_ICD_FILENAMES="}
	for _, d := range drivers {
		paths, _ := filepath.Glob(d.icd + d.library)
		if len(paths) == 0 {
			Missing(t, d.Selector+" is untested: its driver is missing; on Debian, install "+d.debian)
			continue
		}
		icd := filepath.Join(vendors, d.Name()+".icd")
		var err error
		if d.icd != "" {
			err = os.Symlink(paths[0], icd)
		} else {
			err = os.WriteFile(icd, []byte(paths[0]+"\n"), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		env = append(env, d.env...)
	}
	return env
}

// childVariable holds the name of the test that a child process is for.
const childVariable = "THRONGTEST_CHILD"

// IsChild reports whether this process was started by [Child] for the test.
func IsChild(t *testing.T) bool { return os.Getenv(childVariable) == t.Name() }

// Child runs the calling test again in a process with more variables, since
// drivers read theirs only once. It passes on the flags that choose what to
// test, fails if the child does, and returns the child's standard error.
func Child(t *testing.T, env []string) string {
	t.Helper()
	args := []string{"-test.v", "-test.run=" + runPattern(t.Name(), flagValue("test.run")), "-test.timeout=" + childTimeout(t).String()}
	flag.Visit(func(f *flag.Flag) {
		if !strings.HasPrefix(f.Name, "test.") || f.Name == "test.skip" || f.Name == "test.short" {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(append(os.Environ(), env...), childVariable+"="+t.Name())
	var stdout, stderr bytes.Buffer
	output := t.Output()
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err = cmd.Run()
	noise := progress
	if !testing.Verbose() {
		noise = passes
	}
	_, _ = io.WriteString(output, noise.ReplaceAllString(stdout.String(), ""))
	if err != nil {
		t.Fatalf("the child process: %v\n%.20000s", err, &stderr)
	}
	if !strings.Contains(stdout.String(), "--- PASS: "+t.Name()+" ") {
		t.Fatal("the child process did not run the test")
	}
	return stderr.String()
}

var (
	progress = regexp.MustCompile(`(?m)^=== .*\n`)
	passes   = regexp.MustCompile(`(?m)^(=== | *--- PASS|PASS).*\n`)
)

// WithOpenCL runs f in a child process that has those drivers alone, and returns its standard error.
func WithOpenCL(t *testing.T, f func(), drivers ...Driver) string {
	t.Helper()
	if IsChild(t) {
		f()
		return ""
	}
	return Child(t, OpenCLEnv(t, drivers...))
}
