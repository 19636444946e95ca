package trace

// A file that is valid JSON at every moment.
//
// A process that is killed may leave a write half done, but only between pages.
// So the file has blank room before its closing brackets, and a record goes there
// in one write, within one page. When the room runs out, a larger copy takes the
// file's name. That also keeps processes which share a path from mixing their bytes.

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
)

const (
	// The first element lets every record start with a comma.
	opening = `{"displayTimeUnit":"ns","traceEvents":[` + "\n" + `{"ph":"M","name":"process_name","ts":0,"pid":0,"tid":0,"args":{"name":"throng"}}`
	closing = "\n]}\n"
	page    = 4096
)

type file struct {
	log  *slog.Logger
	dir  *os.Root
	name string

	mu         sync.Mutex
	current    *os.File // nil once a write has failed
	used, room int64    // where the records end, and the blanks
}

var files sync.Map // of func() *file, by path

// fileAt returns the process's file for a path, or nil if it cannot be written.
func fileAt(path string, log *slog.Logger) *file {
	open, _ := files.LoadOrStore(path, sync.OnceValue(func() *file {
		f := &file{log: log}
		if err := f.create(path); err != nil {
			log.Warn("throng: cannot write the trace; set THRONG_TRACE to a file in a directory that exists and can be written", "path", path, "error", err)
			return nil
		}
		return f
	}))
	return open.(func() *file)()
}

func (f *file) create(path string) (err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	// Renaming would take no notice of the file's permissions, and would replace a link.
	probe, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if err := probe.Close(); err != nil {
		return err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	if f.dir, err = os.OpenRoot(filepath.Dir(path)); err != nil {
		return err
	}
	f.name = filepath.Base(path)
	return f.grow([]byte(opening))
}

func (f *file) add(r record) {
	text, err := json.Marshal(r)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.current == nil {
		return
	}
	if err == nil {
		err = f.write(append([]byte(",\n"), text...))
	}
	if err != nil {
		f.log.Warn("throng: cannot write to THRONG_TRACE any more, so the trace ends here", "error", errors.Join(err, f.current.Close()))
		f.current = nil
	}
}

func (f *file) write(text []byte) error {
	at, size := f.used, int64(len(text))
	if at%page+size > page {
		at += page - at%page
	}
	if size > page || at+size > f.room {
		return f.grow(text)
	}
	f.used = at + size
	_, err := f.current.WriteAt(text, at)
	return err
}

// grow replaces the file with a copy that also has some text, and half as much room again.
func (f *file) grow(text []byte) error {
	name := fmt.Sprintf(".throng-%x", rand.Uint64())
	next, err := f.dir.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	used := f.used + int64(len(text))
	blanks := bytes.Repeat([]byte{' '}, int(used/2+2*page))
	_, err = io.Copy(next, io.MultiReader(
		io.NewSectionReader(f.current, 0, f.used), bytes.NewReader(text), bytes.NewReader(blanks), bytes.NewBufferString(closing)))
	if err == nil {
		err = f.dir.Rename(name, f.name)
	}
	if err != nil {
		return errors.Join(err, next.Close(), f.dir.Remove(name))
	}
	_ = f.current.Close() // it has no name now, or is nil
	f.current, f.used, f.room = next, used, used+int64(len(blanks))
	return nil
}
