package spellings

import (
	"reflect"
	"testing"

	"github.com/throng/throng/bench/kernels"
)

func runPlainly(p kernels.Problem) {
	for y := range p.N {
		if p.For != nil {
			p.For(y)
		}
		for x := range p.Width {
			p.For2(x, y)
		}
	}
}

// A ratio of two times means nothing unless both spellings do the same work.
func TestTwinsAgreeInPlainGo(t *testing.T) {
	for _, k := range All {
		first, second := k.New(40), k.New(40)
		if first.Call != nil || second.Twin.Call != nil {
			continue // it needs a device
		}
		runPlainly(first)
		if runPlainly(*second.Twin); !reflect.DeepEqual(first.Out, second.Out) {
			t.Errorf("the two spellings of %s differ", k.Name)
		}
	}
}
