package conformance

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/throng/throng/internal/testing/throngtest"
)

// All the functions of these packages take and return numbers.
func TestEveryMathFunctionIsCalled(t *testing.T) {
	fset := token.NewFileSet()
	for path, file := range map[string]string{"math": "math64.go", "math/bits": "bits.go", "math/cmplx": "cmplx.go"} {
		pkg, err := importer.ForCompiler(fset, "source", nil).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		syntax, err := parser.ParseFile(fset, file, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		called := map[string]bool{}
		for n := range ast.Preorder(syntax) {
			if call, ok := n.(*ast.CallExpr); ok {
				called[types.ExprString(call.Fun)] = true
			}
		}
		for _, name := range pkg.Scope().Names() {
			if f, ok := pkg.Scope().Lookup(name).(*types.Func); ok && f.Exported() && !called[pkg.Name()+"."+name] {
				t.Errorf("%s does not call %s.%s", file, path, name)
			}
		}
	}
}

func TestFloat32BoundsAreThoseDocumented(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(throngtest.Root(t), "docs", "math.md"))
	if err != nil {
		t.Fatal(err)
	}
	documented, tested := map[string]string{}, map[string]string{}
	for _, row := range regexp.MustCompile(`(?m)^\| (\d+) \|([^|]*)\|`).FindAllStringSubmatch(string(page), -1) {
		for name := range strings.FieldsSeq(row[2]) {
			documented[strings.Trim(name, "`,")] = row[1]
		}
	}
	for _, g := range math32Groups() {
		for _, f := range g.funcs {
			tested[f.name] = strconv.FormatInt(f.ulps, 10)
		}
	}
	if !maps.Equal(documented, tested) {
		t.Errorf("docs/math.md gives the bounds\n%v\nbut math32.go tests\n%v", documented, tested)
	}
}

func TestTolerance(t *testing.T) {
	nan, inf, minusZero := math.NaN(), math.Inf(1), math.Copysign(0, -1)
	for _, c := range []struct {
		tolerance tolerance
		got, want float64
		ok        bool
	}{
		{portable, -nan, nan, true},
		{portable, 1 + 0x1p-52, 1, false},
		{viaExp(2), 1 + 0x2p-52, 1, true},
		{viaExp(2), 1 + 0x3p-52, 1, false},
		{viaExp(2), 0x1p-52, 0, false},
		{fused, 0x1p-52, 0, true},
		{fused, minusZero, 0, false},
		{fused, nan, 1, false},
		{fused, 1, inf, false},
	} {
		if ok := c.tolerance.accepts(results{c.got}, results{c.want}); ok != c.ok {
			t.Errorf("%+v accepts %v for %v: %t, want %t", c.tolerance, c.got, c.want, ok, c.ok)
		}
	}
	if !near32(1+0x2p-23, 1, 2) || near32(1+0x3p-23, 1, 2) || near32(float32(minusZero), 0, 2) || near32(float32(nan), float32(inf), 2) {
		t.Error("near32 is wrong")
	}
}
