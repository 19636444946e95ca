// This file tests emitted kernels. Programs that the throng command builds run on
// the stand-ins, and the source of their kernels then goes to the real NVRTC.

package cuda

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/compile/emit/cfamily"
	"github.com/throng/throng/internal/compile/simt"
	"github.com/throng/throng/internal/testing/throngtest"
)

// onStandins runs the throng command with the stand-ins in place of NVIDIA's
// libraries. It returns the output, and the emitted sources by their files' names.
func onStandins(t *testing.T, args ...string) (string, map[string]string) {
	t.Helper()
	dump := t.TempDir()
	env := []string{
		"LD_LIBRARY_PATH=" + filepath.Dir(standinDriver(t)), "THRONG_NVRTC=" + standinNVRTC(t, "13.0"),
		"THRONG_DUMP=" + dump, "THRONG_OFFLOAD=mandatory", "STANDIN_CUDA_VERBOSE=1",
		"OCL_ICD_VENDORS=" + t.TempDir(), // or each OpenCL device would take its self-test
	}
	// Only the program gets a new cache, since the command has one too.
	cache := fmt.Sprintf("-exec=env 'THRONG_CACHE=%s'", filepath.Join(t.TempDir(), "cache"))
	cmd := exec.CommandContext(t.Context(), "go", slices.Concat([]string{"tool", "throng", args[0], cache}, args[1:])...)
	cmd.Dir, cmd.Env = throngtest.Root(t), append(os.Environ(), env...)
	throngtest.DependOnModule(t)
	out, err := cmd.CombinedOutput()
	if err != nil || bytes.Contains(out, []byte("stand-in: violation")) {
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(out))), func(line string) bool {
			return strings.HasPrefix(line, "=== ") || strings.Contains(line, "--- PASS")
		})
		t.Errorf("%v: %v\n%.20000s", cmd, err, strings.Join(lines, ""))
	}

	sources := map[string]string{}
	for _, file := range must(os.ReadDir(dump))(t) {
		if filepath.Ext(file.Name()) == cfamily.CUDA.Extension() {
			sources[file.Name()] = string(must(os.ReadFile(filepath.Join(dump, file.Name())))(t))
		}
	}
	return string(out), sources
}

// realPlan is how the driver would compile for a card with a real NVRTC.
func realPlan(t *testing.T, version string, card capability) plan {
	t.Helper()
	p := must(loadCompilers([]string{realNVRTC(t, version)}).choose(release(13, 0), card))(t)
	if p.ptx || p.version.String() != version {
		t.Fatalf("NVRTC %v would be given %s", p.version, p.options())
	}
	p.loadBuiltins()
	return p
}

func TestConformance(t *testing.T) {
	out, sources := onStandins(t, "test", "-count=1", "-vet=off", "-v", "-run=^TestConformance$/^cuda:0$", "./internal/testing/conformance")
	passed := strings.Count(out, "--- PASS: TestConformance/cuda:0/")
	t.Logf("%d cases passed, with %d kernels", passed, len(sources))
	if passed == 0 || len(sources) < passed/2 {
		t.Fatalf("too few:\n%.2000s", out)
	}
	buildForAll(t, sources)
}

// buildForAll compiles sources for old and new cards, with an old and a new NVRTC.
// By default, or with -short, each source is compiled in only one of these ways.
func buildForAll(t *testing.T, sources map[string]string) {
	plans := []plan{realPlan(t, "12.0", 60), realPlan(t, "12.0", 75), realPlan(t, "12.0", 90), realPlan(t, "13.0", 75), realPlan(t, "13.0", 90)}
	for i, batch := range slices.Collect(slices.Chunk(slices.Sorted(maps.Keys(sources)), 40)) {
		for j, p := range plans {
			if (testing.Short() || !throngtest.Full()) && j != i%len(plans) {
				continue
			}
			t.Run(fmt.Sprintf("NVRTC %v %v batch %d", p.version, p.target, i), func(t *testing.T) {
				t.Parallel()
				buildTogether(t, p, batch, sources)
			})
		}
	}
}

// buildTogether compiles kernels as one program, since NVRTC takes longer to start than to compile most.
func buildTogether(t *testing.T, p plan, names []string, sources map[string]string) {
	var all strings.Builder
	for i, name := range names {
		fmt.Fprintf(&all, "#define %s kernel%d\nnamespace space%[2]d {\n#line 1 %q\n%s}\n#undef %[1]s\n", simt.Entry, i, name, sources[name])
		for _, macro := range definedMacro.FindAllStringSubmatch(sources[name], -1) {
			fmt.Fprintf(&all, "#undef %s\n", macro[1])
		}
	}
	cubin := must(p.build(all.String()))(t)
	for i, name := range names {
		if !bytes.Contains(cubin, fmt.Appendf(nil, ".text.kernel%d\x00", i)) {
			t.Errorf("there is no code for %s", name)
		}
	}
}

var definedMacro = regexp.MustCompile(`(?m)^#define (\w+)`)
