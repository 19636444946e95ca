//go:build !go1.28

package profile

import (
	"context"
	"regexp"
	"runtime/pprof"
	"strings"
	"testing"
)

// shown returns what pprof prints of the labels of the only goroutine that may have any.
func shown(t *testing.T) string {
	var text strings.Builder
	if err := pprof.Lookup("goroutine").WriteTo(&text, 1); err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`\{".*\}`).FindString(text.String())
}

func TestLabel(t *testing.T) {
	label := NewLabel("k", "ours")
	check := func(want string) {
		t.Helper()
		before := shown(t)
		outer := label.Add()
		got := shown(t)
		Restore(outer)
		if after := shown(t); got != want || after != before {
			t.Errorf("got %s and then %s, want %s and then %s", got, after, want, before)
		}
		if n := testing.AllocsPerRun(10, func() { Restore(label.Add()) }); n != 0 {
			t.Errorf("adding it again allocates %v times", n)
		}
	}
	check(`{"k":"ours"}`)
	for want, own := range map[string]pprof.LabelSet{
		`{"a":"1", "k":"ours"}`:          pprof.Labels("a", "1"),
		`{"a":"2", "k":"ours", "z":"3"}`: pprof.Labels("z", "3", "a", "2"),
		`{"k":"ours", "z":"4"}`:          pprof.Labels("k", "theirs", "z", "4"),
	} {
		pprof.Do(t.Context(), own, func(context.Context) { check(want) })
	}
}
