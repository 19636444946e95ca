package lower

// Go types as layouts, and as lists of scalars.

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/ir/layout"
)

// All the architectures that kernels are compiled for lay types out alike.
var sizes = types.SizesFor("gc", "amd64")

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.UnsafePointer: reflect.UnsafePointer,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16, types.Uint32: reflect.Uint32,
	types.Uint64: reflect.Uint64, types.Uintptr: reflect.Uintptr,
	types.Float32: reflect.Float32, types.Float64: reflect.Float64, types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128,
}

// Layout describes a type as layout.Of will at run time.
func (c *Compiler) Layout(goType types.Type) *layout.Type {
	goType = types.Default(goType)
	if t, ok := c.layouts.At(goType).(*layout.Type); ok {
		return t
	}
	t := &layout.Type{Name: printedName(goType)}
	c.layouts.Set(goType, t)
	c.goTypes[t] = goType
	if named, ok := types.Unalias(goType).(*types.Named); ok && named.Obj().Pkg() != nil {
		t.Named = named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	if basic, ok := goType.Underlying().(*types.Basic); ok && basicKinds[basic.Kind()] == reflect.Invalid {
		return t // the type of a blank operand
	}
	t.Size = sizes.Sizeof(goType)
	switch u := goType.Underlying().(type) {
	case *types.Basic:
		t.Kind = basicKinds[u.Kind()]
	case *types.Pointer:
		t.Kind, t.Elem = reflect.Pointer, c.Layout(u.Elem())
	case *types.Slice:
		t.Kind, t.Elem = reflect.Slice, c.Layout(u.Elem())
	case *types.Array:
		t.Kind, t.Len, t.Elem = reflect.Array, u.Len(), c.Layout(u.Elem())
	case *types.Struct:
		t.Kind = reflect.Struct
		fields := slices.Collect(u.Fields())
		for i, offset := range sizes.Offsetsof(fields) {
			t.Fields = append(t.Fields, layout.Field{Name: fields[i].Name(), Offset: offset, Type: c.Layout(fields[i].Type())})
		}
	case *types.Signature:
		t.Kind = reflect.Func
	case *types.Interface:
		t.Kind = reflect.Interface
	case *types.Map:
		t.Kind = reflect.Map
	case *types.Chan:
		t.Kind = reflect.Chan
	}
	return t
}

// GoType is the inverse of Layout.
func (c *Compiler) GoType(t *layout.Type) types.Type { return c.goTypes[t] }

// A value is the scalars of a Go value, or the address of a big one.
type value = []*ir.Value

// A leaf is one scalar of a Go value.
type leaf struct {
	offset int64
	t      ir.Type
	narrow ir.Narrow
}

// maxLeaves is the size of the largest value that is kept as scalars.
const maxLeaves = 32

// leavesOf lists the scalars of a type, but stops soon after maxLeaves.
func leavesOf(t *layout.Type) []leaf { return appendLeaves(nil, t, 0) }

func appendLeaves(list []leaf, t *layout.Type, at int64) []leaf {
	words := func(types ...ir.Type) {
		for i, t := range types {
			list = append(list, leaf{offset: at + int64(i)*layout.Word, t: t})
		}
	}
	scalar, narrow, count := linker.Scalars(t.Kind)
	switch {
	case t.Size == 0 || isThread(t):
	case count > 0:
		for i := range count {
			list = append(list, leaf{at + i*scalar.Size(), scalar, narrow})
		}
	case t.Kind == reflect.Struct:
		for _, f := range t.Fields {
			list = appendLeaves(list, f.Type, at+f.Offset)
		}
	case t.Kind == reflect.Array:
		for i := int64(0); i < t.Len && len(list) <= maxLeaves; i++ {
			list = appendLeaves(list, t.Elem, at+i*t.Elem.Size)
		}
	case t.Kind == reflect.String:
		words(ir.Ptr, ir.I64)
	case t.Kind == reflect.Slice:
		words(ir.Ptr, ir.I64, ir.I64)
	case t.Kind == reflect.Interface:
		words(ir.Ptr, ir.Ptr)
	default:
		words(ir.Ptr)
	}
	return list
}

// isThread reports whether t is throng.Thread, which holds nothing on a device.
func isThread(t *layout.Type) bool { return t.Named == Module+".Thread" }

func isBig(t *layout.Type) bool { return len(leavesOf(t)) > maxLeaves }

// irTypes returns the types of a value of a Go type or tuple.
func (c *Compiler) irTypes(goType types.Type) []ir.Type {
	var list []ir.Type
	if tuple, ok := goType.(*types.Tuple); ok {
		for v := range tuple.Variables() {
			list = append(list, c.irTypes(v.Type())...)
		}
		return list
	}
	leaves := leavesOf(c.Layout(goType))
	if len(leaves) > maxLeaves {
		return []ir.Type{ir.Ptr}
	}
	for _, l := range leaves {
		list = append(list, l.t)
	}
	return list
}

func isUnsigned(t *layout.Type) bool { return t.Kind >= reflect.Uint && t.Kind <= reflect.Uintptr }
func isInteger(t *layout.Type) bool  { return t.Kind >= reflect.Int && t.Kind <= reflect.Uintptr }
func isFloat(t *layout.Type) bool    { return t.Kind == reflect.Float32 || t.Kind == reflect.Float64 }
func isComplex(t *layout.Type) bool {
	return t.Kind == reflect.Complex64 || t.Kind == reflect.Complex128
}
