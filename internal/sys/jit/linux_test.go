//go:build linux && (amd64 || arm64)

package jit

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/throng/throng/internal/testing/throngtest"
)

// permissions returns those of an address, or "" if it is not mapped.
func permissions(t *testing.T, address uintptr) string {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(maps)) {
		var from, to uintptr
		var mode string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &from, &to, &mode); err != nil {
			t.Fatal(err)
		} else if from <= address && address < to {
			return mode[:3]
		}
	}
	return ""
}

func TestProtection(t *testing.T) {
	c := load(t, 1000)
	s := c.stacks.get()
	defer c.stacks.put(s)
	bottom := address(s.memory) + guardSize
	got := []string{permissions(t, c.Address()), permissions(t, s.top), permissions(t, bottom), permissions(t, bottom-1)}
	if fmt.Sprint(got) != "[r-x rw- rw- ---]" {
		t.Errorf("the code, the stack's ends and its guard are %v", got)
	}
	runtime.KeepAlive(c)
}

func TestUnusedMemoryIsUnmapped(t *testing.T) {
	c := load(t, 3<<20)
	code := c.Address()
	var guards []uintptr
	var stacks []*stack
	for range runtime.GOMAXPROCS(0) + 5 {
		s := c.stacks.get()
		stacks, guards = append(stacks, s), append(guards, address(s.memory))
	}
	for _, s := range stacks {
		c.stacks.put(s)
	}
	for range 1000 {
		runtime.GC()
		left := 0
		for _, guard := range guards {
			if permissions(t, guard) == "---" {
				left++
			}
		}
		if left <= len(guards)-4 && permissions(t, code) != "r-x" {
			return
		}
		time.Sleep(time.Millisecond)
	}
	t.Error("the code or its stacks are still mapped")
}

func TestStormOfSignals(t *testing.T) {
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, unix.SIGUSR1)
	defer signal.Stop(caught)
	defer hold(t, load(t, 256), 256)()
	storm(t, func() {
		threads, err := os.ReadDir("/proc/self/task")
		if err != nil {
			t.Error(err)
		}
		for _, thread := range threads {
			id, _ := strconv.Atoi(thread.Name())
			for range 20 {
				for _, s := range []unix.Signal{unix.SIGURG, unix.SIGPROF, unix.SIGUSR1} {
					_ = unix.Tgkill(os.Getpid(), id, s) // the thread may have ended
				}
			}
		}
	})
	<-caught
}

func TestForbidden(t *testing.T) {
	throngtest.WithoutExecutableMemory(t, func() {
		if err := Check(); !errors.Is(err, ErrForbidden) {
			t.Errorf("got %v", err)
		}
	})
}
