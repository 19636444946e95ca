// This file reads and writes lists of words as in GOFLAGS and -toolexec:
// a whole word may be in single or double quotes, and there are no escapes.

package toolchain

import (
	"regexp"
	"strings"
)

var quotedWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

func splitQuoted(s string) (words []string) {
	for _, m := range quotedWord.FindAllStringSubmatch(s, -1) {
		words = append(words, m[1]+m[2]+m[3])
	}
	return words
}

func quote(word string) string {
	if strings.Contains(word, `"`) {
		return "'" + word + "'"
	}
	return `"` + word + `"`
}
