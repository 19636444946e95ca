package interp_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/ir/interp"
	"github.com/throng/throng/internal/testing/irtest"
)

// The legaliser's test runs every operation here. These are the meanings that the table does not give.
func TestMeanings(t *testing.T) {
	const frame = `func "f" (%%p:ptr) vector %s {
		%%a:i32x4 = load %%p
		%%b:i32x4 = ramp 70000:i32 #-40000
		%%m:boolx4 = lts %%a 3:i32x4
		%%r:%[1]s = %s
		return %%r
	}`
	for _, c := range []struct{ result, instr, want string }{
		{"i32x4", `permute %a %b "3 4 -1 0"`, "[4 70000 0 1]"},
		{"i32x4", "lookup %a %a", "[2 3 4 1]"},
		{"i32x2", "half %b #1", "[-10000 -50000]"},
		{"i32x8", "concat %a %a", "[1 2 3 4 1 2 3 4]"},
		{"i16x8", "pack %a %b", "[1 2 3 4 -1 30000 0 0]"},
		{"i64x2", "bitcast %a", fmt.Sprint([]int64{2<<32 | 1, 4<<32 | 3})},
		{"i64", "maskbits %m", "[3]"},
		{"bool", "any %m", "[1]"},
		{"i32", "extract %a 2:i64", "[3]"},
		{"i32x4", "loadstrided %p #4 u8", "[1 2 3 4]"},
		{"i32x4", "gather %p %a #8", "[3 5 7 9]"},
		{"i32x4", "gather %p %a #16", "no memory"},
		{"i32", "extract %a 4:i64", "no such lane"},
		{"m32x4", "bitcast %a", "no mask"},
	} {
		var memory []byte
		for i := range uint32(9) {
			memory = binary.LittleEndian.AppendUint32(memory, i+1)
		}
		m := interp.Machine{Memory: [][]byte{slices.Clip(memory)}}
		got, err := m.Call(irtest.Parse(t, fmt.Sprintf(frame, c.result, c.instr)), interp.Value{interp.Address(memory)})
		if !strings.Contains(fmt.Sprint(got, err), c.want) {
			t.Errorf("%s: got %v, %v; want %s", c.instr, got, err, c.want)
		}
	}
}
