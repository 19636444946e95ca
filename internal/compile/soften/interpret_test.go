package soften

import (
	"fmt"
	"strings"
	"testing"

	"github.com/throng/throng/internal/ir"
)

// interpretWithin is interpret, with a check of what it promises of any kernel.
func interpretWithin(t *testing.T, f *ir.Func, library []*ir.Func, l limits) (*ir.Func, Tables) {
	t.Helper()
	before := f.String()
	interpreted, tables := interpret(f, library, l)
	if err := ir.Verify(interpreted); err != nil {
		t.Fatalf("%v\n%s", err, interpreted)
	}
	if f.String() != before {
		t.Errorf("the original has changed:\n%s", f)
	}
	return interpreted, tables
}

// The first stretch has inputs, outputs and two exits, and gives up registers while others are live.
func TestStepsBranchAndReport(t *testing.T) {
	agree(t, kernel(t, "%x:f64 %y:f64 %n:i32 %s:f32 %c:bool", `
		block ^0 {
			%sum:f64 %k:i32 = block ^1 {
				%below:bool = flt %x %y
				%low:f64 %high:f64 = block ^2 {
					if %below {
						br ^2 %x %y
					}
					%odd:i32 = and %n 1:i32
					%even:bool = eq %odd 0:i32
					if %even {
						br ^1 %y -7:i32
					}
					br ^2 %y %x
				}
				%wide:i64 = sext %n
				%negative:bool = lts %n -1000:i32
				if %negative {
					report %wide 5:i64 @2:1
					br ^0
				}
				%large:bool = lts 1000:i32 %n
				if %large {
					report %wide 6:i64 @3:1
					br ^0
				}
				%half:f32 = select %c -0.5:f32 0.5:f32
				%scaled:f32 = fmul %s %half
				%factor:f64 = fext %scaled
				%fused:f64 = fma %low %factor 3:f64
				%old:i64 = atomicadd 8:i64 %wide $0
				%gap:f64 = fsub %high %fused
				br ^1 %gap %n
			}
			%count:f64 = stof %k
			%total:f64 = fadd %sum %count
			store 0:i64 %total $0
			br ^0
		}`), ir.F64)
}

// horner returns code that takes %x to %y with that many sums and products.
func horner(terms int) string {
	var code strings.Builder
	code.WriteString("%p0:f64 = fneg %x\n")
	for i := range terms {
		fmt.Fprintf(&code, "%%m%d:f64 = fmul %%p%[1]d %%x\n%%p%d:f64 = fadd %%m%[1]d %[2]d.5:f64\n", i, i+1)
	}
	return code.String() + fmt.Sprintf("%%y:f64 = fneg %%p%d\n", terms)
}

func TestWhatIsInterpreted(t *testing.T) {
	const (
		straight = "%s store 0:i64 %%y $0"
		looped   = "block ^0 {\nloop {\n%s store 0:i64 %%y $0\n%%done:bool = fne %%y 1:f64\nif %%done {\nbr ^0\n}\ncontinue\n}\n}"
	)
	for _, c := range []struct {
		shape        string
		terms, calls int
	}{{straight, 10, 20}, {straight, 40, 2}, {looped, 40, 81}, {looped, 200, 3}} {
		f, tables := Interpret(Float64(kernel(t, "%x:f64", fmt.Sprintf(c.shape, horner(c.terms)))))
		if calls := strings.Count(f.String(), "= call "); calls != c.calls || (len(tables) > 0) != (calls < c.terms) {
			t.Errorf("%d terms leave %d calls and %d tables, want %d calls:\n%s", c.terms, calls, len(tables), c.calls, f)
		}
		for _, root := range f.Roots {
			if root.Written && root.Size > 8*8 {
				t.Errorf("%d terms take %d bytes of registers", c.terms, root.Size)
			}
		}
	}
}
