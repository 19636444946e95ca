package ir

import "slices"

// A Builder appends instructions to a function. It folds what it can, reuses
// values that are in scope, and drops whatever follows a terminator.
type Builder struct {
	Func *Func
	Pos  *Pos // given to new instructions
	Fast bool // likewise, to float arithmetic

	region  []*Instr
	dead    bool
	serial  int
	consts  map[constant]*Value
	exits   map[*Instr][]*Instr // the branches to each open block
	values  map[expression]*Value
	facts   map[*Value]bool
	undo    []entry // what to forget on leaving a region
	emitted int
}

type constant struct {
	t    Type
	bits int64
}

type expression struct {
	op Op
	t  Type
	Attrs
	args [4]*Value
}

type entry struct {
	expression expression
	fact       *Value
}

// NewBuilder starts a function. Finish completes it.
func NewBuilder(name string, origin *Origin, results []Type) *Builder {
	return &Builder{
		Func:   &Func{Name: name, Origin: origin, Results: results},
		consts: map[constant]*Value{}, exits: map[*Instr][]*Instr{},
		values: map[expression]*Value{}, facts: map[*Value]bool{},
	}
}

// Finish returns the function.
func (b *Builder) Finish() *Func {
	b.Unreachable()
	b.Func.Body = b.region
	return b.Func
}

// Dead reports whether the current place cannot be reached.
func (b *Builder) Dead() bool { return b.dead }

// Emitted returns the number of instructions so far.
func (b *Builder) Emitted() int { return b.emitted }

// Param adds a parameter to the function.
func (b *Builder) Param(t Type, name string) *Value {
	v := &Value{Type: t, Name: name}
	b.Func.Params = append(b.Func.Params, v)
	return v
}

// Const returns the constant with these bits. Equal constants are one Value.
func (b *Builder) Const(t Type, bits int64) *Value {
	bits = t.Normalise(bits)
	v := b.consts[constant{t, bits}]
	if v == nil {
		v = &Value{Type: t, IsConst: true, Bits: bits}
		b.consts[constant{t, bits}] = v
	}
	return v
}

// Int returns an i64 constant.
func (b *Builder) Int(n int64) *Value { return b.Const(I64, n) }

// Bool returns a bool constant.
func (b *Builder) Bool(c bool) *Value {
	if c {
		return b.Const(Bool, 1)
	}
	return b.Const(Bool, 0)
}

// Float returns the constant nearest to x.
func (b *Builder) Float(t Type, x float64) *Value { return b.Const(t, t.floatBits(x)) }

// Zeros returns the zero of each type.
func (b *Builder) Zeros(types []Type) []*Value {
	values := make([]*Value, len(types))
	for i, t := range types {
		values[i] = b.Const(t, 0)
	}
	return values
}

// Op applies an operation whose result type follows from its operands.
func (b *Builder) Op(op Op, args ...*Value) *Value {
	t := args[len(args)-1].Type
	if op.IsCompare() {
		t = t.With(Bool)
	}
	return b.Value(op, t, Attrs{Fast: b.Fast && op.Is(Contractible)}, args...)
}

// OpConst applies an operation to x and an integer constant.
func (b *Builder) OpConst(op Op, x *Value, c int64) *Value { return b.Op(op, x, b.Const(x.Type, c)) }

// Convert applies a conversion.
func (b *Builder) Convert(op Op, to Type, x *Value) *Value { return b.Value(op, to, Attrs{}, x) }

// Word returns a scalar's bits as an i64, as a constant holds them.
func (b *Builder) Word(v *Value) *Value {
	switch v.Type {
	case Bool:
		return b.Op(Select, v, b.Int(1), b.Int(0))
	case F32, F64:
		return b.Word(b.Convert(Bitcast, v.Type.Int(), v))
	case I32:
		return b.Convert(SExt, I64, v)
	}
	return v
}

// Offset moves a pointer by a number of bytes.
func (b *Builder) Offset(p *Value, bytes int64) *Value {
	return b.Value(Offset, Ptr, Attrs{Imm: bytes}, p)
}

// Index moves a pointer by i elements of a size.
func (b *Builder) Index(p, i *Value, size int64) *Value {
	return b.Value(Index, Ptr, Attrs{Imm: size}, p, i)
}

