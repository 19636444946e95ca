package soften

// For compilers that inline every call. A function such as math.Pow makes
// hundreds, and each then adds a fifteenth of a second to the build. So a segment
// of code with many calls becomes a table of steps, and a loop that interprets
// them and names each operation once.
//
// No loop of the kernel's is part of a segment, so each step runs at most once.

import (
	"slices"

	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// Tables holds the contents of roots that are constant.
type Tables map[*ir.Root][]int64

// limits are in instructions of the library, of which a sum or product has about 130.
type limits struct {
	kernel int // what a kernel may have and stay as it is, since steps are slow
	// What interpreting a segment must save. In a loop it also multiplies the
	// iterations, which such drivers limit, so there it is a last resort.
	saving, savingInLoop int
}

// Interpret returns f with few calls left, if it has many. The library is that
// of Float64. The result hides which values are the same for a whole group.
func Interpret(f *ir.Func, library []*ir.Func) (*ir.Func, Tables) {
	return interpret(f, library, limits{kernel: 6000, saving: 600, savingInLoop: 20000})
}

type interpreter struct {
	*ir.Rewriter
	limits
	sizes     map[string]int // of the library's functions
	uses      map[*ir.Value]int
	inLoop    bool
	exit      *ir.Instr // the block that is the whole kernel
	registers *ir.Root
	tables    Tables
}

func interpret(f *ir.Func, library []*ir.Func, l limits) (*ir.Func, Tables) {
	t := &interpreter{limits: l, sizes: map[string]int{}, tables: Tables{}}
	for _, callee := range library {
		t.sizes[callee.Name] = len(slices.Collect(ir.All(callee.Body)))
	}
	if t.inlined(f.Body) <= l.kernel {
		return f, nil
	}
	f = sweptCopy(f)
	t.uses, t.registers = countUses(f.Body), &ir.Root{Name: "registers", Space: ir.Private, Written: true}
	f.Roots = append(slices.Clip(f.Roots), t.registers)
	return opt.Sweep(ir.Rewrite(f, func(r *ir.Rewriter, body []*ir.Instr) int {
		t.Rewriter, r.Visit = r, t.visit
		r.Block(nil, func(exit *ir.Instr) {
			t.exit = exit
			r.Region(body)
		})
		r.Return()
		return len(body)
	})), t.tables
}

// inlined returns how many instructions the calls in some code stand for.
func (t *interpreter) inlined(code []*ir.Instr) (size int) {
	for in := range ir.All(code) {
		if in.Op == ir.Call {
			size += t.sizes[in.Sym]
		}
	}
	return size
}

func (t *interpreter) visit(rest []*ir.Instr) int {
	n := 0
	for n < len(rest) && assembles(rest[n]) {
		n++
	}
	switch in := rest[0]; {
	case n > 0:
		t.segment(rest[:n])
		return n
	case in.Op == ir.Loop && !t.inLoop:
		t.inLoop = true
		t.Copy(in)
		t.inLoop = false
	case in.Op == ir.Return:
		t.Br(t.exit)
	default:
		return 0
	}
	return 1
}

func (t *interpreter) segment(code []*ir.Instr) {
	p, saving := assemble(code, t.uses), t.saving
	if t.inLoop {
		saving = t.savingInLoop
	}
	if t.inlined(code)-t.inlined(p.operations) > saving && p.size <= 1<<registerBits {
		t.run(p)
		return
	}
	t.Visit = nil
	t.Region(code)
	t.Visit = t.visit
}

func (t *interpreter) run(p *bytecode) {
	words := p.encode()
	table := &ir.Root{Name: "steps", Space: ir.Private, Size: 8 * int64(len(words)), Stable: true}
	t.tables[table], t.Func.Roots = words, append(t.Func.Roots, table)
	t.registers.Size = max(t.registers.Size, 8*int64(p.size))

	register := func(v *ir.Value) *ir.Value { return t.Int(int64(p.registers[v])) }
	fetch := func(values []*ir.Value) (fetched []*ir.Value) {
		for _, v := range values {
			fetched = append(fetched, t.fromWord(v.Type, t.load(register(v))))
		}
		return fetched
	}
	for _, v := range p.inputs {
		t.store(register(v), t.Word(t.Get(v)))
	}
	end := int64(len(p.steps))
	place := t.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
		t.Loop([]*ir.Value{t.Int(0)}, func(place []*ir.Value) []*ir.Value {
			place[0].Name = "step"
			next := t.step(p, table, place[0])
			t.If(t.Op(ir.LeS, t.Int(end), next), func() { t.Br(done, next) })
			return []*ir.Value{next}
		})
	})[0]
	for _, block := range p.exits {
		t.If(t.OpConst(ir.Eq, place, int64(p.places[block])), func() { t.Jump(block, fetch(block.Results)) })
	}
	// If the driver has cut the loop short, then checks were missed, and the thread must not go on.
	t.If(t.OpConst(ir.Ne, place, end), func() { t.Br(t.exit) })
	t.SetAll(p.outputs, fetch(p.outputs))
}

