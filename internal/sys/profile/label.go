//go:build !go1.28

package profile

// Labels, set without a context, which a launch does not have. The runtime keeps
// the two functions stable (go.dev/issue/67401) but not a set's layout, so the
// build constraint admits only the versions of Go whose layout is known.

import (
	"slices"
	"strings"
	"sync/atomic"
	_ "unsafe" // for linkname
)

type pair struct{ key, value string }

// A Set is a goroutine's labels, in order of key. It never changes.
type Set struct{ pairs []pair }

//go:linkname currentSet runtime/pprof.runtime_getProfLabel
func currentSet() *Set

// Restore gives the calling goroutine the labels that Add returned.
//
//go:linkname Restore runtime/pprof.runtime_setProfLabel
func Restore(*Set)

// A Label is a key and value that pprof shows with a sample.
type Label struct {
	alone Set
	last  atomic.Pointer[union] // launches mostly come from where the last did
}

// A union is a set of the program's own, with a Label added.
type union struct {
	Set
	outer *Set
}

// NewLabel returns a label.
func NewLabel(key, value string) *Label { return &Label{alone: Set{[]pair{{key, value}}}} }

// Add adds the label to the calling goroutine's, and returns those that it had.
func (l *Label) Add() (outer *Set) {
	inner := &l.alone
	if outer = currentSet(); outer != nil {
		inner = l.with(outer)
	}
	Restore(inner)
	return outer
}

func (l *Label) with(outer *Set) *Set {
	u := l.last.Load()
	if u == nil || u.outer != outer {
		own := l.alone.pairs[0]
		i, has := slices.BinarySearchFunc(outer.pairs, own.key, func(p pair, key string) int { return strings.Compare(p.key, key) })
		rest := outer.pairs[i:]
		if has {
			rest = rest[1:]
		}
		u = &union{Set{slices.Concat(outer.pairs[:i], l.alone.pairs, rest)}, outer}
		l.last.Store(u)
	}
	return &u.Set
}