// Load reads through a pointer.
func (b *Builder) Load(t Type, n Narrow, p *Value) *Value {
	return b.Value(Load, t, Attrs{Narrow: n}, p)
}

// Store writes through a pointer.
func (b *Builder) Store(n Narrow, p, v *Value) { b.Emit(Store, nil, Attrs{Narrow: n}, p, v) }

// Value adds an instruction that has one result.
func (b *Builder) Value(op Op, t Type, attrs Attrs, args ...*Value) *Value {
	if b.dead {
		return b.Const(t, 0)
	}
	if ops[op].effect != pure && (op != Load || attrs.Root == nil || !attrs.Root.Stable) || len(args) > len(expression{}.args) {
		return b.add(&Instr{Op: op, Attrs: attrs, Args: args}, t).Result()
	}
	if op.Is(Commutative) && !inOrder(args[0], args[1]) {
		args = []*Value{args[1], args[0]}
	}
	if v := b.fold(op, t, attrs, args); v != nil {
		return b.Known(v)
	}
	e := expression{op: op, t: t, Attrs: attrs}
	copy(e.args[:], args)
	v := b.values[e]
	if v == nil {
		v = b.add(&Instr{Op: op, Attrs: attrs, Args: args}, t).Result()
		b.values[e] = v
		b.undo = append(b.undo, entry{expression: e})
	}
	return b.Known(v)
}

// inOrder puts constants last, and otherwise older values first.
func inOrder(x, y *Value) bool { return y.IsConst || !x.IsConst && x.serial <= y.serial }

// Emit adds an instruction that has no body and is no terminator.
func (b *Builder) Emit(op Op, results []Type, attrs Attrs, args ...*Value) []*Value {
	switch {
	case b.dead:
		return b.Zeros(results)
	case len(results) == 1:
		return []*Value{b.Value(op, results[0], attrs, args...)}
	case op != Check && op != Guard && op != Assume:
		return b.add(&Instr{Op: op, Attrs: attrs, Args: args}, results...).Results
	}
	if holds := b.Known(args[0]); !holds.Is(1) {
		b.add(&Instr{Op: op, Attrs: attrs, Args: append([]*Value{holds}, args[1:]...)})
		if holds.Is(0) {
			b.Unreachable()
		}
		b.assume(holds, true)
	}
	return nil
}

// Check fails the launch unless holds.
func (b *Builder) Check(holds *Value, f Fault, mentioned ...*Value) {
	b.Emit(Check, nil, Attrs{Imm: int64(f)}, append([]*Value{holds}, mentioned...)...)
}

// Fail fails the launch with a message.
func (b *Builder) Fail(message string) {
	b.Emit(Check, nil, Attrs{Imm: int64(FaultMessage), Sym: message}, b.Bool(false))
}

// Refuse makes linking fail if this place survives. The results stand for
// what the refused operation would have given.
func (b *Builder) Refuse(cause, remedy string, results ...Type) []*Value {
	return b.Emit(Refuse, results, Attrs{Sym: cause + "\n" + remedy})
}

func (b *Builder) add(in *Instr, results ...Type) *Instr {
	in.Pos = b.Pos
	b.define(in, results)
	b.region = append(b.region, in)
	b.dead = in.Op.IsTerminator()
	b.emitted++
	return in
}

func (b *Builder) define(in *Instr, types []Type) {
	for _, t := range types {
		b.serial++
		in.Results = append(in.Results, &Value{Type: t, Def: in, serial: b.serial})
	}
}

// Known returns a constant in place of a condition that control flow has settled.
func (b *Builder) Known(v *Value) *Value {
	if v.Type == Bool {
		if truth, ok := b.facts[v]; ok {
			return b.Bool(truth)
		}
		if v.Op().Is(IntCompare) {
			if truth, ok := b.facts[b.values[inverse(v.Def)]]; ok {
				return b.Bool(!truth)
			}
		}
	}
	return v
}

// inverse returns the integer comparison that holds when in does not.
func inverse(in *Instr) expression {
	x, y := in.Args[0], in.Args[1]
	if in.Op != Eq && in.Op != Ne {
		x, y = y, x
	}
	return expression{op: in.Op.Negated(), t: Bool, args: [4]*Value{x, y}}
}

