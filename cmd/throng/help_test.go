package main

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/throng/throng/internal/testing/throngtest"
)

func TestHelpExplainsEveryVariable(t *testing.T) {
	module, read := os.DirFS(throngtest.Root(t)), map[string]bool{}
	lookup := regexp.MustCompile(`(?:Getenv|LookupEnv)\("(THRONG_\w+)"\)`)
	err := fs.WalkDir(module, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(path, "test") || strings.Contains(path, "standin") {
			return err
		}
		source, err := fs.ReadFile(module, path)
		for _, match := range lookup.FindAllSubmatch(source, -1) {
			read[string(match[1])] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`(?m)^\t(THRONG_\w+) +\S`).FindAllStringSubmatch(overview(), -1) {
		if !read[match[1]] {
			t.Errorf("nothing reads %s", match[1])
		}
		delete(read, match[1])
	}
	for name := range read {
		t.Errorf("the help does not explain %s", name)
	}
}
