// This file writes the overlay through which the go command sees rewritten files.

package toolchain

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// An overlayFile is what the -overlay flag names: for each path, the file to read
// instead, or "" to hide it.
type overlayFile struct{ Replace map[string]string }

func readOverlay(name string) (o overlayFile, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return o, err
	}
	if err := json.Unmarshal(data, &o); err != nil {
		return o, fmt.Errorf("reading %s: %w", name, err)
	}
	return o, nil
}

// resolve returns a copy of o with abs applied to each path.
func (o overlayFile) resolve(abs func(string) string) overlayFile {
	resolved := overlayFile{map[string]string{}}
	for path, actual := range o.Replace {
		if actual != "" {
			actual = abs(actual)
		}
		resolved.Replace[abs(path)] = actual
	}
	return resolved
}

func (o overlayFile) actual(path string) string {
	if actual, ok := o.Replace[path]; ok {
		return actual
	}
	return path
}

// contents returns what the files hold. The front end cannot hide one, so that excludes itself.
func (o overlayFile) contents() (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for path, actual := range o.Replace {
		if actual == "" {
			files[path] = []byte("//go:build ignore\n\npackage deleted\n")
		} else if files[path], err = os.ReadFile(actual); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// overlay writes files under temp, and edits the command line to use them.
func (inv *invocation) overlay(files map[string][]byte, temp string) error {
	temp, err := filepath.Abs(temp)
	if err != nil {
		return err
	}
	if files, err = inv.leaveModuleCache(inv.allowGenerics(files), temp); err != nil {
		return err
	}
	o := overlayFile{map[string]string{}}
	maps.Copy(o.Replace, inv.userOverlay.Replace)
	for i, path := range slices.Sorted(maps.Keys(files)) {
		// The base name stays, since vet tells tests by it.
		o.Replace[path] = filepath.Join(temp, strconv.Itoa(i), filepath.Base(path))
		if err := writeFile(o.Replace[path], files[path]); err != nil {
			return err
		}
	}
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	name := filepath.Join(temp, "overlay.json")
	if err := writeFile(name, data); err != nil {
		return err
	}
	inv.line.set("overlay", name)
	if inv.line.Flag("mod") == "mod" {
		// Listing made the updates that the user asked for. Those that the
		// imports of package link would call for must not reach go.mod.
		inv.line.set("mod", "readonly")
	}
	return inv.interpose(name)
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
