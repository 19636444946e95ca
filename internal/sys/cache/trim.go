// This file bounds a cache's size by evicting the least recently used files.
//
// Listing the directory at each Put would be slow, and short-lived processes
// cannot count in memory. So writers append a byte to a tally file for each
// block that they add, and whoever finds that it has used up the slack trims.

package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	sizeLimit  = 256 << 20
	blockSize  = 4096 // about what the smallest file costs on disk
	tallyName  = "throng.tally"
	abandonAge = time.Hour // no live writer holds a temporary file this long
)

func blocks(size int64) int64 { return max(1, (size+blockSize-1)/blockSize) }

// reserve makes room for n more blocks.
func (c *Cache) reserve(n int64) {
	limit := c.limit / blockSize
	slack := limit / 16
	tally := filepath.Join(c.dir, tallyName)
	if total, err := grow(tally, n); err == nil && total <= slack {
		return
	}
	// Reset first, so that what others add during the trim is counted.
	_ = os.Remove(tally) // if it stays, the next Put trims again
	c.trim(limit - slack - n)
}

// grow appends n bytes to a file and returns its size.
func grow(path string, n int64) (int64, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	_, writeErr := f.Write(make([]byte, n))
	info, statErr := f.Stat()
	if err := errors.Join(writeErr, statErr, f.Close()); err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// trim removes abandoned temporary files, and then the oldest entries until at
// most keep blocks remain. A file that cannot be removed waits for the next trim.
func (c *Cache) trim(keep int64) {
	list, _ := os.ReadDir(c.dir) // a partial list is still worth trimming
	var files []fs.FileInfo
	var total int64
	for _, e := range list {
		entry, temp := classify(e.Name())
		if !entry && !temp || !e.Type().IsRegular() {
			continue
		}
		info, err := e.Info()
		switch {
		case err != nil: // another process got there first
		case entry:
			files = append(files, info)
			total += blocks(info.Size())
		case time.Since(info.ModTime()) > abandonAge:
			_ = os.Remove(filepath.Join(c.dir, e.Name()))
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, f := range files {
		if total <= keep {
			break
		}
		if err := os.Remove(filepath.Join(c.dir, f.Name())); err == nil || errors.Is(err, fs.ErrNotExist) {
			total -= blocks(f.Size())
		}
	}
}

// classify recognises the names that this package makes. THRONG_CACHE may point
// anywhere, so all other files are left alone.
func classify(name string) (entry, temp bool) {
	name, temp = strings.CutSuffix(name, tempSuffix)
	if temp {
		name = strings.TrimSuffix(name, filepath.Ext(name)) // os.CreateTemp's random part
	}
	ext := filepath.Ext(name)
	ours := (ext == keySuffix || ext == dataSuffix) && isHash(strings.TrimSuffix(name, ext))
	return ours && !temp, ours && temp
}
