package analysis

import (
	"fmt"
	"strings"
	"testing"
)

func TestStructure(t *testing.T) {
	const (
		load = "\n%at:i64 = mul %i 4:i64\n%v:i32 = load %at $0\nreturn"
		loop = `block ^0 {
			%k:i64 = loop %start {
				%done:bool = les %end %k
				if %done {
					br ^0
				}
				%next:i64 = add %k 1:i64
				continue %next
			}
		}
		return`
	)
	for _, c := range []struct{ name, body, want string }{
		{"divisor", "%i:i64 = divs %x %n" + load, "[0] []"},
		{"computed divisor", "%d:i64 = add %n %m\n%i:i64 = rems %x %d" + load, "[0 1] []"},
		{"shift and offset", "%s:i64 = shrs %x %m\n%i:i64 = add %s %n" + load, "[1] []"},
		{"mask", "%d:i64 = add %n -1:i64\n%i:i64 = and %x %d" + load, "[0] []"},
		{"partner", "%i:i64 = xor %x %m" + load, "[1] []"},
		{"row length", "%r:i64 = add %x %m\n%i:i64 = mul %r %n" + load, "[0] []"},
		{"fixed product", "%r:i64 = mul %n %m\n%i:i64 = add %x %r" + load, "[] []"},
		{"seed", "%h:i64 = mul %x %n\n%g:i64 = xor %h %m\nstore %x %g $1\nreturn", "[] []"},
		{"mask of data", "%h:i64 = load %x $0\n%g:i64 = and %h %m\nstore %x %g $1\nreturn", "[] []"},
		{"width", "%i:i64 = threadid #1" + load, "[] [0]"},
		{"width and height", "%i:i64 = threadid #2" + load, "[] [0 1]"},
		{"grid's size as divisor", "%d:i64 = gridsize\n%i:i64 = rems %x %d" + load, "[] [0]"},
		{"loop's length but not its start", "%start:i64 = add %x %m\n%end:i64 = add %start %n\n" + loop, "[0] []"},
		{"radius", "%start:i64 = sub %x %m\n%end:i64 = add %x %m\n" + loop, "[1] []"},
		{"length from data", "%start:i64 = load %n $0\n%end:i64 = load %m $0\n" + loop, "[] []"},
	} {
		f, _ := parse(t, strings.NewReplacer("%x", "%2.x", "%n ", "%0.n ", "%n\n", "%0.n\n", "%m", "%1.m").Replace(c.body))
		if s := StructureOf(f); fmt.Sprint(s.Params, s.Axes) != c.want {
			t.Errorf("%s: got %v, want %s", c.name, s, c.want)
		}
	}
}
