// This file lends directories for files that are needed only for a moment.

package cache

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const workPrefix = "throng-work-"

// WorkDirs yields an empty private directory in each place that may do, or why
// there is none there, and removes it afterwards. Either place may be missing,
// full or mounted noexec. The cache comes first, since what a killed process
// leaves there is removed by a later one.
func WorkDirs() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		lend := func(parent string, err error) bool {
			var dir string
			if err == nil {
				dir, err = os.MkdirTemp(parent, workPrefix)
			}
			if err != nil {
				return yield("", fmt.Errorf("cannot make a temporary directory: %w", err))
			}
			defer os.RemoveAll(dir) //nolint:errcheck // Windows keeps a library that is loaded
			return yield(dir, nil)
		}
		c := Open("work")
		if c.err == nil {
			removeAbandoned(c.dir)
		}
		_ = lend(c.dir, c.err) && lend("", nil)
	}
}

func removeAbandoned(parent string) {
	list, _ := os.ReadDir(parent) // what is missed waits for the next time
	for _, e := range list {
		if info, err := e.Info(); err == nil && strings.HasPrefix(e.Name(), workPrefix) && time.Since(info.ModTime()) > abandonAge {
			_ = os.RemoveAll(filepath.Join(parent, e.Name()))
		}
	}
}
