package kernels

import (
	"io/fs"
	"reflect"
	"slices"
	"testing"
)

func TestEveryKernelHasItsPeers(t *testing.T) {
	var names []string
	for _, k := range All {
		names = append(names, k.Name+".ispc")
	}
	for _, k := range Ported {
		names = append(names, k.Name+".cl", "openmp/"+k.Name+".c")
	}
	for _, name := range names {
		if _, err := fs.Stat(Sources, name); err != nil {
			t.Error(err)
		}
	}
}

// Contenders are compared on problems that are made anew.
func TestProblemsAreRepeatable(t *testing.T) {
	for _, k := range slices.Concat(All, BabelStream, Algorithms) {
		if a, b := k.New(40), k.New(40); a.Out == nil || !reflect.DeepEqual(a.Args, b.Args) {
			t.Errorf("%s has no output, or other data each time", k.Name)
		}
	}
}
