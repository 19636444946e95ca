package check

// Where a gang keeps its values. All of it goes through the code in order, so a
// linear scan tells when a column can be used again, which keeps them in the cache.

import (
	"unsafe"

	"github.com/throng/throng/internal/ir"
)

// A column has room for a value in each lane. Bools take 32 bits.
type column []int64

type number interface {
	int32 | int64 | uint32 | uint64 | float32 | float64
}

func view[T number](c column) []T { return unsafe.Slice((*T)(unsafe.Pointer(&c[0])), len(c)) }

func isLong(t ir.Type) bool { return t.Size() == 8 }

// fill gives every lane the same bits.
func (c column) fill(t ir.Type, bits int64) {
	if !isLong(t) {
		bits, c = bits<<32|int64(uint32(bits)), c[:(len(c)+1)/2]
	}
	for i := range c {
		c[i] = bits
	}
}

// bits returns a lane's value as ir.Value.Bits would hold it.
func (c column) bits(t ir.Type, i lane) int64 {
	if isLong(t) {
		return c[i]
	}
	return int64(view[int32](c)[i])
}

// set is the inverse of bits.
func (c column) set(t ir.Type, i lane, bits int64) {
	if isLong(t) {
		c[i] = bits
	} else {
		view[int32](c)[i] = int32(bits)
	}
}

type constant struct {
	long bool
	bits int64
}

// columns hands out the columns of one kernel.
type columns struct {
	width     int
	held      map[*ir.Value]column
	constants map[constant]column
	idle      []column
	ending    map[*ir.Instr][]*ir.Value // what is not needed after each instruction and its body
}

func newColumns(f *ir.Func, width int) *columns {
	c := &columns{width: width, held: map[*ir.Value]column{}, constants: map[constant]column{}, ending: map[*ir.Instr][]*ir.Value{}}
	depth, last := map[*ir.Value]int{}, map[*ir.Value]*ir.Instr{}
	var order []*ir.Value
	var walk func(region, loops []*ir.Instr)
	walk = func(region, loops []*ir.Instr) {
		for _, in := range region {
			for _, v := range in.Args {
				// What comes from outside a loop must last for all of it.
				if last[v] = in; depth[v] < len(loops) {
					last[v] = loops[depth[v]]
				}
			}
			for _, v := range in.Results {
				order, depth[v], last[v] = append(order, v), len(loops), in
			}
			if in.Op == ir.Loop {
				walk(in.Body, append(loops, in))
			} else {
				walk(in.Body, loops)
			}
		}
	}
	walk(f.Body, nil)
	for _, v := range order {
		c.ending[last[v]] = append(c.ending[last[v]], v)
	}
	return c
}

// fresh returns a column that nothing else will use.
func (c *columns) fresh() column { return make(column, c.width) }

// begin gives an instruction's results columns that none of its operands has.
func (c *columns) begin(in *ir.Instr) {
	for _, v := range in.Results {
		if n := len(c.idle) - 1; n >= 0 {
			c.held[v], c.idle = c.idle[n], c.idle[:n]
		} else {
			c.held[v] = c.fresh()
		}
	}
}

func (c *columns) end(in *ir.Instr) {
	for _, v := range c.ending[in] {
		c.idle = append(c.idle, c.held[v])
	}
}

func (c *columns) of(v *ir.Value) column {
	if !v.IsConst {
		return c.held[v]
	}
	key := constant{isLong(v.Type), v.Bits}
	if c.constants[key] == nil {
		c.constants[key] = c.fresh()
		c.constants[key].fill(v.Type, v.Bits)
	}
	return c.constants[key]
}