// step builds the running of one, and returns the place of the next.
func (t *interpreter) step(p *bytecode, table *ir.Root, place *ir.Value) *ir.Value {
	var words [stepWords]*ir.Value
	for i := range words {
		words[i] = t.Value(ir.Load, ir.I64, ir.Attrs{Root: table}, t.OpConst(ir.Add, t.OpConst(ir.Mul, place, 8*stepWords), 8*int64(i)))
	}
	field := func(word, bits, i int) *ir.Value {
		return t.OpConst(ir.And, t.OpConst(ir.ShrU, words[word], int64(i*bits)), 1<<bits-1)
	}
	t.store(t.Int(immediate), words[constantWord])
	var operands [maxOperands]*ir.Value
	for i := range operands {
		operands[i] = t.load(field(registersWord, registerBits, 1+i))
	}
	operation, result := t.Convert(ir.Wrap, ir.I32, field(controlWord, controlBits, 0)), operands[0]
	for i, in := range p.operations {
		result = t.Block([]ir.Type{ir.I64}, func(done *ir.Instr) {
			t.If(t.OpConst(ir.Eq, operation, int64(1+i)), func() { t.Br(done, t.apply(in, operands)) })
			t.Br(done, result)
		})[0]
	}
	t.store(field(registersWord, registerBits, 0), result)
	return t.Op(ir.Select, t.OpConst(ir.Eq, operands[0], 0), field(controlWord, controlBits, 1), t.OpConst(ir.Add, place, 1))
}

// apply builds an instruction like in, on the contents of registers.
func (t *interpreter) apply(in *ir.Instr, operands [maxOperands]*ir.Value) *ir.Value {
	var args []*ir.Value
	for i, v := range in.Args {
		args = append(args, t.fromWord(v.Type, operands[i]))
	}
	if in.Op == ir.Report {
		t.Locate(in)
	}
	if results := t.Emit(in.Op, ir.Types(in.Results), in.Attrs, args...); len(results) > 0 {
		return t.Word(results[0])
	}
	return t.Int(0)
}

func (t *interpreter) load(register *ir.Value) *ir.Value {
	return t.Value(ir.Load, ir.I64, ir.Attrs{Root: t.registers}, t.OpConst(ir.Mul, register, 8))
}

func (t *interpreter) store(register, word *ir.Value) {
	t.Emit(ir.Store, nil, ir.Attrs{Root: t.registers}, t.OpConst(ir.Mul, register, 8), word)
}

// fromWord is the inverse of ir.Builder.Word.
func (t *interpreter) fromWord(to ir.Type, word *ir.Value) *ir.Value {
	switch to {
	case ir.Bool:
		return t.OpConst(ir.Ne, word, 0)
	case ir.I32:
		return t.Convert(ir.Wrap, to, word)
	case ir.F32:
		return t.Convert(ir.Bitcast, to, t.fromWord(ir.I32, word))
	}
	return word
}
