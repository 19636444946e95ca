// Package cache keeps compiled kernels and other build results in files that
// are private to the user and may be shared by parallel processes.
//
// An entry is two files. SUM.data holds the bytes as given, so that a dynamic
// loader can open it, and KEY.key holds SUM, so that a lookup lists no
// directory. SUM covers the key and the data: damage to either file is a miss.
// That is also why nothing is locked or synced.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const (
	keySuffix  = ".key"
	dataSuffix = ".data" // Windows would add ".dll" to a name without a suffix
	tempSuffix = ".temp"
)

// A Key names an entry. It should cover everything that affects the data.
type Key [sha256.Size]byte

// NewKey hashes parts. Where one part ends and the next begins matters.
func NewKey(parts ...string) Key {
	h := sha256.New()
	for _, p := range parts {
		h.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(p))))
		h.Write([]byte(p))
	}
	return Key(h.Sum(nil))
}

// A Cache is a directory of entries, bounded in size. It is safe for concurrent use.
type Cache struct {
	root, dir string
	limit     int64
	err       error
}

// Open returns the cache in the named subdirectory of [Dir], creating it if need be.
// A cache that cannot be used always misses, and [Cache.Err] says why.
func Open(name string) *Cache {
	root, err := Dir()
	if err != nil {
		return &Cache{err: err}
	}
	c := &Cache{root: root, dir: filepath.Join(root, name), limit: sizeLimit}
	c.err = c.makeDirs()
	return c
}

// Err reports why Open found the cache unusable, or nil.
// A cache that is only unwritable still serves the entries it has.
func (c *Cache) Err() error { return c.err }

// Get returns the data stored under k.
func (c *Cache) Get(k Key) ([]byte, bool) {
	_, data, ok := c.lookup(k)
	return data, ok
}

// Path returns the absolute name of a file just verified to hold exactly the
// data stored under k. Different data never has the same name, so a loader that
// remembers paths cannot return stale code. Open it soon: it may be evicted.
func (c *Cache) Path(k Key) (string, bool) {
	path, _, ok := c.lookup(k)
	return path, ok
}

// Put stores data under k, replacing what was there. After an error the caller
// can carry on without the cache.
func (c *Cache) Put(k Key, data []byte) error {
	if c.err != nil {
		return c.err
	}
	if int64(len(data)) > c.limit/2 {
		return fmt.Errorf("cache entry of %d bytes is over the limit of %d", len(data), c.limit/2)
	}
	// The user may have deleted the directory since Open.
	if err := c.makeDirs(); err != nil {
		return err
	}
	c.reserve(blocks(int64(len(data))) + 1)
	sum := checksum(k, data)
	if err := c.write(sum+dataSuffix, data); err != nil {
		return err
	}
	return c.write(k.file(), []byte(sum))
}

func (c *Cache) lookup(k Key) (path string, data []byte, ok bool) {
	// Trust is checked each time: a deleted directory may be remade by anyone.
	if c.err != nil || checkPrivate(c.root) != nil || checkPrivate(c.dir) != nil {
		return "", nil, false
	}
	keyPath := filepath.Join(c.dir, k.file())
	sum, err := os.ReadFile(keyPath)
	if err != nil || !isHash(string(sum)) {
		return "", nil, false
	}
	path = filepath.Join(c.dir, string(sum)+dataSuffix)
	data, err = os.ReadFile(path)
	if err != nil || checksum(k, data) != string(sum) {
		return "", nil, false
	}
	markUsed(keyPath)
	markUsed(path)
	return path, data, true
}

// write replaces the named file atomically, which also leaves intact any
// process that has the old one mapped.
func (c *Cache) write(name string, data []byte) error {
	f, err := os.CreateTemp(c.dir, name+".*"+tempSuffix)
	if err != nil {
		return err
	}
	path := filepath.Join(c.dir, name)
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err == nil {
		return nil
	}
	_ = os.Remove(f.Name()) // or a later trim will
	// Windows cannot replace a file in use, but it may be the one wanted.
	if old, readErr := os.ReadFile(path); readErr == nil && bytes.Equal(old, data) {
		return nil
	}
	return err
}

// markUsed records a hit for trim. It writes at most once a minute for a file.
func markUsed(path string) {
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()).Abs() > time.Minute {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // the cache may be read-only
	}
}

func (k Key) file() string { return hex.EncodeToString(k[:]) + keySuffix }

func checksum(k Key, data []byte) string {
	h := sha256.New()
	h.Write(k[:])
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}

func isHash(s string) bool {
	b, err := hex.DecodeString(s)
	return err == nil && len(b) == sha256.Size
}
