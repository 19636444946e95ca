package host

import (
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/throng/throng/internal/device/driver"
)

type eachThread func(at [3]int)

func (f eachThread) Row(at *[3]int, end int, _ *Member) {
	for ; at[0] < end; at[0]++ {
		f(*at)
	}
}

func TestEachThreadRunsOnce(t *testing.T) {
	for _, size := range [][3]int{{1, 1, 1}, {1000, 1, 1}, {1, 1000, 1}, {1, 1, 67}, {7, 31, 13}} {
		runs := make([]int32, size[0]*size[1]*size[2])
		err := Run(driver.Shape{Size: size}, eachThread(func(at [3]int) { atomic.AddInt32(&runs[(at[2]*size[1]+at[1])*size[0]+at[0]], 1) }))
		if err != nil || slices.Min(runs) != 1 || slices.Max(runs) != 1 {
			t.Errorf("%v: threads ran %d to %d times, with error %v", size, slices.Min(runs), slices.Max(runs), err)
		}
	}
}

func TestFailure(t *testing.T) {
	for message, fail := range map[string]func(){
		"a string":                     func() { panic("a string") },
		"an error":                     func() { panic(errors.New("an error")) },
		"kernel called runtime.Goexit": runtime.Goexit,
	} {
		chosen := [3]int{5, 2, 1}
		err := Run(driver.Shape{Size: [3]int{9, 4, 3}}, eachThread(func(at [3]int) {
			if at == chosen {
				fail()
			}
		}))
		if p, ok := errors.AsType[*driver.Panic](err); !ok || p.Message != message || p.Thread != chosen || len(p.Stack) == 0 {
			t.Errorf("got %#v, want %q in thread %v, with a stack", err, message, chosen)
		}
	}
}
