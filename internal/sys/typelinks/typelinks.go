// Package typelinks lists the types that the running binary describes.
//
// Package reflect can find a type only from a value or from its name in source. But the
// linker leaves a table of the unnamed types, for reflect's own use, and that has a pointer
// type for nearly every type that is ever put in an interface.
package typelinks

import (
	"reflect"
	"sync"
	"unsafe"
)

// The runtime keeps this symbol stable for programs like this one: go.dev/issue/67401.
//
//go:linkname typelinks reflect.typelinks
func typelinks() (sections []unsafe.Pointer, offsets [][]int32)

type shape struct {
	kind reflect.Kind
	size int64
}

// Like returns the types of a kind and size. Callers must not change the list.
func Like(kind reflect.Kind, size int64) []reflect.Type { return byShape()[shape{kind, size}] }

var byShape = sync.OnceValue(func() map[shape][]reflect.Type {
	types := map[shape][]reflect.Type{}
	sections, offsets := typelinks()
	for i, section := range sections {
		for _, offset := range offsets[i] {
			// The first word of an empty interface is its type.
			words := [2]unsafe.Pointer{unsafe.Add(section, offset)}
			for t := reflect.TypeOf(*(*any)(unsafe.Pointer(&words))); ; t = t.Elem() {
				s := shape{t.Kind(), int64(t.Size())}
				types[s] = append(types[s], t)
				if t.Kind() != reflect.Pointer || t.Name() != "" {
					break
				}
			}
		}
	}
	return types
})
