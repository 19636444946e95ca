package backend

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/throng/throng/internal/ir"
)

// Dumping reports whether Dump writes anything.
func Dumping() bool { return os.Getenv("THRONG_DUMP") != "" }

// Dump writes a kernel's source to the directory that THRONG_DUMP names, if any. A failure is only logged.
func Dump(kernel *ir.Func, extension, source string, log *slog.Logger) {
	dir := os.Getenv("THRONG_DUMP")
	if dir == "" {
		return
	}
	words := strings.FieldsFunc(kernel.Name[strings.LastIndexByte(kernel.Name, '/')+1:], func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	sum := sha256.Sum256([]byte(source))
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, fmt.Sprintf("%.60s-%x%s", strings.Join(words, "."), sum[:4], extension)), []byte(source), 0o666)
	}
	if err != nil {
		log.Warn("throng: cannot write to THRONG_DUMP", "error", err)
	}
}
