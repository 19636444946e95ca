package cpu

// Faults of the surroundings: each must have its own remedy, leave nothing behind, and be forgotten once it has passed.

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/throng/throng/internal/compile/vector/abi"
)

// enter makes this process use the setup, and returns its temporary directory.
func (s *setup) enter() string {
	temp := s.t.TempDir()
	for name, value := range map[string]string{"THRONG_CACHE": s.cache, "THRONG_CC": s.cc, "LOG": s.log, "TMPDIR": temp} {
		s.t.Setenv(name, value)
	}
	s.t.Cleanup(func() {
		inCache, _ := filepath.Glob(filepath.Join(s.cache, "work", "*"))
		if inTemp, _ := os.ReadDir(temp); len(inCache)+len(inTemp) > 0 {
			s.t.Errorf("%v and %v are left behind", inCache, inTemp)
		}
	})
	return temp
}

func expectRemedy(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), compilerRemedy) {
		t.Errorf("got %v, want only the remedy %q", err, want)
	}
}

func expectUsable(t *testing.T) {
	t.Helper()
	if err := Info().Unusable; err != nil {
		t.Fatal(err)
	}
}

func TestPassingFaults(t *testing.T) {
	s := newSetup(t, `[ -z "$COMPLAINT" ] || { echo "$COMPLAINT" >&2; echo 'error: ld returned 1' >&2; exit 1; }`+"\n"+working(t))
	temp := s.enter()

	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		t.Fatal(err)
	}
	_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 0, Max: limit.Max}) // a failure fails the test below
	err := Info().Unusable
	_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
	expectRemedy(t, err, "ulimit -n")

	t.Setenv("COMPLAINT", "ld: final link failed: No space left on device")
	expectRemedy(t, Info().Unusable, "free some disk space")
	t.Setenv("COMPLAINT", "cc1: out of memory allocating 9 bytes")
	expectRemedy(t, Info().Unusable, "free some memory")
	t.Setenv("COMPLAINT", "")

	t.Setenv("TMPDIR", filepath.Join(temp, "missing"))
	t.Setenv("THRONG_CACHE", s.log) // a file
	expectRemedy(t, Info().Unusable, "TMPDIR to a directory that can be written")
	t.Setenv("THRONG_CACHE", s.cache)
	expectUsable(t)
}

func TestHangingCompiler(t *testing.T) {
	s := newSetup(t, `touch "$TMPDIR/object"; sleep 600 & echo $! >"$LOG"; wait`)
	s.enter()
	if _, err := findCompiler(); err != nil {
		t.Fatal(err)
	}
	defer func(base, more time.Duration) { baseTime, timePerKiB = base, more }(baseTime, timePerKiB)
	baseTime, timePerKiB = 300*time.Millisecond, 0
	expectRemedy(t, Info().Unusable, "did not finish in 300ms; find out why it hangs")
	child, _ := os.ReadFile(s.log)
	for pid := strings.TrimSpace(string(child)); pid != ""; time.Sleep(time.Millisecond) {
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err != nil || strings.Contains(string(stat), ") Z ") {
			break
		}
	}
}

func TestCacheIsTruncatedWhileLoaded(t *testing.T) {
	s := newSetup(t, working(t))
	s.expectCompiles(1)
	s.enter()
	expectUsable(t)
	files, _ := filepath.Glob(filepath.Join(s.cache, "kernels", "*.data"))
	for _, file := range files {
		s.write(file, "")
	}
	r, err := chooseRoute()
	if err == nil {
		err = selfTest(r)
	}
	if err != nil || len(files) == 0 {
		t.Errorf("got %v, after truncating %v", err, files)
	}
}

// The driver of clang checks the flags for a target without having its headers and libraries.
func TestFlagsSuitWindows(t *testing.T) {
	clang, err := exec.LookPath("clang-19")
	if err != nil {
		if clang, err = exec.LookPath("clang"); err != nil {
			t.Skip("found no clang")
		}
	}
	c := &compiler{command: []string{clang, "--target=x86_64-pc-windows-msvc"}}
	banner, err := c.askBanner()
	if err != nil {
		t.Fatal(err)
	}
	args := append(append([]string{c.command[1], "-###", "-x", "c", "-"}, flags...), linkingFlags("windows", banner)...)
	out, err := exec.CommandContext(t.Context(), clang, args...).CombinedOutput()
	if plan := string(out); err != nil || strings.Contains(plan, "error:") || strings.Contains(plan, `"m.lib"`) || !strings.Contains(plan, "-export:"+abi.Entry) {
		t.Errorf("error %v, and the plan\n%s", err, plan)
	}
}
