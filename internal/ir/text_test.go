package ir

import (
	"math"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) *Func {
	t.Helper()
	f, err := Parse(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return f
}

const everySyntax = `func "p.f" (%0.n:i64 %1:ptr) i32 bool "p.F[...]" closure fast reenters @"a b.go":3:1 {
	root $0 "x" global #0 written maybenil
	root $1 "table" global #0 stable
	root $2 "local" private #64
	%2:i32 = load %0.n $1 s16 @4:2
	%3:ptr = offset %1 #-8
	%4:f32 %5:bool = invoke %3 "()" @"c.go":4:2
	%6:f32 = fmul %4 -0:f32 fast
	%7.sum:i32 = block ^0 {
		%8.i:i32 = loop 0:i32 @9:1 {
			if %5 {
				br ^0 %8.i
			}
			continue %2
		}
	}
	return %7.sum 1:bool
}
`

func TestTextRoundTrip(t *testing.T) {
	f := mustParse(t, "// a comment\n\n"+strings.ReplaceAll(everySyntax, "\n", "\r\n"))
	if err := Verify(f); err != nil {
		t.Fatal(err)
	}
	if got := f.String(); got != everySyntax {
		t.Errorf("got\n%swant\n%s", got, everySyntax)
	}
	for i, want := range []string{"a b.go:4:2", "a b.go:4:2", "c.go:4:2", "c.go:4:2"} {
		if pos := f.Body[i].Pos; pos.String() != want || pos.Func != f.Origin {
			t.Errorf("instruction %d is at %v in %v, want %s", i, pos, pos.Func, want)
		}
	}
}

func TestOddStringsRoundTrip(t *testing.T) {
	for _, s := range []string{" ", "=", "{", "}", "()", `"`, `\`, "a\nb\r\t", "\x00\xff", "世界", "// x", "%0", "fast", "written", `C:\a:1:2`, "`"} {
		b := NewBuilder(s, &Origin{Name: s}, nil)
		b.Func.Roots = []*Root{{Name: s}}
		b.Param(I64, s)
		b.Pos = &Pos{File: s, Line: 1, Col: 2}
		b.Fail(s)
		f := mustParse(t, b.Finish().String())
		if in := f.Body[0]; f.Name != s || f.Origin.Name != s || *f.Roots[0] != (Root{Name: s}) || in.Sym != s || in.Pos.File != s || len(f.Params) != 1 {
			t.Errorf("%q came back as\n%s", s, f)
		}
	}
}

func TestConstantsRoundTrip(t *testing.T) {
	for _, typ := range []Type{Bool, I32, I64, F32, F64} {
		// As floats the last are NaNs: signalling, and negative with a payload.
		odd := map[Type][]int64{F32: {0x7f800001, -2}, F64: {0x7ff0000000000001, -2}, I64: {math.MinInt64}}
		for _, bits := range append(edges(typ), odd[typ]...) {
			b := NewBuilder("f", nil, []Type{typ})
			b.Return(b.Const(typ, bits))
			text := b.Finish().String()
			if got := mustParse(t, text).Body[0].Args[0]; got.Type != typ || !got.Is(bits) {
				t.Errorf("%#x came back as %s %#x from\n%s", bits, got.Type, got.Bits, text)
			}
		}
	}
}

func TestOperationsHaveDistinctNames(t *testing.T) {
	for op := Add; op < numOps; op++ {
		if op.String() == "" || opsByName()[op.String()] != op || !strings.Contains(ops[op].sig, ">") {
			t.Errorf("operation %d has the entry %+v", op, ops[op])
		}
	}
}

func TestParseErrors(t *testing.T) {
	for line, want := range map[string]string{
		"frob":                     `line 2: unknown operation "frob"`,
		"%0:i64 =":                 "unknown operation",
		"return %7":                "undefined value %7",
		"%0:i65 = threadid":        `unexpected "i65"`,
		"%0 = threadid":            `unexpected ""`,
		"return 1:int":             `unexpected "int"`,
		"return x:i64":             "bad number x",
		"return 1e99:f32":          "bad number 1e99",
		"return nanx:f64":          "bad number x",
		"return #":                 "bad number",
		"return @1":                "bad number",
		"return u7":                `unexpected "u7"`,
		`refuse "a`:                "unterminated string",
		`refuse "a"b`:              "bad string",
		"store 0:i64 0:i64 $0":     "undefined root $0",
		`root $0 "x"`:              "incomplete root",
		`root $0 "x" elsewhere #0`: `unexpected "elsewhere"`,
		"block ^0 {":               "missing }",
		"}":                        "line 3: text after the function",
	} {
		if _, err := Parse("func \"f\" () {\n" + line + "\n}\n"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestTruncatedTextIsAnError(t *testing.T) {
	for n := range len(everySyntax) - len("\n") {
		if _, err := Parse(everySyntax[:n]); err == nil {
			t.Errorf("parsed\n%s", everySyntax[:n])
		}
	}
}
