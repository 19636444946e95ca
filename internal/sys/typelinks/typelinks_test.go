package typelinks

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"testing"
)

func TestFindsWhatIsPutInInterfaces(t *testing.T) {
	type local struct{ A, B int16 }
	for _, v := range []any{local{}, &local{}, []local{}, [3]local{}, (*interface{ rare() })(nil), struct{ c local }{}} {
		_, _ = fmt.Fprint(io.Discard, v)
		want := reflect.TypeOf(v)
		found := Like(want.Kind(), int64(want.Size()))
		if !slices.Contains(found, want) {
			t.Errorf("%v is missing", want)
		}
		for _, other := range found {
			if other.Kind() != want.Kind() || other.Size() != want.Size() {
				t.Errorf("%v is listed as like %v", other, want)
			}
		}
	}
}
