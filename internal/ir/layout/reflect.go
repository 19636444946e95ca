package layout

import (
	"reflect"
	"runtime/debug"
	"strings"
	"sync"
)

var (
	mu        sync.Mutex
	described = map[reflect.Type]*Type{}
	origins   = map[*Type]reflect.Type{}
)

// Of describes a type of the running program. Equal types give equal pointers.
func Of(r reflect.Type) *Type {
	mu.Lock()
	defer mu.Unlock()
	return describe(r)
}

// Origin is the inverse of Of. It returns nil for a type that the build described.
func (t *Type) Origin() reflect.Type {
	mu.Lock()
	defer mu.Unlock()
	return origins[t]
}

func describe(r reflect.Type) *Type {
	if t := described[r]; t != nil {
		return t
	}
	t := &Type{Kind: r.Kind(), Name: r.String(), Size: int64(r.Size())}
	described[r], origins[t] = t, r
	if path := r.PkgPath(); path != "" && t.Kind != reflect.UnsafePointer {
		if path == "main" {
			path = mainPath()
		}
		name, _, _ := strings.Cut(r.Name(), "[")
		t.Named = path + "." + name
	}
	switch t.Kind {
	case reflect.Array:
		t.Len, t.Elem = int64(r.Len()), describe(r.Elem())
	case reflect.Pointer, reflect.Slice:
		t.Elem = describe(r.Elem())
	case reflect.Struct:
		for f := range r.Fields() {
			t.Fields = append(t.Fields, Field{f.Name, int64(f.Offset), describe(f.Type)})
		}
	}
	return t
}

// mainPath tells apart the main packages of commands that were built together.
var mainPath = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return strings.TrimSuffix(info.Path, ".test")
	}
	return "main"
})
