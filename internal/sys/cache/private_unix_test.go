//go:build unix

// This file tests file modes and ownership.

package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestModes(t *testing.T) {
	c := openTemp(t)
	must(t, c.Put(NewKey(), []byte("code")))
	must(t, filepath.Walk(c.root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestWritableByOthers(t *testing.T) {
	c, k := openTemp(t), NewKey()
	must(t, c.Put(k, []byte("code")))
	for _, dir := range []string{c.root, c.dir} {
		for _, mode := range []fs.FileMode{0o770, 0o707} {
			must(t, os.Chmod(dir, mode))
			wantUnusable(t, Open("test"), k, "writable by other users")
			wantMiss(t, c, k)
		}
		must(t, os.Chmod(dir, 0o755))
		wantHit(t, Open("test"), k, "code")
	}
}

func TestOwnedByAnother(t *testing.T) {
	c, k := openTemp(t), NewKey()
	must(t, c.Put(k, []byte("code")))
	if err := os.Chown(c.dir, os.Geteuid()+1, -1); err != nil {
		t.Skipf("only root can give a directory away: %v", err)
	}
	wantUnusable(t, Open("test"), k, "belongs to another user")
}

func TestReadOnly(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can write anywhere")
	}
	c, k := openTemp(t), NewKey()
	must(t, c.Put(k, []byte("code")))
	must(t, os.Chmod(c.dir, 0o500))
	t.Cleanup(func() { must(t, os.Chmod(c.dir, 0o700)) })
	c = Open("test")
	if c.Put(k, []byte("new")) == nil {
		t.Error("Put succeeded")
	}
	wantHit(t, c, k, "code")
}
