package layout

import (
	"image"
	"reflect"
	"slices"
	"testing"
	"unsafe"
)

type (
	cell struct {
		flag  bool
		empty struct{}
		data  []int
	}
	sheet struct {
		id    int32
		cells [2][2]cell
	}
	list struct {
		value int
		next  *list
	}
	box[T any] struct{ item *T }
)

var _ = []any{sheet{0, [2][2]cell{{{false, struct{}{}, nil}}}}, list{0, nil}, box[int]{nil}} // reflect reads the fields

func of[T any]() *Type { return Of(reflect.TypeFor[T]()) }

func TestAt(t *testing.T) {
	for offset, want := range map[int64]Place{
		0:           {Type: of[int32](), Path: ".id"},
		4:           {First: 4},
		8:           {Type: of[bool](), First: 8, InArray: true, Path: ".cells[0][0].flag"},
		8 + 32 + 1:  {First: 9, InArray: true, Path: ".cells[0][1]"},
		8 + 64 + 16: {Type: of[[]int](), Within: Word, First: 24, InArray: true, Path: ".cells[1][0].data"},
		8 + 128:     {First: 136},
		-1:          {First: -1},
	} {
		if got := of[sheet]().At(offset); got != want {
			t.Errorf("At(%d) = %+v, want %+v", offset, got, want)
		}
	}
}

func TestEachInvertsAt(t *testing.T) {
	const base = 1000
	typ := of[sheet]()
	want := map[int64][]int64{}
	for offset := range typ.Size {
		if p := typ.At(offset); p.Type != nil {
			want[p.First] = append(want[p.First], base+offset)
		}
	}
	for first := range typ.Size {
		var got []int64
		typ.Each(first, base, func(offset int64) { got = append(got, offset) })
		if !slices.Equal(got, want[first]) {
			t.Errorf("Each(%d) visits %v, want %v", first, got, want[first])
		}
	}
}

func TestPointersAndRecursion(t *testing.T) {
	type tree []tree
	for _, c := range []struct {
		t                   *Type
		pointers, recursive bool
	}{
		{of[uintptr](), false, false},
		{of[[3]struct{ C complex128 }](), false, false},
		{of[[0]*int](), false, false},
		{of[string](), true, false},
		{of[any](), true, false},
		{of[unsafe.Pointer](), true, false},
		{of[sheet](), true, false},
		{of[list](), true, true},
		{of[tree](), true, true},
		{of[[]list](), true, false},
	} {
		if c.t.HasPointers() != c.pointers || c.t.Recursive() != c.recursive {
			t.Errorf("%s: HasPointers() = %t, Recursive() = %t", c.t.Name, c.t.HasPointers(), c.t.Recursive())
		}
	}
}

func TestKey(t *testing.T) {
	outer := of[list]()
	type list struct{ Value float64 }
	seen := map[string]*Type{}
	for _, typ := range []*Type{
		outer, of[list](), of[int](), of[int64](), of[*int](), of[[]int](), of[[]uint](), of[[1]int](), of[[2]int32](),
		of[struct{ A int }](), of[struct{ B int }](), of[box[int]](), of[box[float32]](),
	} {
		if other := seen[typ.Key()]; other != nil {
			t.Errorf("%s and %s have one key", typ.Name, other.Name)
		}
		seen[typ.Key()] = typ
	}
	respelled := *of[box[image.Point]]()
	respelled.Name = "as go/types prints it"
	if respelled.Key() != of[box[image.Point]]().Key() {
		t.Error("the key depends on how the type prints")
	}
}

func TestSpelling(t *testing.T) {
	type local int
	for typ, want := range map[*Type]string{
		of[box[local]]():                          "box[local]",
		of[[]*box[image.Point]]():                 "[]*box[Point]",
		of[box[box[map[string]list]]]():           "box[box[map[string]list]]",
		of[box[struct{ A struct{} }]]():           "box[struct{Astruct{}}]",
		of[box[struct{ local }]]():                "box[struct{local}]",
		of[*interface{ area(...local) }]():        "*interface{area(...local)}",
		{Name: "p.pair[a.io/b-c/v2.T, []d.U·12]"}: "pair[T,[]U]",
	} {
		if got := typ.Spelling(); got != want {
			t.Errorf("%s is spelled %s, want %s", typ.Name, got, want)
		}
	}
}
