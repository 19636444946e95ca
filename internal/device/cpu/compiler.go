package cpu

// Finding and running the C compiler.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/sys/cache"
)

const compilerRemedy = "install gcc or clang, or set THRONG_CC to one"

// flags go with those that the emitter needs. The code is vectorised already.
var flags = []string{
	"-std=gnu11", "-shared", "-pipe", "-w", "-fno-math-errno",
	"-fno-tree-vectorize", "-fno-tree-slp-vectorize", "-fno-stack-protector", "-fno-asynchronous-unwind-tables",
}

// largeSource is the size from which optimising fully takes more than linear time.
const largeSource = 300 << 10

// A run of the compiler is ended after baseTime, and timePerKiB for each KiB
// of source: about a hundred times what it takes. The manual states them.
var baseTime, timePerKiB = 30 * time.Second, 500 * time.Millisecond

type compiler struct {
	command  []string
	identity string // changes when the compiler does
	version  string
	own      []string // the flags that depend on which it is, and on the system that it builds for
}

func findCompiler() (*compiler, error) {
	candidates := [][]string{{"cc"}, {"gcc"}, {"clang"}}
	problem := "no C compiler is in PATH"
	if named := os.Getenv("THRONG_CC"); strings.TrimSpace(named) != "" {
		// A path with blanks in it, or else a command with arguments.
		candidates = [][]string{{named}, strings.Fields(named)}
		problem = fmt.Sprintf("THRONG_CC is %q, which cannot be run", named)
	}
	for _, command := range candidates {
		path, err := exec.LookPath(command[0])
		if err != nil {
			continue
		}
		stat, err := os.Stat(path)
		if err != nil {
			continue
		}
		path, _ = filepath.Abs(path)
		c := &compiler{command: append([]string{path}, command[1:]...)}
		c.identity = fmt.Sprintf("%q %d %d %s/%s", c.command, stat.Size(), stat.ModTime().UnixNano(), runtime.GOOS, runtime.GOARCH)
		banner, err := banners.Do(c.identity, c.askBanner)
		line, _, _ := strings.Cut(banner, "\n")
		c.version, c.own = strings.TrimSpace(line), slices.Concat(workarounds(banner), linkingFlags(runtime.GOOS, banner))
		return c, driver.WithRemedy(err, compilerRemedy)
	}
	return nil, fmt.Errorf("%s; %s", problem, compilerRemedy)
}

// banners are asked for once in each process: a wrapper such as ccache, or
// Apple's cc, stays the same file when what it runs is replaced.
var banners cache.Memo[string, string]

func (c *compiler) askBanner() (string, error) {
	banner, err := c.run("", "", "--version")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() && driver.ShortageRemedy(err.Error()) == "" {
		return "", nil // it may still compile
	}
	return banner, err
}

// workarounds have gcc keep the order of the code. Its own needs more registers, and
// gcc 12 can move a vector above the lanes that it is made of, and then crashes.
func workarounds(banner string) []string {
	if strings.Contains(banner, "Free Software Foundation") {
		return []string{"-fno-tree-pre", "-fno-code-hoisting", "-fno-tree-sink", "-fno-tree-reassoc"}
	}
	return nil
}

// linkingFlags follow the source. Only clang's banner names a target.
func linkingFlags(goos, banner string) []string {
	switch {
	case strings.Contains(banner, "-windows-msvc"):
		return []string{"-Wl,-export:" + abi.Entry}
	case goos == "windows": // MinGW exports all, and its C library has the math
		return nil
	}
	return []string{"-fPIC", "-lm"}
}

// run returns the compiler's standard output. Its temporary files go in dir, unless that is empty.
func (c *compiler) run(dir, source string, args ...string) (string, error) {
	limit := baseTime + timePerKiB*time.Duration(len(source)>>10)
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, c.command[0], slices.Concat(c.command[1:], args)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(source), &stdout, &stderr
	if cmd.Env = append(os.Environ(), "LC_ALL=C"); dir != "" {
		cmd.Env = append(cmd.Env, "TMPDIR="+dir, "TMP="+dir)
	}
	cancelWithChildren(cmd)
	cmd.WaitDelay = time.Second // for a server that a wrapper has started, and that keeps its pipes
	switch err := cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", driver.WithRemedy(fmt.Errorf("the C compiler %s did not finish in %v", c.command[0], limit), "find out why it hangs, or set THRONG_CC to another")
	default:
		return "", fmt.Errorf("the C compiler %s failed: %w%s", c.command[0], err, firstError(stderr.String()+stdout.String()))
	}
}

// firstError picks one line from a compiler's complaints.
func firstError(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return driver.ShortageRemedy(line) != "" })
	if i < 0 {
		i = max(slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "error") }), 0)
	}
	if lines[i] == "" {
		return ""
	}
	return ": " + strings.TrimSpace(lines[i])
}
