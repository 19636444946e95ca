package analysis

import (
	"fmt"
	"strings"
	"testing"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/irtest"
)

// In these kernels a value's name is the shape that it must have.
var shapedKernels = map[string]string{
	"arithmetic": `
	%1.stride3:i64 = mul %x 3:i64
	%2.stride12:i64 = shl %1.stride3 2:i64
	%3.stride_1:i64 = sub %n %x
	%4.uniform:i64 = add %3.stride_1 %x
	%5.stride1:i32 = wrap %x
	%6.varying:i64 = sext %5.stride1
	%7.varying:i64 = mul %n %x
	%8.varying:i64 = mul %x 1099511627776:i64
	%9.uniform:i64 = threadid #1
	%10.varying:i64 = shl 1:i64 %x
	%11.uniform:i64 = lane %x
	return`,
	"selects": `
	%1.stride1:i64 = add %x %n
	%2.stride1:i64 = select %all %x %1.stride1
	%3.varying:i64 = select %all %x %n
	%4.varying:i64 = select %some %x %1.stride1
	return`,
	"memory": `
	%1.uniform:i64 = load %n $0
	%2.varying:i64 = load %x $0
	%3.varying:i64 = load %n $1
	%4.varying:i64 = atomicadd %n 1:i64 $0
	return`,
	"joins": `
	%1.uniform:i64 = block ^0 {
		if %all {
			br ^0 1:i64
		}
		br ^0 2:i64
	}
	%2.varying:i64 = block ^1 {
		if %some {
			%3.uniform:i64 = add %n 1:i64
			br ^1 %3.uniform
		}
		br ^1 2:i64
	}
	return`,
	"a loop that all leave together, inside a branch that some take": `
	block ^0 {
		if %some {
			br ^0
		}
		%1.uniform:i64 %2.stride1:i64 = block ^1 {
			%3.uniform:i64 %4.stride1:i64 = loop 0:i64 %x {
				%5.uniform:bool = les %n %3.uniform
				if %5.uniform {
					br ^1 %3.uniform %4.stride1
				}
				%6.uniform:i64 = add %3.uniform 1:i64
				%7.stride1:i64 = add %4.stride1 %n
				continue %6.uniform %7.stride1
			}
		}
		br ^0
	}
	return`,
	"a loop that threads leave at different times": `
	%1.varying:i64 = block ^0 {
		%2.uniform:i64 %3.varying:i64 = loop 0:i64 0:i64 {
			%4.varying:bool = les %x %2.uniform
			if %4.varying {
				br ^0 %2.uniform
			}
			%5.uniform:i64 = add %2.uniform 1:i64
			%6.varying:i64 = add %3.varying %x
			continue %5.uniform %6.varying
		}
	}
	return`,
	"a uniform exit that only some threads reach": `
	%1.varying:i64 = block ^0 {
		%2.uniform:i64 = loop 0:i64 {
			block ^1 {
				%3.varying:bool = lts %2.uniform %x
				if %3.varying {
					br ^1
				}
				if %all {
					br ^0 %2.uniform
				}
				br ^1
			}
			%4.uniform:i64 = add %2.uniform 1:i64
			continue %4.uniform
		}
	}
	return`,
}

func TestUniformity(t *testing.T) {
	const header = `func "f" (%n:i64 %all:bool) {
	root $0 "shared" global #0 written
	root $1 "own" private #8
	%x:i64 = threadid
	%some:bool = lts %x %n`
	for name, body := range shapedKernels {
		f := irtest.Parse(t, header+body+"\n}")
		u := FindUniformity(f)
		for in := range ir.All(f.Body) {
			for _, v := range in.Results {
				if got := shapeName(u.Of(v)); v.Name != "" && got != v.Name {
					t.Errorf("%s: %s is %s, want %s", name, in.Op, got, v.Name)
				}
			}
		}
	}
}

func shapeName(s Shape) string {
	switch {
	case s.Varying:
		return "varying"
	case s.Uniform():
		return "uniform"
	}
	return strings.ReplaceAll(fmt.Sprint("stride", s.Stride), "-", "_")
}