func (b *Builder) assume(c *Value, truth bool) {
	if _, ok := b.facts[c]; ok || c.IsConst {
		return
	}
	b.facts[c] = truth
	b.undo = append(b.undo, entry{fact: c})
	switch op := c.Op(); {
	case op == Not:
		b.assume(c.Arg(0), !truth)
	case op == And && truth, op == Or && !truth:
		b.assume(c.Arg(0), truth)
		b.assume(c.Arg(1), truth)
	}
}

func (b *Builder) forget(mark int) {
	for _, e := range b.undo[mark:] {
		if e.fact != nil {
			delete(b.facts, e.fact)
		} else {
			delete(b.values, e.expression)
		}
	}
	b.undo = b.undo[:mark]
}

// nest builds a region inside the current one.
func (b *Builder) nest(fill func()) []*Instr {
	outer, pos := b.region, b.Pos
	b.region = nil
	fill()
	b.Unreachable()
	inner := b.region
	b.region, b.Pos, b.dead = outer, pos, false
	return inner
}

// Block builds a block, or just its body if nothing needs the label.
func (b *Builder) Block(results []Type, fill func(label *Instr)) []*Value {
	if b.dead {
		return b.Zeros(results)
	}
	in := &Instr{Op: Block}
	mark, start := len(b.undo), b.serial
	in.Body = b.nest(func() { fill(in) })
	exits := b.exits[in]
	delete(b.exits, in)
	switch {
	case len(exits) == 0:
		b.region, b.dead = append(b.region, in.Body...), true
		return b.Zeros(results)
	case len(exits) == 1 && exits[0] == in.Last():
		b.region = append(b.region, in.Body[:len(in.Body)-1]...)
		return exits[0].Args
	}
	b.forget(mark)
	values := slices.Clone(b.add(in, results...).Results)
	for i, v := range exits[0].Args {
		if v.serial <= start && !slices.ContainsFunc(exits, func(br *Instr) bool { return br.Args[i] != v }) {
			values[i] = v
		}
	}
	return values
}

// If builds a region that runs when c holds. It must end in a terminator.
func (b *Builder) If(c *Value, fill func()) {
	c = b.Known(c)
	switch {
	case b.dead || c.Is(0):
	case c.Is(1):
		fill()
		b.Unreachable()
	default:
		mark := len(b.undo)
		b.assume(c, true)
		body := b.nest(fill)
		b.forget(mark)
		b.add(&Instr{Op: If, Args: []*Value{c}, Body: body})
		b.assume(c, false)
	}
}

// Loop builds a loop. fill returns the parameters of the next iteration.
func (b *Builder) Loop(initial []*Value, fill func(params []*Value) []*Value) {
	if b.dead {
		return
	}
	in := &Instr{Op: Loop, Args: initial}
	b.define(in, Types(initial))
	mark := len(b.undo)
	in.Body = b.nest(func() {
		next := fill(slices.Clone(in.Results))
		b.terminate(&Instr{Op: Continue, Target: in, Args: next})
	})
	b.forget(mark)
	b.add(in)
}

// Times builds a loop that runs fill for each i in [0, n).
func (b *Builder) Times(n *Value, fill func(i *Value)) {
	b.Block(nil, func(done *Instr) {
		b.Loop([]*Value{b.Int(0)}, func(p []*Value) []*Value {
			b.If(b.Op(LeS, n, p[0]), func() { b.Br(done) })
			fill(p[0])
			return []*Value{b.OpConst(Add, p[0], 1)}
		})
	})
}

// Br leaves a block with its results.
func (b *Builder) Br(label *Instr, results ...*Value) {
	if !b.dead {
		br := &Instr{Op: Br, Target: label, Args: slices.Clone(results)}
		b.exits[label] = append(b.exits[label], b.add(br))
	}
}

// Return leaves the function.
func (b *Builder) Return(results ...*Value) { b.terminate(&Instr{Op: Return, Args: results}) }

// Unreachable ends a region that no thread gets to the end of.
func (b *Builder) Unreachable() { b.terminate(&Instr{Op: Unreachable}) }

func (b *Builder) terminate(in *Instr) {
	if !b.dead {
		b.add(in)
	}
}
