// This file compares the machine code of emitted kernels with that of hand-written CUDA.

package cuda

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/testing/throngtest"
)

func TestAgainstHandWritten(t *testing.T) {
	throngtest.NeedFull(t)
	const most = 1.15
	_, sources := onStandins(t, "run", "./internal/device/cuda/testdata/peers")
	// multiplies is how many a thread does in one trip of its loop.
	for kernel, multiplies := range map[string]int{"saxpy": 1, "stencil": 2, "matmul": 16} {
		var emitted []string
		for name, source := range sources {
			if strings.Contains(name, kernel) {
				emitted = append(emitted, source)
			}
		}
		if len(emitted) != 1 {
			t.Fatalf("%s was emitted %d times", kernel, len(emitted))
		}
		peer := string(must(os.ReadFile(filepath.Join("testdata", "peers", kernel+".cu")))(t))

		for _, version := range []string{"12.0", "13.0"} {
			p := realPlan(t, version, 90)
			ours, theirs := disassemble(t, p, emitted[0]), disassemble(t, p, peer)
			if n := ours.count(`\b(LDL|STL|CALL)\b`); n > 0 {
				t.Errorf("%s has %d calls or uses of local memory:\n%s", kernel, n, ours)
			}
			// The compiler may unroll the two loops differently.
			perTrip := func(l listing) float64 {
				hot := l.hottest()
				return float64(hot.count(`;`)*multiplies) / float64(hot.count(`\bFMUL\b`))
			}
			got, want := perTrip(ours), perTrip(theirs)
			t.Logf("%s, NVRTC %s: %v instructions, and %v by hand: %.2f", kernel, version, got, want, got/want)
			if !(got/want <= most) {
				t.Errorf("that is more than %v:\n%s\n%s", most, emitted[0], ours.hottest())
			}
		}
	}
}

// A listing is a kernel's instructions and labels, up to its last EXIT.
type listing []string

var (
	listed = regexp.MustCompile(`(?m)^\s+/\*[0-9a-f]+\*/\s+(.*;)|^(\.L\w+:)`)
	branch = regexp.MustCompile(`BRA.*\((\.L\w+)\)`)
)

func disassemble(t *testing.T, p plan, source string) listing {
	cubin := filepath.Join(t.TempDir(), "kernel.cubin")
	check(t, os.WriteFile(cubin, must(p.build(source))(t), 0o666))
	text := must(exec.CommandContext(t.Context(), nvidia(t, "13.0", "bin/nvdisasm"), "--print-code", cubin).Output())(t)
	var l listing
	end := 0
	for _, match := range listed.FindAllStringSubmatch(string(text), -1) {
		if l = append(l, match[1]+match[2]); strings.Contains(match[1], "EXIT") {
			end = len(l)
		}
	}
	return l[:end]
}

func (l listing) String() string { return strings.Join(l, "\n") }

func (l listing) count(pattern string) int {
	return len(regexp.MustCompile(pattern).FindAllString(l.String(), -1))
}

// hottest returns the longest loop, or all if there is none.
func (l listing) hottest() listing {
	var longest listing
	for end, line := range l {
		if match := branch.FindStringSubmatch(line); match != nil {
			if start := slices.Index(l[:end], match[1]+":"); start >= 0 && end-start >= len(longest) {
				longest = l[start : end+1]
			}
		}
	}
	if longest == nil {
		return l
	}
	return longest
}
