package layout

// Telling which of the build's types a running program's type is. Names are
// not enough: two local types can print alike, and reflect and go/types spell
// type arguments differently.

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"sync"
)

// keyDepth is how many pointers and slices Key looks through.
const keyDepth = 3

// Key is a digest of t's name and structure, without type arguments.
func (t *Type) Key() string {
	type visit struct {
		t     *Type
		depth int
	}
	memo := map[visit][sha256.Size]byte{}
	var digest func(t *Type, depth int) [sha256.Size]byte
	digest = func(t *Type, depth int) [sha256.Size]byte {
		sum, ok := memo[visit{t, depth}]
		if ok {
			return sum
		}
		text := fmt.Appendf(nil, "%d %q %d %d", t.Kind, t.Named, t.Size, t.Len)
		for _, f := range t.Fields {
			text = fmt.Appendf(text, " %s %x", f.Name, digest(f.Type, depth))
		}
		if t.Elem != nil && depth > 0 {
			text = fmt.Appendf(text, " %x", digest(t.Elem, depth-1))
		}
		sum = sha256.Sum256(text)
		memo[visit{t, depth}] = sum
		return sum
	}
	sum := digest(t, keyDepth)
	return fmt.Sprintf("%x", sum[:12])
}

var unspelled = sync.OnceValue(func() *regexp.Regexp {
	// Package qualifiers, the names of embedded fields, the numbers of local types, and blanks.
	return regexp.MustCompile(`[^\[\](),*\s.][^\[\](),*\s]*\.|[\pL\pN_]+ = |·\d+|\s`)
})

// Spelling is t's name with type arguments, less whatever reflect and
// go/types may print differently.
func (t *Type) Spelling() string { return unspelled().ReplaceAllString(t.Name, "") }
