package algo_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/testing/throngtest"
)

func TestRefusalsAreAtTheCallersLines(t *testing.T) {
	throngtest.NeedFull(t)
	throngtest.DependOnModule(t)
	source, err := os.ReadFile("testdata/refused/main.go")
	must(t, err)
	var want []string
	for i, line := range strings.Split(string(source), "\n") {
		if strings.HasSuffix(line, "// refused") {
			want = append(want, fmt.Sprint("main.go:", i+1))
		}
	}
	out, err := exec.CommandContext(t.Context(), "go", "tool", "throng", "vet", "./testdata/refused").CombinedOutput()
	var got []string
	for _, match := range regexp.MustCompile(`(\w+\.go:\d+):\d+: kernel cannot`).FindAllStringSubmatch(string(out), -1) {
		got = append(got, match[1])
	}
	if err == nil || !slices.Equal(got, want) {
		t.Errorf("vet ends with %v, and refuses %v, want %v:\n%s", err, got, want, out)
	}
}
