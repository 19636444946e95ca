package ir

import (
	"reflect"
	"testing"

	"github.com/throng/throng/internal/ir/layout"
)

type linked struct {
	Values [3]float32
	Next   *linked
	Rows   [][]string
}

func sampleProgram() *Program {
	table := &layout.Table{}
	return &Program{
		Funcs: map[string]string{"p.f": "12 é\x00\xff\n", "": ""}, Float32: map[string]string{"math.Exp": "math32.Exp"},
		Types: map[string]*TypeInfo{
			"p.linked": {table.Add(layout.Of(reflect.TypeFor[linked]())), "key", "spelling", "signature", map[string]string{"M": "p.M"}, []string{"error"}},
			"int":      {Layout: table.Add(layout.Of(reflect.TypeFor[int]()))},
		},
		Sites:     map[int][]Instance{7: {{"p.f", []string{"a", "b"}, []string{"int"}}, {Func: "p.g"}}},
		Constants: map[string]*Constant{"p.c": {[]byte{0, ' ', 255}, map[int64]string{8: "p.d"}}},
		Shared:    []Variable{{"tile", table.Add(layout.Of(reflect.TypeFor[[]*linked]()))}},
		Layouts:   table,
	}
}

func TestProgramRoundTrip(t *testing.T) {
	want := sampleProgram()
	got, err := DecodeProgram(want.Encode())
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got.Layouts.Types(), want.Layouts.Types()) {
		t.Errorf("got the layouts %v, want %v", got.Layouts.Types(), want.Layouts.Types())
	}
	stored := got.Layouts.Type(got.Types["p.linked"].Layout)
	if stored.Fields[1].Type.Elem != stored {
		t.Error("the cycle is lost")
	}
	if original := want.Layouts.Type(1); stored.Origin() != nil || original.Origin() != reflect.TypeFor[linked]() {
		t.Errorf("the origins are %v and %v, want nil and linked", stored.Origin(), original.Origin())
	}
	if got.Layouts = want.Layouts; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDamagedProgram(t *testing.T) {
	text := sampleProgram().Encode()
	for n := range len(text) {
		if _, err := DecodeProgram(text[:n]); err == nil {
			t.Fatalf("%q is accepted", text[:n])
		}
	}
	if _, err := DecodeProgram(text + " "); err == nil {
		t.Error("a byte too many is accepted")
	}
}
