package kernels

import (
	"io/fs"
	"reflect"
	"slices"
	"testing"
)

func TestEveryKernelHasItsPeers(t *testing.T) {
	for _, k := range All {
		for _, name := range []string{k.Name + ".ispc", k.Name + ".cl", "openmp/" + k.Name + ".c"} {
			if _, err := fs.Stat(Sources, name); err != nil {
				t.Error(err)
			}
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
