// This file tests that the processes of a job on one node take different cards.

package cuda

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/throng/throng/internal/testing/throngtest"
)

// A node is a directory with examples/hello, the stand-ins and a cache. Its cards
// are equal, but for cuda:1.
type node string

func newNode(t *testing.T) node {
	libraries := map[string]string{"libcuda.so.1": standinDriver(t), "libnvrtc.so.13.0": standinNVRTC(t, "13.0")}
	dir := must(os.MkdirTemp("", "node"))(t) //nolint:usetesting // another user could not reach that directory
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	for name, path := range libraries {
		check(t, os.WriteFile(filepath.Join(dir, name), must(os.ReadFile(path))(t), 0o666))
	}
	build := exec.CommandContext(t.Context(), "go", "tool", "throng", "build", "-o", filepath.Join(dir, "hello"), "./examples/hello")
	build.Dir = throngtest.Root(t)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return node(dir)
}

func (n node) command(t *testing.T, env string, name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	dir, cmd := string(n), exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = dir, append(strings.Fields(env),
		"PATH="+os.Getenv("PATH"), "HOME="+dir, "TMPDIR="+dir, "LD_LIBRARY_PATH="+dir, "THRONG_CACHE="+filepath.Join(dir, "cache"),
		"THRONG_NVRTC="+filepath.Join(dir, "libnvrtc.so.13.0"), "STANDIN_CUDA_CARDS=90 89 90 90", "STANDIN_CUDA_VERBOSE=1")
	return cmd
}

// greet runs hello, and returns its output.
func greet(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil || strings.Contains(string(out), "violation") || !strings.Contains(string(out), "hello from thread (3, 1)") {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// disown has a command of root's run as nobody, since mpirun is not for root. The
// stand-in's headers may then be out of reach, so the cache must be full already.
func (n node) disown(t *testing.T, cmd *exec.Cmd) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return
	}
	check(t, filepath.WalkDir(string(n), func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, nobody, nobody)
	}))
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
}

func TestRanks(t *testing.T) {
	throngtest.NeedFull(t)
	n := newNode(t)
	for _, c := range []struct{ env, selector, want, says string }{
		{"", "auto", "cuda:0", ""},
		{"OMPI_COMM_WORLD_LOCAL_RANK=1 SLURM_LOCALID=0", "auto", "cuda:2", ""},
		{"MPI_LOCALRANKID=2 SLURM_LOCALID=0", "auto", "cuda:3", ""},
		{"MV2_COMM_WORLD_LOCAL_RANK=4", "", "cuda:2", ""},
		{"SLURM_LOCALID=5", "auto", "cuda:3", ""},
		{"SLURM_LOCALID=1", "cuda", "cuda:0", ""},
		{"SLURM_LOCALID=1", "cuda:3", "cuda:3", ""},
		{"SLURM_LOCALID=1 THRONG_DEVICE=gpu", "auto", "cuda:0", ""},
		{"SLURM_LOCALID=-1", "auto", "cuda:0", "variable=SLURM_LOCALID value=-1"},
		{"MPI_LOCALRANKID=two SLURM_LOCALID=1", "auto", "cuda:2", "WARN throng: ignoring a local rank that is not a whole number"},
		{"THRONG_DEBUG=1", "auto", "cuda:0", "clock=device device=cuda:0"},
	} {
		out := greet(t, n.command(t, c.env, "./hello", "-device="+c.selector))
		if !strings.Contains(out, "running on "+c.want+" ") || !strings.Contains(out, c.says) || c.says == "" && strings.Contains(out, "WARN") {
			t.Errorf("%q with %s should give %s and say %q:\n%s", c.selector, c.env, c.want, c.says, out)
		}
	}

	t.Run("mpirun", func(t *testing.T) {
		mpirun, err := exec.LookPath("mpirun.openmpi")
		if err != nil {
			throngtest.Missing(t, "Open MPI is needed: on Debian, install openmpi-bin")
		}
		// Only local processes, the loopback interface, and no search for displays or GPUs.
		cmd := n.command(t, "OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo HWLOC_COMPONENTS=-gl,-opencl",
			mpirun, "-n", "4", "--oversubscribe", "--bind-to", "none", "--tag-output", "./hello")
		n.disown(t, cmd)
		out := greet(t, cmd)
		var got []string
		for _, match := range regexp.MustCompile(`,(\d)\]<stdout>: ?running on (\S+)`).FindAllStringSubmatch(out, -1) {
			got = append(got, fmt.Sprintf("%s on %s", match[1], match[2]))
		}
		slices.Sort(got)
		if want := []string{"0 on cuda:0", "1 on cuda:2", "2 on cuda:3", "3 on cuda:0"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q:\n%s", got, want, out)
		}
	})
}
