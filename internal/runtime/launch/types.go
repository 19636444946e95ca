package launch

// Finding the reflect.Type of a type that only a kernel's code mentions.
//
// Go source cannot name all of those from outside: some are local, or
// unexported. But the kernel's plain Go puts them in interfaces, so the binary
// describes them.

import (
	"reflect"
	"sync"

	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/ir/layout"
	"github.com/throng/throng/internal/sys/typelinks"
)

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

// search prefers a type that prints just as the build expects. A spelling leaves out packages.
func search(want *layout.Type, spelling string) reflect.Type {
	var similar reflect.Type
	key := want.Key()
	for _, t := range typelinks.Like(want.Kind, want.Size) {
		if (t.PkgPath() == "") != (want.Named == "") {
			continue
		}
		switch l := layout.Of(t); {
		case l.Named != want.Named, spelling != "" && l.Spelling() != spelling, l.Key() != key:
		case l.Name == want.Name:
			return t
		case similar == nil:
			similar = t
		}
	}
	if similar == nil {
		return rebuild(want)
	}
	return similar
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
