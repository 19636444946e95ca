package heldout

import (
	"io/fs"
	"reflect"
	"testing"

	"github.com/throng/throng/bench/kernels"
)

// Contenders are compared on problems that are made anew.
func TestKernelsHavePeersAndRepeatableProblems(t *testing.T) {
	for _, k := range All {
		if _, err := fs.Stat(Sources, k.Name+".ispc"); err != nil {
			t.Error(err)
		}
		if a, b := k.New(40), k.New(40); a.Out == nil || !reflect.DeepEqual(a.Args, b.Args) {
			t.Errorf("%s has no output, or other data each time", k.Name)
		}
	}
}

func TestAThirdIsHeldOut(t *testing.T) {
	if 2*len(All) < len(kernels.All) {
		t.Errorf("%d kernels are held out, and %d tuned on", len(All), len(kernels.All))
	}
}
