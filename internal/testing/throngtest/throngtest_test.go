package throngtest

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRunPattern(t *testing.T) {
	for user, want := range map[string]string{
		"":              "^TestX$",
		"X|Y":           "^TestX$",
		"X/cpu/Strings": "^TestX$/cpu/Strings",
		"//Strings":     "^TestX$//Strings",
	} {
		if got := runPattern("TestX", user); got != want {
			t.Errorf("runPattern(%q) = %q, want %q", user, got, want)
		}
	}
}

// A verdict records how a test would have ended.
type verdict struct {
	testing.TB
	outcome string
}

func (v *verdict) Skip(...any)  { v.outcome = "skip" }
func (v *verdict) Fatal(...any) { v.outcome = "fail" }

func TestNeedCompiler(t *testing.T) {
	present, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	missing := filepath.Join(t.TempDir(), "cc")
	for _, c := range []struct{ cc, ci, want string }{
		{present, "true", "run"},
		{missing, "", "skip"},
		{missing, "true", "fail"},
	} {
		t.Setenv("THRONG_CC", c.cc)
		t.Setenv("CI", c.ci)
		v := &verdict{t, "run"}
		if NeedCompiler(v); v.outcome != c.want {
			t.Errorf("THRONG_CC=%s CI=%s: got %s, want %s", c.cc, c.ci, v.outcome, c.want)
		}
	}
}
