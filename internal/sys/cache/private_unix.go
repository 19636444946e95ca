//go:build unix

// This file decides whether a directory can be trusted to hold code.

package cache

import (
	"fmt"
	"os"
	"syscall"
)

// checkPrivate returns an error if another user could put files in dir.
func checkPrivate(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if st, ok := info.Sys().(*syscall.Stat_t); !ok || int(st.Uid) != os.Geteuid() {
		return fmt.Errorf("cache directory %s belongs to another user; set THRONG_CACHE to one of your own", dir)
	}
	if info.Mode().Perm()&0o022 != 0 {
		return fmt.Errorf("cache directory %s is writable by other users; chmod it to 700, or set THRONG_CACHE", dir)
	}
	return nil
}
