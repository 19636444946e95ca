package irtest

// Examples of operations on values.

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/throng/throng/internal/ir"
)

// apply adds an example of a Lanewise operation. Operands that have a constant are not loaded.
func (list *examples) apply(op ir.Op, result ir.Type, operands []ir.Type, constants map[int]int64) {
	list.add(fmt.Sprintf("%s %v %s %v", op, operands, result, constants), func(e *example) *ir.Value {
		args := make([]*ir.Value, len(operands))
		for i, t := range operands {
			if c, ok := constants[i]; ok {
				args[i] = e.Const(t, c)
			} else {
				args[i] = e.operand(t)
			}
		}
		return e.Value(op, result, ir.Attrs{}, args...)
	})
	(*list)[len(*list)-1].HasConstant = constants != nil
}

func constantsFor(op ir.Op, t ir.Type) []int64 {
	switch {
	case op.Is(ir.Division):
		return []int64{0, -1, 3, 7, 8, -10, 641, -1 << (t.Bits() - 1), -1<<(t.Bits()-1) + 5}
	case op.Is(ir.Shift):
		return []int64{1, t.Bits() / 2, t.Bits() - 1}
	case op == ir.Mul:
		return []int64{-1, 4, 5, 14, 1000, 0x123456789abcdef}
	case t.IsFloat():
		return []int64{0, int64(math.Float64bits(1.5)) >> (64 - t.Bits())}
	}
	return []int64{0, -3, 1 << 33}
}

// withConstants adds an operation's examples: with none, and with some in the place of an operand.
func (list *examples) withConstants(op ir.Op, result ir.Type, operands []ir.Type, variable bool) {
	if variable {
		list.apply(op, result, operands, nil)
	}
	last := len(operands) - 1
	if last == 0 {
		return
	}
	for _, c := range constantsFor(op, operands[last]) {
		list.apply(op, result, operands, map[int]int64{last: c})
	}
	if variable && !op.Is(ir.Commutative) {
		list.apply(op, result, operands, map[int]int64{last - 1: 5})
	}
}

func (list *examples) arithmetic(lanes int) {
	for _, t := range []ir.Type{ir.I32.Times(lanes), ir.I64.Times(lanes)} {
		list.add(fmt.Sprint("rotation ", t), func(e *example) *ir.Value {
			x := e.operand(t)
			return e.Op(ir.Or, e.OpConst(ir.Shl, x, 5), e.OpConst(ir.ShrU, x, t.Bits()-5))
		})
	}
	for op := range ir.Ops(ir.VectorForm) {
		for in := range op.Instances() {
			operands := ir.Types(in.Args)
			for i := range operands {
				operands[i] = operands[i].Times(lanes)
			}
			if op != ir.Unlikely || lanes == 1 {
				list.withConstants(op, in.Result().Type.Times(lanes), operands, true)
			}
		}
	}
}

// shorts are what is done in 16 bits, where shifts and divisions are only by constants.
func (list *examples) shorts(lanes int) {
	t, mask := ir.I16.Times(lanes), ir.Bool.Times(lanes)
	for op := range ir.Ops(ir.VectorForm) {
		switch {
		case op.Is(ir.IntBinary), op == ir.MulHighS, op == ir.MulHighU:
			list.withConstants(op, t, []ir.Type{t, t}, !op.Is(ir.Shift|ir.Division))
		case op.Is(ir.IntCompare):
			list.withConstants(op, mask, []ir.Type{t, t}, true)
		case op == ir.SExt, op == ir.ZExt:
			list.apply(op, t.With(ir.I32), []ir.Type{t}, nil)
		case op == ir.Wrap:
			list.apply(op, t, []ir.Type{t.With(ir.I32)}, nil)
		}
	}
	for _, other := range []ir.Type{t, t.With(ir.I32), t.With(ir.F64)} {
		list.add(fmt.Sprint("select of shorts by ", other), func(e *example) *ir.Value {
			return e.Op(ir.Select, e.OpConst(ir.LtS, e.operand(other.Int()), 0), e.operand(t), e.operand(t))
		})
		list.add(fmt.Sprint("select of ", other, " by shorts"), func(e *example) *ir.Value {
			c := e.Op(ir.LtS, e.operand(t), e.Splat(e.Convert(ir.Wrap, ir.I16, e.operand(ir.I32)), lanes))
			return e.Op(ir.Select, e.Op(ir.Xor, c, e.Splat(e.operand(ir.Bool), lanes)), e.operand(other), e.operand(other))
		})
	}
}

// bytes are what is done in 8 bits.
func (list *examples) bytes(lanes int) {
	t := ir.I8.Times(lanes)
	for op := range ir.Ops(ir.VectorForm) {
		switch {
		case op.Is(ir.LowBits|ir.Extreme) && op != ir.Mul:
			list.withConstants(op, t, []ir.Type{t, t}, true)
		case op.Is(ir.IntCompare):
			list.add(fmt.Sprint("select of bytes by ", op), func(e *example) *ir.Value {
				x, y := e.operand(t), e.operand(t)
				c := e.Op(ir.Xor, e.Op(op, x, y), e.Splat(e.operand(ir.Bool), lanes))
				return e.Op(ir.Select, c, x, e.Splat(e.Convert(ir.Wrap, ir.I8, e.operand(ir.I32)), lanes))
			})
		}
	}
	list.add("select of bytes by masks of several widths", func(e *example) *ir.Value {
		x, y := e.operand(t), e.operand(t)
		return e.Op(ir.Select, e.Op(ir.Xor, e.Op(ir.LtS, x, y), e.operand(t.With(ir.Bool))), x, y)
	})
	list.patterns(t, ir.Whole)
}

