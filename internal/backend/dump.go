package backend

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// Dump writes a kernel's source to the directory that THRONG_DUMP names, if any.
func Dump(kernel, extension, source string) error {
	dir := os.Getenv("THRONG_DUMP")
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	words := strings.FieldsFunc(kernel[strings.LastIndexByte(kernel, '/')+1:], func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	sum := sha256.Sum256([]byte(source))
	return os.WriteFile(filepath.Join(dir, fmt.Sprintf("%.60s-%x%s", strings.Join(words, "."), sum[:4], extension)), []byte(source), 0o666)
}
