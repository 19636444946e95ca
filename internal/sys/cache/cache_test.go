// This file tests storing, damage, eviction and parallel use.

package cache

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openTemp(t testing.TB) *Cache {
	t.Helper()
	t.Setenv("THRONG_CACHE", filepath.Join(t.TempDir(), "cache"))
	c := Open("test")
	must(t, c.Err())
	return c
}

func wantHit(t *testing.T, c *Cache, k Key, want string) (path string) {
	t.Helper()
	if got, ok := c.Get(k); !ok || string(got) != want {
		t.Fatalf("Get = %.20q, %v; want %.20q", got, ok, want)
	}
	path, _ = c.Path(k)
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Fatalf("Path %q holds %.20q, %v; want %.20q", path, got, err, want)
	}
	return path
}

func wantMiss(t *testing.T, c *Cache, k Key) {
	t.Helper()
	if got, ok := c.Get(k); ok {
		t.Fatalf("Get = %.20q, want a miss", got)
	}
	if got, ok := c.Path(k); ok {
		t.Fatalf("Path = %q, want a miss", got)
	}
}

func wantUnusable(t *testing.T, c *Cache, k Key, why string) {
	t.Helper()
	if err := c.Err(); err == nil || !strings.Contains(err.Error(), why) {
		t.Errorf("Err = %v, want %q", err, why)
	}
	if c.Put(k, nil) == nil {
		t.Error("Put succeeded")
	}
	wantMiss(t, c, k)
}

// age makes every file in the cache older by d, and returns their total size.
func age(t *testing.T, c *Cache, d time.Duration) (size int64) {
	t.Helper()
	list, err := os.ReadDir(c.dir)
	must(t, err)
	for _, e := range list {
		info, err := e.Info()
		must(t, err)
		must(t, os.Chtimes(filepath.Join(c.dir, e.Name()), time.Time{}, info.ModTime().Add(-d)))
		size += info.Size()
	}
	return size
}

func TestNewKey(t *testing.T) {
	seen := map[Key][]string{}
	for _, parts := range [][]string{{}, {""}, {"", ""}, {"ab"}, {"a", "b"}, {"b", "a"}, {"ab", ""}} {
		k := NewKey(parts...)
		if other, ok := seen[k]; ok {
			t.Errorf("%q and %q have the same key", parts, other)
		}
		seen[k] = parts
	}
}

func TestDir(t *testing.T) {
	t.Setenv("THRONG_CACHE", "relative")
	wd, err := os.Getwd()
	must(t, err)
	if got, err := Dir(); err != nil || got != filepath.Join(wd, "relative") {
		t.Errorf("Dir = %q, %v; want it under %s", got, err, wd)
	}
	t.Setenv("THRONG_CACHE", "")
	if base, err := os.UserCacheDir(); err == nil {
		if got, err := Dir(); err != nil || got != filepath.Join(base, "throng") {
			t.Errorf("Dir = %q, %v; want it under %s", got, err, base)
		}
	}
}

func TestPutGet(t *testing.T) {
	c, k := openTemp(t), NewKey("k")
	wantMiss(t, c, k)
	paths := map[string]bool{}
	for _, data := range []string{"one", "two", "two", ""} {
		must(t, c.Put(k, []byte(data)))
		paths[wantHit(t, Open("test"), k, data)] = true
	}
	if len(paths) != 3 {
		t.Errorf("three values have paths %v", paths)
	}
	wantMiss(t, c, NewKey("other"))
	wantMiss(t, Open("other"), k)
}

func TestDamage(t *testing.T) {
	k, other := NewKey("k"), NewKey("other")
	for name, damage := range map[string]func(key, data string) error{
		"data truncated": func(_, data string) error { return os.Truncate(data, 2) },
		"data changed":   func(_, data string) error { return os.WriteFile(data, []byte("c0de"), 0o600) },
		"data removed":   func(_, data string) error { return os.Remove(data) },
		"key truncated":  func(key, _ string) error { return os.Truncate(key, 10) },
		"key empty":      func(key, _ string) error { return os.Truncate(key, 0) },
		"key swapped": func(key, _ string) error {
			return os.Rename(filepath.Join(filepath.Dir(key), other.file()), key)
		},
		"cache removed": func(key, _ string) error { return os.RemoveAll(filepath.Dir(filepath.Dir(key))) },
	} {
		t.Run(name, func(t *testing.T) {
			c := openTemp(t)
			must(t, c.Put(k, []byte("code")))
			must(t, c.Put(other, []byte("else")))
			must(t, damage(filepath.Join(c.dir, k.file()), wantHit(t, c, k, "code")))
			wantMiss(t, c, k)
			must(t, c.Put(k, []byte("code")))
			wantHit(t, c, k, "code")
		})
	}
}

