//go:build throng

package throng_test

// A bug in throng's compiler is an error, and leaves the device usable.

import (
	"errors"
	"strings"
	"testing"

	"github.com/throng/throng"
)

func TestCompilerBug(t *testing.T) {
	dev, slips := open(t, "check"), false
	dev.InjectBug(&slips)
	expectBugReport(t, dev, &slips)
}

func expectBugReport(t *testing.T, dev *throng.Device, slips *bool) {
	out, s := make([]int32, 4), dev.NewStream(t.Context())
	kernel := func(i int) { out[i] += 7 }
	*slips = true
	for _, err := range []error{dev.For(4, kernel), errors.Join(s.For(4, kernel), s.Wait())} {
		for _, want := range []string{"expectBugReport", "a slip", "please report it"} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q in it", err, want)
			}
		}
	}
	*slips = false
	if err := errors.Join(dev.For(4, kernel), s.For(4, kernel), s.Wait()); err != nil || out[3] != 14 {
		t.Errorf("the launches after left %v, with error %v", out, err)
	}
}
