package cpu

// Finding and running the C compiler, through the kernel cache.

import (
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/internal/compile/emit/simd"
	"github.com/throng/throng/internal/sys/cache"
	"github.com/throng/throng/internal/sys/dl"
)

const compilerRemedy = "install gcc or clang, or set THRONG_CC to one"

// flags keep Go's arithmetic. The code is vectorised already.
var flags = []string{
	"-std=gnu11", "-shared", "-fPIC", "-pipe", "-w", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off",
	"-fno-math-errno", "-fno-tree-vectorize", "-fno-tree-slp-vectorize", "-fno-stack-protector", "-fno-asynchronous-unwind-tables",
}

// largeSource is the size from which optimising fully takes more than linear time.
const largeSource = 300 << 10

type compiler struct {
	command  []string
	identity string // changes when the compiler does
	version  string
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
		c.version = c.askVersion()
		return c, nil
	}
	return nil, fmt.Errorf("%s; %s", problem, compilerRemedy)
}

var versions sync.Map // by identity

// askVersion runs the compiler once in each process: a wrapper such as ccache,
// or Apple's cc, stays the same file when what it runs is replaced.
func (c *compiler) askVersion() string {
	version, _ := versions.LoadOrStore(c.identity, sync.OnceValue(func() string {
		out, _ := c.run("--version").Output()
		line, _, _ := strings.Cut(string(out), "\n")
		return strings.TrimSpace(line)
	}))
	return version.(func() string)()
}

func (c *compiler) run(args ...string) *exec.Cmd {
	return exec.Command(c.command[0], slices.Concat(c.command[1:], args)...)
}

// A library is a kernel that this process has loaded, or is loading.
type library struct {
	sync.Mutex
	entry uintptr
}

var libraries sync.Map // by the cache's directory and key

// load returns the entry point of a kernel, and whether it had to be built.
func (c *compiler) load(source string, target simd.Target, log *slog.Logger) (entry uintptr, built bool, err error) {
	args := slices.Concat(flags, target.Flags, []string{"-O2"})
	if len(source) > largeSource {
		args[len(args)-1] = "-O1"
	}
	key := cache.NewKey(c.identity, c.version, strings.Join(args, " "), source)
	dir, _ := cache.Dir()
	found, _ := libraries.LoadOrStore(dir+string(key[:]), &library{})
	lib := found.(*library)
	lib.Lock()
	defer lib.Unlock()
	if lib.entry != 0 {
		return lib.entry, false, nil
	}
	kernels := cache.Open("kernels")
	if path, ok := kernels.Path(key); ok {
		if lib.entry, err = open(path); err == nil {
			return lib.entry, false, nil
		}
	}

	scratch, err := os.MkdirTemp("", "throng-")
	if err != nil {
		return 0, false, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // Windows keeps a library that is loaded
	path := filepath.Join(scratch, "kernel.so")
	cmd := c.run(append(args, "-o", path, "-x", "c", "-", "-lm")...)
	cmd.Stdin = strings.NewReader(source)
	if out, err := cmd.CombinedOutput(); err != nil {
		return 0, false, fmt.Errorf("the C compiler %s failed: %w%s", c.command[0], err, firstError(string(out)))
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return 0, false, fmt.Errorf("the C compiler %s wrote no library", c.command[0])
	}
	if err := kernels.Put(key, binary); err != nil {
		log.Debug("throng: cannot cache a kernel", "error", err)
	} else if cached, ok := kernels.Path(key); ok {
		// The temporary directory may be mounted noexec, and so may the cache.
		lib.entry, _ = open(cached)
	}
	if lib.entry == 0 {
		lib.entry, err = open(path)
	}
	return lib.entry, true, err
}

func open(path string) (uintptr, error) {
	lib, err := dl.Open(path)
	if err != nil {
		return 0, fmt.Errorf("cannot load a compiled kernel: %w", err)
	}
	return lib.Lookup("throng_run")
}

// firstError picks one line from a compiler's complaints.
func firstError(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	line := lines[max(slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "error") }), 0)]
	if line == "" {
		return ""
	}
	return ": " + line
}
