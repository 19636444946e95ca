package profile

import (
	"os"
	"runtime"
	"testing"
)

func TestPerfMap(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("perf is Linux's")
	}
	t.Cleanup(func() { _ = os.Remove(PerfMapPath()) })
	if err := os.WriteFile(PerfMapPath(), []byte("1000 10 stale\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"main.blur[é] (a b.go:3)", "two\r\nlines"} {
		if err := AddToPerfMap(0x7f001000, 300, name); err != nil {
			t.Fatal(err)
		}
	}
	const want = "7f001000 12c main.blur[é] (a b.go:3)\n7f001000 12c two lines\n"
	if got, err := os.ReadFile(PerfMapPath()); string(got) != want {
		t.Errorf("got %q and error %v, want %q", got, err, want)
	}
}
