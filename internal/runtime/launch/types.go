package launch

// Finding the reflect.Type of a type that only a kernel's code mentions.
//
// Go source cannot name all of those from outside: some are local, or
// unexported. But the kernel's plain Go puts them in interfaces, so the binary
// describes them, and lists a pointer type for each.

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/ir/layout"
)

// The runtime keeps this symbol stable for programs like this one: go.dev/issue/67401.
//
//go:linkname typelinks reflect.typelinks
func typelinks() (sections []unsafe.Pointer, offsets [][]int32)

type typeShape struct {
	kind reflect.Kind
	size int64
}

var binaryTypes = sync.OnceValue(func() map[typeShape][]reflect.Type {
	types := map[typeShape][]reflect.Type{}
	sections, offsets := typelinks()
	for i, section := range sections {
		for _, offset := range offsets[i] {
			words := [2]unsafe.Pointer{unsafe.Add(section, offset)}
			t := reflect.TypeOf(*(*any)(unsafe.Pointer(&words)))
			for ; ; t = t.Elem() {
				shape := typeShape{t.Kind(), int64(t.Size())}
				types[shape] = append(types[shape], t)
				if t.Kind() != reflect.Pointer || t.Name() != "" {
					break
				}
			}
		}
	}
	return types
})

var foundTypes sync.Map // by *layout.Type

func typeOf(tag linker.Tag) reflect.Type {
	if t, ok := foundTypes.Load(tag.Type); ok {
		return t.(reflect.Type)
	}
	t := tag.Type.Origin()
	if t == nil {
		t = search(tag.Type, tag.Info.Spelling)
	}
	foundTypes.Store(tag.Type, t)
	return t
}

func search(want *layout.Type, spelling string) reflect.Type {
	key := want.Key()
	for _, t := range binaryTypes()[typeShape{want.Kind, want.Size}] {
		if (t.PkgPath() == "") != (want.Named == "") {
			continue
		}
		if l := layout.Of(t); l.Named == want.Named && (spelling == "" || l.Spelling() == spelling) && l.Key() == key {
			return t
		}
	}
	return rebuild(want)
}

// rebuild makes a type without methods, for one that the linker has left out
// of the binary because only the builtin println takes it.
func rebuild(t *layout.Type) reflect.Type {
	switch t.Kind {
	case reflect.Pointer:
		return reflect.PointerTo(search(t.Elem, ""))
	case reflect.Slice:
		return reflect.SliceOf(search(t.Elem, ""))
	case reflect.Array:
		return reflect.ArrayOf(int(t.Len), search(t.Elem, ""))
	case reflect.Struct:
		var fields []reflect.StructField
		for _, f := range t.Fields {
			fields = append(fields, reflect.StructField{Name: "X" + f.Name, Type: search(f.Type, "")})
		}
		return reflect.StructOf(fields)
	}
	for _, basic := range []any{false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0), float32(0), 0.0, complex64(0), 0i} {
		if reflect.TypeOf(basic).Kind() == t.Kind {
			return reflect.TypeOf(basic)
		}
	}
	return reflect.TypeFor[any]()
}
