package trace

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/device/driver"
)

// An Event is an element of traceEvents, with the names of its device and row.
type Event struct {
	Ph, Cat, Name string
	Ts, Dur       float64
	Pid, Tid, ID  int
	Args          struct {
		Name, At, For, Clock string
		Bytes                int
		Failed               bool
	}
	Device, Row string
}

// Read parses a trace, and returns all but its metadata.
func Read(t *testing.T, path string) (events []Event) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var whole struct{ TraceEvents []Event }
	if err := json.Unmarshal(text, &whole); err != nil {
		t.Fatalf("%v in:\n%.3000s", err, text)
	}
	names := map[[2]int]string{}
	for _, e := range whole.TraceEvents {
		if e.Ph == "M" {
			names[[2]int{e.Pid, e.Tid}] = e.Args.Name
		} else {
			e.Device, e.Row = names[[2]int{e.Pid, 0}], names[[2]int{e.Pid, e.Tid}]
			events = append(events, e)
		}
	}
	return events
}

var (
	abacus = driver.Info{ID: "abacus:0", Name: `the "Größe" \ 算盤`}
	quiet  = slog.New(slog.DiscardHandler)
)

func run(r *Recorder, name string, stream uint64, start, end Time) {
	r.Ran(Kernel{Function: name}, stream, driver.Shape{}, Span{Start: start, End: end}, false)
}

func TestValidAfterEveryEvent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a trace.json")
	r := Open(abacus, quiet, path, nil)
	var want []string
	for i := range 120 {
		var got []string
		for _, e := range Read(t, path) {
			if got = append(got, e.Name); e.Device != `abacus:0 (the "Größe" \ 算盤)` {
				t.Fatalf("the device is %q", e.Device)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		name := fmt.Sprintf("main.\"größe\"\\<%d>\n", i)
		if i%50 == 49 {
			name += strings.Repeat("長", page)
		}
		run(r, name, 0, 0, 0)
		want = append(want, name)
	}
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("the directory holds %v", left)
	}
}

func TestValidAfterKill(t *testing.T) {
	const variable = "TRACE_TEST_FILE"
	if path := os.Getenv(variable); path != "" {
		r := Open(abacus, quiet, path, nil)
		for i := range 1_000_000 {
			if run(r, "k", 0, 0, 0); i%100 == 99 {
				fmt.Println()
			}
		}
		return
	}
	for hundreds := 1; hundreds <= 8; hundreds++ {
		path := filepath.Join(t.TempDir(), "trace.json")
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestValidAfterKill$")
		cmd.Env = append(os.Environ(), variable+"="+path)
		out, err := cmd.StdoutPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for lines, i := bufio.NewScanner(out), 0; i < hundreds && lines.Scan(); {
			i++
		}
		if err := cmd.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait() // it was killed
		if got := len(Read(t, path)); got < 100*hundreds {
			t.Errorf("%d events are left of at least %d", got, 100*hundreds)
		}
	}
}

func TestBadPathWarnsOnce(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "no such directory", "trace.json")} {
		var text strings.Builder
		log := slog.New(slog.NewTextHandler(&text, nil))
		for range 2 {
			if Open(abacus, log, path, nil) != nil {
				t.Error("there is a Recorder with nothing to write to")
			}
		}
		if got := text.String(); strings.Count(got, "\n") != 1 || !strings.Contains(got, "set THRONG_TRACE to a file") {
			t.Errorf("%s gave:\n%s", path, got)
		}
	}
}

func TestFailedWriteEndsTheTrace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	var text strings.Builder
	r := Open(abacus, slog.New(slog.NewTextHandler(&text, nil)), path, nil)
	run(r, "kept", 0, 0, 0)
	if err := r.timeline.file.current.Close(); err != nil {
		t.Fatal(err)
	}
	run(r, "lost", 0, 0, 0)
	run(r, "lost", 0, 0, 0)
	if events := Read(t, path); len(events) != 1 || strings.Count(text.String(), "the trace ends here") != 1 {
		t.Errorf("got %v, and the log:\n%s", events, &text)
	}
}

func TestLinkIsFollowed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need privileges")
	}
	link, target := filepath.Join(t.TempDir(), "link"), filepath.Join(t.TempDir(), "target")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	run(Open(abacus, quiet, link, nil), "k", 0, 0, 0)
	if events := Read(t, target); len(events) != 1 {
		t.Errorf("got %v", events)
	}
}

func TestOverlapsGetLanes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	r := Open(abacus, quiet, path, nil)
	run(r, "k", 0, 0, 10)
	run(r, "k", 0, 5, 15)
	run(r, "k", 7, 5, 15)
	run(r, "k", 0, 10, 20)
	var got []string
	for _, e := range Read(t, path) {
		got = append(got, e.Row)
	}
	if want := []string{"device", "device (2)", "stream 7", "device"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