func TestUnusable(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	t.Setenv("THRONG_CACHE", file)
	wantUnusable(t, Open("test"), NewKey(), "cannot make the cache directory")

	for _, v := range []string{"THRONG_CACHE", "XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(v, "")
	}
	wantUnusable(t, Open("test"), NewKey(), "no cache directory")
}

func TestEviction(t *testing.T) {
	c := openTemp(t)
	c.limit = 1 << 20
	data := strings.Repeat("x", 30_000)
	key := func(i int) Key { return NewKey(strconv.Itoa(i)) }
	const n = 80
	for i := range n {
		must(t, c.Put(key(i), []byte(data)))
		wantHit(t, c, key(0), data) // the oldest entry, but in use
		if size := age(t, c, time.Hour); size > c.limit {
			t.Fatalf("%d bytes after %d entries", size, i+1)
		}
	}
	wantMiss(t, c, key(1))
	for i := n - 20; i < n; i++ {
		wantHit(t, c, key(i), data)
	}
	if c.Put(key(n), make([]byte, c.limit)) == nil {
		t.Error("Put stored an entry as big as the cache")
	}
}

func TestTrimRemovesOnlyItsOwnFiles(t *testing.T) {
	c := openTemp(t)
	file := NewKey().file()
	hash := strings.TrimSuffix(file, keySuffix)
	stays := map[string]bool{
		file: false, hash + dataSuffix: false, file + ".1.temp": false,
		hash: true, hash + ".so": true, "my.data": true, "my.key": true, "my.key.1.temp": true,
	}
	for name := range stays {
		must(t, os.WriteFile(filepath.Join(c.dir, name), nil, 0o600))
	}
	age(t, c, 2*abandonAge)
	live := file + ".2.temp"
	stays[live] = true
	must(t, os.WriteFile(filepath.Join(c.dir, live), nil, 0o600))
	c.trim(0)
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(c.dir, name)); errors.Is(err, fs.ErrNotExist) == want {
			t.Errorf("%s: stayed = %v, want %v", name, !want, want)
		}
	}
}

// Writers of different data race on a few keys, in a cache so small that they
// evict each other's files too. A reader may miss, but never sees a mixture.
func TestParallelProcesses(t *testing.T) {
	const size = 20_000
	if id := os.Getenv("CACHE_TEST_WRITER"); id != "" {
		c := Open("test")
		c.limit = 256 << 10
		hits := 0
		for i := range 100 {
			k := NewKey(strconv.Itoa(i % 5))
			err := c.Put(k, bytes.Repeat([]byte(id), size))
			if !errors.Is(err, fs.ErrPermission) { // Windows, while the file is being read
				must(t, err)
			}
			if got, ok := c.Get(k); ok {
				hits++
				if len(got) != size || bytes.Count(got, got[:1]) != size {
					t.Fatal("read a torn entry")
				}
			}
		}
		if hits == 0 {
			t.Fatal("no hits")
		}
		return
	}
	openTemp(t)
	if err := exec.Command(os.Args[0], "-test.run=^$").Run(); err != nil {
		t.Skipf("the test binary cannot run itself, as under an emulator: %v", err)
	}
	var outputs [4]bytes.Buffer
	var writers []*exec.Cmd
	for i := range outputs {
		cmd := exec.Command(os.Args[0], "-test.run=^TestParallelProcesses$")
		cmd.Env = append(os.Environ(), "CACHE_TEST_WRITER="+strconv.Itoa(i))
		cmd.Stdout, cmd.Stderr = &outputs[i], &outputs[i]
		must(t, cmd.Start())
		writers = append(writers, cmd)
	}
	for i, cmd := range writers {
		if err := cmd.Wait(); err != nil {
			t.Errorf("writer %d: %v\n%s", i, err, &outputs[i])
		}
	}
}

func BenchmarkHit(b *testing.B) {
	for _, entries := range []int{1, 5000} {
		b.Run(strconv.Itoa(entries), func(b *testing.B) {
			c := openTemp(b)
			for i := range entries {
				must(b, c.Put(NewKey(strconv.Itoa(i)), make([]byte, 16<<10)))
			}
			for b.Loop() {
				if _, ok := c.Path(NewKey("0")); !ok {
					b.Fatal("miss")
				}
			}
		})
	}
}
