package cache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestWorkDirs(t *testing.T) {
	root, temp := filepath.Join(t.TempDir(), "cache"), t.TempDir()
	t.Setenv("THRONG_CACHE", root)
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	abandoned, inUse := filepath.Join(root, "work", workPrefix+"1"), filepath.Join(root, "work", workPrefix+"2")
	must(t, errors.Join(os.MkdirAll(abandoned, 0o700), os.Mkdir(inUse, 0o700), os.Chtimes(abandoned, time.Time{}, time.Now().Add(-2*abandonAge))))
	var parents []string
	for dir, err := range WorkDirs() {
		must(t, errors.Join(err, os.WriteFile(filepath.Join(dir, "file"), nil, 0o600)))
		parents = append(parents, filepath.Dir(dir))
	}
	if len(parents) != 2 || parents[0] != filepath.Dir(inUse) || parents[1] != temp {
		t.Errorf("the directories were in %q", parents)
	}
	inCache, _ := filepath.Glob(filepath.Join(root, "work", "*"))
	if inTemp, _ := os.ReadDir(temp); len(inTemp) != 0 || len(inCache) != 1 || inCache[0] != inUse {
		t.Errorf("%v and %v are left, want only %s", inCache, inTemp, inUse)
	}
}

func TestMemoForgetsFailures(t *testing.T) {
	var m Memo[string, int]
	calls := 0
	compute := func() (int, error) {
		if calls++; calls == 1 {
			return 0, errors.New("passing")
		}
		return calls, nil
	}
	for i, want := range []int{0, 2, 2} {
		if got, err := m.Do("a", compute); got != want || (err != nil) != (i == 0) {
			t.Errorf("call %d: got %d and %v, want %d", i, got, err, want)
		}
	}
	if got, _ := m.Do("b", compute); got != 3 {
		t.Errorf("another key gave %d, want 3", got)
	}
}
