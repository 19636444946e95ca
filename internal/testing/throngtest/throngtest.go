// Package throngtest lets tests started by the plain go command, which has only
// the host device, reach the compiled devices.
package throngtest

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/cpu"
)

// rerunVariable is set in the child, so that a lost build tag cannot recurse.
const rerunVariable = "THRONGTEST_RERUN"

// Rerun runs the calling top-level test again under "go tool throng test", with
// the same -run, -skip, -v and -short, and fails if that does. It does nothing
// if the test is compiled already. Call it last: it skips as [NeedCPU] does.
func Rerun(t *testing.T) {
	t.Helper()
	if Compiled {
		return
	}
	if os.Getenv(rerunVariable) != "" {
		t.Fatal("the throng command built this test without the throng tag")
	}
	NeedCPU(t)
	DependOnModule(t)

	// With no package named, the go command streams output and caches nothing.
	args := []string{"tool", "throng", "test", "-run=" + runPattern(t.Name(), flagValue("test.run"))}
	if skip := flagValue("test.skip"); skip != "" {
		args = append(args, "-skip="+skip)
	}
	if testing.Verbose() {
		args = append(args, "-v")
	}
	if testing.Short() {
		args = append(args, "-short")
	}
	args = append(args, "-timeout="+childTimeout(t).String())

	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env = append(os.Environ(), rerunVariable+"=1")
	cmd.Stdout = t.Output()
	cmd.Stderr = cmd.Stdout
	if err := cmd.Run(); err != nil {
		t.Fatalf("go %s: %v", strings.Join(args, " "), err)
	}
}

// childTimeout lets a child time out first, since its stacks are the useful ones.
func childTimeout(t *testing.T) time.Duration {
	if deadline, ok := t.Deadline(); ok {
		return max(time.Until(deadline)*9/10, time.Second).Round(time.Second)
	}
	return 0
}

func flagValue(name string) string { return flag.Lookup(name).Value.String() }

// runPattern selects the named test alone, and those of its subtests that the
// user's pattern does.
func runPattern(test, user string) string {
	levels := strings.Split(test, "/")
	for i, name := range levels {
		levels[i] = "^" + regexp.QuoteMeta(name) + "$"
	}
	wanted := strings.Split(user, "/")
	return strings.Join(append(levels, wanted[min(len(levels), len(wanted)):]...), "/")
}

// NativeCPU reports whether the cpu device makes its own code here.
func NativeCPU() bool {
	return strings.TrimSpace(os.Getenv("THRONG_CC")) == "" && (cpu.X86.HasAVX2 || runtime.GOARCH == "arm64")
}

// NeedCPU is [NeedCompiler] if the cpu device needs a C compiler here.
func NeedCPU(t testing.TB) {
	t.Helper()
	if !NativeCPU() {
		NeedCompiler(t)
	}
}

// NeedCompiler skips the test if there is no C compiler, or fails it if $CI is set.
func NeedCompiler(t testing.TB) {
	t.Helper()
	names := []string{"cc", "gcc", "clang"}
	if cc := strings.TrimSpace(os.Getenv("THRONG_CC")); cc != "" {
		names = []string{cc, strings.Fields(cc)[0]}
	}
	for _, name := range names {
		if _, err := exec.LookPath(name); err == nil {
			return
		}
	}
	Missing(t, "found no C compiler; install gcc or clang, or set THRONG_CC")
}

// Missing skips the test for want of a tool, or fails it if $CI is set.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	} else {
		t.Skip(reason)
	}
}

// Root returns the directory of the module under test.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			t.Fatal("no go.mod above the working directory")
		}
		dir = parent
	}
}

// DependOnModule makes any change to the module invalidate the test's cached
// result. The go command cannot see that a test runs the compiler in a child
// process, but it does note the directories that the test reads.
func DependOnModule(t testing.TB) {
	t.Helper()
	root := Root(t)
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && path != root && strings.HasPrefix(d.Name(), ".") {
			return fs.SkipDir
		}
		if os.IsNotExist(err) {
			return nil // removed by a test that runs alongside
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
