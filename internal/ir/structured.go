package ir

// Conveniences for building code that has variables and the usual statements.

// A Cell is a variable, until the pass Promote turns it into values.
type Cell struct {
	b       *Builder
	t       Type
	address *Value
}

// NewCell declares a variable.
func (b *Builder) NewCell(name string, initial *Value) Cell {
	c := Cell{b, initial.Type, b.Value(Alloc, Ptr, Attrs{Imm: initial.Type.Size(), Sym: name})}
	c.Set(initial)
	return c
}

// Get reads the variable.
func (c Cell) Get() *Value { return c.b.Load(c.t, Whole, c.address) }

// Set assigns to it.
func (c Cell) Set(v *Value) { c.b.Store(Whole, c.address, v) }

// Apply replaces it with the result of an operation on it and v.
func (c Cell) Apply(op Op, v *Value) { c.Set(c.b.Op(op, c.Get(), v)) }

// When builds code that runs if c holds. Either way, what follows runs next.
func (b *Builder) When(c *Value, then func()) { b.IfElse(c, then, func() {}) }

// IfElse builds two alternatives.
func (b *Builder) IfElse(c *Value, then, otherwise func()) {
	b.Choose(c, nil, func() []*Value { then(); return nil }, func() []*Value { otherwise(); return nil })
}

// Choose builds two alternatives that give values of some types.
func (b *Builder) Choose(c *Value, types []Type, then, otherwise func() []*Value) []*Value {
	return b.Block(types, func(done *Instr) {
		if b.If(c, func() { b.Br(done, then()...) }); !b.dead {
			b.Br(done, otherwise()...)
		}
	})
}

// BrIf leaves a block if c holds.
func (b *Builder) BrIf(c *Value, label *Instr, results ...*Value) {
	b.If(c, func() { b.Br(label, results...) })
}

// Forever builds a loop that is left by a branch to done.
func (b *Builder) Forever(body func(done *Instr)) {
	b.Block(nil, func(done *Instr) {
		b.Loop(nil, func([]*Value) []*Value {
			body(done)
			return nil
		})
	})
}

// Steps builds a loop that starts at from, which is below to, and goes on while what body returns is too.
func (b *Builder) Steps(from, to *Value, body func(i *Value) (next *Value)) {
	b.Block(nil, func(done *Instr) {
		b.Loop([]*Value{from}, func(i []*Value) []*Value {
			next := body(i[0])
			b.BrIf(b.Op(LeS, to, next), done)
			return []*Value{next}
		})
	})
}

// Count builds a loop over the multiples of step that are below n. It is no loop unless there are several.
func (b *Builder) Count(n, step int64, body func(i *Value)) {
	switch {
	case n > step:
		b.Steps(b.Int(0), b.Int(n), func(i *Value) *Value {
			body(i)
			return b.OpConst(Add, i, step)
		})
	case n > 0:
		body(b.Int(0))
	}
}

// EachBit builds a loop over the positions of the bits that are set in an i64, lowest first.
func (b *Builder) EachBit(bits *Value, body func(position *Value)) {
	b.Block(nil, func(done *Instr) {
		b.Loop([]*Value{bits}, func(left []*Value) []*Value {
			b.BrIf(b.OpConst(Eq, left[0], 0), done)
			body(b.Op(Ctz, left[0]))
			return []*Value{b.Op(And, left[0], b.OpConst(Sub, left[0], 1))}
		})
	})
}

// Field loads what lies at an offset from a pointer.
func (b *Builder) Field(t Type, p *Value, offset int64) *Value {
	return b.Load(t, Whole, b.Offset(p, offset))
}

// SetFields stores values end to end, from an offset.
func (b *Builder) SetFields(p *Value, offset int64, values ...*Value) {
	for _, v := range values {
		b.Store(Whole, b.Offset(p, offset), v)
		offset += v.Type.Size()
	}
}

// Call calls a function that has one result.
func (b *Builder) Call(name string, result Type, args ...*Value) *Value {
	return b.Value(Call, result, Attrs{Sym: name}, args...)
}

// Resize wraps or sign-extends integers to another element. Bools become 0 and 1.
func (b *Builder) Resize(elem Type, x *Value) *Value {
	switch t := x.Type.With(elem); {
	case x.Type.IsBool():
		return b.Op(Select, x, b.Const(t, 1), b.Const(t, 0))
	case t.Bits() > x.Type.Bits():
		return b.Convert(SExt, t, x)
	case t.Bits() < x.Type.Bits():
		return b.Convert(Wrap, t, x)
	}
	return x
}
