// This file makes a refusal fail a package as a compile error does, so that the go command
// tests the others. It plants the refusal in the package's source, as a declaration that
// cannot compile, and reports that in the compiler's place.

package toolchain

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
)

// plantPrefix is followed by the quoted refusal.
const plantPrefix = "\nconst _ /* refused by throng */ int = "

// plantRefusals returns the rewritten files with the refusals in them.
func (inv *invocation) plantRefusals(r rewriting) (map[string][]byte, error) {
	files := map[string][]byte{}
	maps.Copy(files, r.Files)
	for path, refusals := range r.Blame {
		if files[path] == nil {
			source, err := os.ReadFile(inv.userOverlay.actual(path))
			if err != nil {
				return nil, err
			}
			files[path] = source
		}
		for _, refusal := range refusals {
			files[path] = fmt.Appendf(slices.Clip(files[path]), "%s%q\n", plantPrefix, refusal)
		}
	}
	inv.refused = true
	return files, nil
}

// plantedIn returns the refusals in the files of a command line, if it is the compiler's.
func plantedIn(words []string) (refusals Refusals) {
	if !slices.Contains(words, "-pack") || slices.Contains(words, "-std") {
		return nil
	}
	for _, word := range words {
		if !isGoFile(word) {
			continue
		}
		source, _ := os.ReadFile(word) // the compiler will say what is wrong
		for _, rest := range bytes.Split(source, []byte(plantPrefix))[1:] {
			quoted, _ := strconv.QuotedPrefix(string(rest))
			if text, err := strconv.Unquote(quoted); err == nil && !slices.Contains(refusals, text) {
				refusals = append(refusals, text)
			}
		}
	}
	return refusals
}
