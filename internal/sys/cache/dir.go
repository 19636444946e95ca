// This file finds and makes the cache's directories.

package cache

import (
	"fmt"
	"os"
	"path/filepath"
)

// Dir returns the absolute directory that holds all caches:
// $THRONG_CACHE, or else throng in the user's cache directory.
func Dir() (string, error) {
	dir := os.Getenv("THRONG_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no cache directory: %w; set THRONG_CACHE", err)
		}
		dir = filepath.Join(base, "throng")
	}
	return filepath.Abs(dir)
}

// makeDirs checks the root too, since whoever can write it can swap the subdirectory.
func (c *Cache) makeDirs() error {
	for _, dir := range []string{c.root, c.dir} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return fmt.Errorf("cannot make the cache directory: %w; set THRONG_CACHE", err)
		}
		if err := checkPrivate(dir); err != nil {
			return err
		}
	}
	return nil
}
