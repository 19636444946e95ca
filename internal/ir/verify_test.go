package ir

import (
	"strings"
	"testing"
)

func TestVerifyRejects(t *testing.T) {
	const header = `func "f" (%b:bool %w:i32 %l:i64 %s:f32 %p:ptr) {; root $0 "r" global #0;`
	for _, c := range []struct {
		name, body, want string
		vector           bool
		damage           func(body []*Instr) // what text cannot say
	}{
		{name: "empty function", want: "empty region"},
		{name: "empty if", body: "if %b {; }; return", want: "empty region"},
		{name: "no terminator", body: "%x:i64 = threadid", want: "must end at its first terminator"},
		{name: "two terminators", body: "return; return", want: "must end at its first terminator"},
		{name: "value out of its region", body: "block ^0 {; %x:bool = not %b; br ^0; }; check %x; return", want: "operand 0 is not in scope"},
		{name: "result inside its block", body: "%x:bool = block ^0 {; br ^0 %x; }; return", want: "operand 0 is not in scope"},
		{name: "mixed widths", body: "%x:i64 = add %l %w; return", want: "add: wrong types"},
		{name: "wrong result", body: "%x:i32 = add %l %l; return", want: "add: wrong types"},
		{name: "float for integer", body: "%x:f32 = add %s %s; return", want: "add: wrong types"},
		{name: "integer for float", body: "%x:i32 = fadd %w %w; return", want: "fadd: wrong types"},
		{name: "float for logic", body: "%x:f32 = and %s %s; return", want: "and: wrong types"},
		{name: "wrong conversion", body: "%x:i64 = sext %l; return", want: "sext: wrong types"},
		{name: "too few operands", body: "%x:i64 = add %l; return", want: "add: wrong types"},
		{name: "too many operands", body: "%x:bool = not %b %b; return", want: "not: wrong types"},
		{name: "no result", body: "not %b; return", want: "not: wrong types"},
		{name: "integer condition", body: "if %w {; return; }; return", want: "if: wrong types"},
		{name: "offset without root", body: "store %l %w; return", want: "store: wrong types"},
		{name: "pointer into root", body: "store %p %w $0; return", want: "store: wrong types"},
		{name: "bitcast to another size", body: "%x:i64 = bitcast %s; return", want: "bitcast: wrong types"},
		{name: "bitcast to itself", body: "%x:i32 = bitcast %w; return", want: "bitcast: wrong types"},
		{name: "unequal lanes", vector: true, body: "%v:i32x8 = splat %w; %x:f32x4 = stof %v; return", want: "stof: wrong types"},
		{name: "mask of another width", vector: true, body: "%v:i32x8 = splat %w; %x:m64x8 = lts %v %v; return", want: "lts: wrong types"},
		{name: "vector condition", vector: true, body: "%v:boolx8 = splat %b; if %v {; unreachable; }; return", want: "if: wrong types"},
		{name: "pattern out of range", vector: true, body: `%v:i32x2 = splat %w; %x:i32x2 = permute %v %v "0 4"; return`, want: "permute: wrong types"},
		{name: "vector in a kernel", body: "%v:i32x8 = splat %w; return", want: "splat: not in this form"},
		{name: "thread in vector code", vector: true, body: "%x:i64 = threadid; return", want: "threadid: not in this form"},
		{name: "br to closed block", body: "block ^0 {; br ^0; }; br ^0", want: "does not enclose it"},
		{name: "br to nothing", body: "br ^9", want: "does not enclose it"},
		{name: "br with wrong results", body: "%x:i64 = block ^0 {; br ^0 %w; }; return", want: "br: passes [i32] for [i64]"},
		{name: "continue outside loop", body: "continue", want: "not at the end of its loop"},
		{name: "continue in if", body: "loop {; if %b {; continue; }; continue; }", want: "not at the end of its loop"},
		{name: "wrong next value", body: "%i:i64 = loop %l {; continue %w; }", want: "continue: passes [i32] for [i64]"},
		{name: "wrong initial value", body: "%i:i64 = loop {; continue %l; }", want: "loop: passes [] for [i64]"},
		{name: "wrong return", body: "return %l", want: "return: passes [i64] for []"},
		{
			name: "orphaned result", body: "%x:i64 = threadid; return", want: "does not know its definition",
			damage: func(body []*Instr) { body[0].Result().Def = nil },
		},
		{
			name: "br to loop", body: "block ^0 {; loop {; br ^0; }; }; return", want: "does not enclose it",
			damage: func(body []*Instr) { body[0].Last().Last().Target = body[0].Last() },
		},
	} {
		f := mustParse(t, strings.ReplaceAll(header+c.body+"; }", ";", "\n"))
		if f.Vector = c.vector; c.damage != nil {
			c.damage(f.Body)
		}
		if err := Verify(f); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.name, err, c.want)
		}
	}
}