// lanes are the operations that go between vectors and scalars, and masks that meet others.
func (list *examples) lanes(n int) {
	for _, elem := range []ir.Type{ir.I32, ir.I64, ir.F32, ir.F64} {
		t := elem.Times(n)
		add := func(what string, build func(e *example) *ir.Value) { list.add(fmt.Sprint(what, " ", t), build) }
		rare := func(e *example) *ir.Value {
			return e.OpConst(ir.Eq, e.OpConst(ir.And, e.operand(t.Int()), int64(n-1)), 2)
		}
		add("splat", func(e *example) *ir.Value { return e.Splat(e.operand(elem), n) })
		for _, op := range []ir.Op{ir.Sub, ir.MaxU, ir.FSub, ir.FMul} {
			if op.Is(ir.FloatArith) == elem.IsFloat() {
				add("select of a "+op.String(), func(e *example) *ir.Value {
					return e.Op(ir.Select, e.OpConst(ir.LtS, e.operand(t.Int()), 0), e.Op(op, e.operand(t), e.operand(t)), e.operand(t))
				})
			}
		}
		add("bitwise operations in a row", func(e *example) *ir.Value {
			x, y := e.operand(t.Int()), e.operand(t.Int())
			first := e.Op(ir.Or, e.OpConst(ir.And, x, 0x5a5a), e.Op(ir.Add, x, y))
			return e.Op(ir.And, e.Op(ir.Xor, first, e.Op(ir.And, e.Op(ir.Or, y, e.operand(t.Int())), e.Op(ir.Sub, x, y))), e.operand(t.Int()))
		})
		add("first lane", func(e *example) *ir.Value { return e.Extract(e.operand(t), e.Int(0)) })
		add("last lane", func(e *example) *ir.Value { return e.Extract(e.operand(t), e.Int(int64(n-1))) })
		add("any lane", func(e *example) *ir.Value {
			return e.Extract(e.Spill(e.operand(t)), e.OpConst(ir.And, e.operand(ir.I64), int64(n-1)))
		})
		add("select by a scalar", func(e *example) *ir.Value { return e.Op(ir.Select, e.operand(ir.Bool), e.operand(t), e.operand(t)) })
		add("loop under a mask", func(e *example) *ir.Value {
			return e.Block([]ir.Type{t}, func(done *ir.Instr) {
				e.Loop([]*ir.Value{e.operand(t), e.operand(t), rare(e), e.Int(0)}, func(p []*ir.Value) []*ir.Value {
					e.BrIf(e.OpConst(ir.Eq, p[3], 3), done, p[0])
					return []*ir.Value{p[1], e.Op(ir.Select, p[2], p[0], p[1]), e.Op(ir.Xor, p[2], e.operand(t.With(ir.Bool))), e.OpConst(ir.Add, p[3], 1)}
				})
			})[0]
		})
		if elem.IsFloat() {
			continue
		}
		add("ramp", func(e *example) *ir.Value { return e.Ramp(e.operand(elem), -3, n) })
		add("shift by a scalar", func(e *example) *ir.Value { return e.Op(ir.ShrS, e.operand(t), e.Splat(e.operand(elem), n)) })
		add("any", func(e *example) *ir.Value { return e.Any(rare(e)) })
		add("any not", func(e *example) *ir.Value { return e.Any(e.Op(ir.Not, e.operand(t.With(ir.Bool)))) })
		add("mask bits", func(e *example) *ir.Value { return e.Convert(ir.MaskBits, ir.I64, e.Op(ir.Not, rare(e))) })
		add("select of narrow lanes", func(e *example) *ir.Value {
			return e.Op(ir.Select, rare(e), e.operand(t.With(ir.F32)), e.operand(t.With(ir.F32)))
		})
	}
	list.add("high halves", func(e *example) *ir.Value {
		return e.Convert(ir.Wrap, ir.I32.Times(n), e.OpConst(ir.ShrU, e.operand(ir.I64.Times(n)), 32))
	})
}

// permutations are of one register.
func (list *examples) permutations(lanes int) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, elem := range []ir.Type{ir.I32, ir.F64} {
		t := ir.I32.Times(lanes).As(elem)
		for sources := range 8 {
			list.add(fmt.Sprint("permutation ", t), func(e *example) *ir.Value {
				return e.Permute(e.operand(t), e.operand(t), func(int) int { return rng.IntN(t.Lanes() * (1 + sources%2)) })
			})
		}
	}
}

// scalars are what only they do.
func (list *examples) scalars() {
	list.add("call", func(e *example) *ir.Value {
		x, y := e.operand(ir.I64), e.operand(ir.F64)
		return e.Op(ir.FAdd, y, e.Convert(ir.SToF, ir.F64, e.Op(ir.Xor, x, e.Call(Callee().Name, ir.I64, e.operand(ir.I64), x))))
	})
	list.add("unreachable", func(e *example) *ir.Value {
		e.If(e.OpConst(ir.Eq, e.memory, 0), e.Unreachable)
		return e.Convert(ir.Bitcast, ir.I64, e.Index(e.Offset(e.memory, 1<<40), e.operand(ir.I64), 24))
	})
	for _, t := range []ir.Type{ir.I32, ir.I64} {
		for op := range ir.Ops(ir.VectorForm) {
			if !op.IsAtomic() {
				continue
			}
			list.add(fmt.Sprint(op, t), func(e *example) *ir.Value {
				old := e.operand(t)
				args := []*ir.Value{e.memory, e.Op(ir.Select, e.operand(ir.Bool), old, e.operand(t)), e.operand(t)}
				return e.Value(op, t, ir.Attrs{}, args[:2+map[ir.Op]int{ir.AtomicLoad: -1, ir.AtomicCAS: 1}[op]]...)
			})
		}
	}
	list.accesses(ir.I32, 1)
}
