package soften

// Code without loops, as the steps that interpret.go has a kernel run.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
)

const (
	maxOperands = 3
	// immediate is the register that holds a step's constant, and takes results that nobody wants.
	immediate = 0
)

// A step applies an operation to registers.
type step struct {
	operation int // one more than a position in bytecode.operations; 0 copies the first operand
	result    *ir.Value
	operands  []*ir.Value // of which at most one is a constant
	// jumps, if set, is the block or if to whose end the step goes when its first operand is zero.
	jumps *ir.Instr
}

// A bytecode is a segment of a region. Its places are the positions of its steps, then its end, then its exits.
type bytecode struct {
	steps      []step
	operations []*ir.Instr // an example of each
	inputs     []*ir.Value
	outputs    []*ir.Value // wanted by the code after its end
	exits      []*ir.Instr // the blocks around it that it may leave

	places    map[*ir.Instr]int // of the ends of blocks and ifs
	registers map[*ir.Value]int
	size      int // how many registers it needs
}

// assembles reports whether an instruction, with its body, can be made into steps.
func assembles(in *ir.Instr) bool {
	switch in.Op {
	case ir.Block, ir.If:
		return !slices.ContainsFunc(in.Body, func(inner *ir.Instr) bool { return !assembles(inner) })
	case ir.Call, ir.Store, ir.Report, ir.Assume, ir.Br, ir.Unreachable:
		return true
	}
	return in.Removable()
}

// assemble is given how often the whole kernel uses each value.
func assemble(code []*ir.Instr, uses map[*ir.Value]int) *bytecode {
	p := &bytecode{places: map[*ir.Instr]int{}, registers: map[*ir.Value]int{}}
	p.region(code)
	known := map[*ir.Value]bool{}
	for _, s := range p.steps {
		for _, v := range s.operands {
			if !v.IsConst && !known[v] {
				known[v], p.inputs = true, append(p.inputs, v)
			}
		}
		known[s.result] = true
		if _, placed := p.places[s.jumps]; s.jumps != nil && !placed {
			p.exits = append(p.exits, s.jumps)
			p.places[s.jumps] = len(p.steps) + len(p.exits)
		}
	}
	inside := countUses(code)
	for _, in := range code {
		for _, v := range in.Results {
			if uses[v] > inside[v] {
				p.outputs = append(p.outputs, v)
			}
		}
	}
	p.allocate()
	return p
}

func (p *bytecode) region(region []*ir.Instr) {
	for _, in := range region {
		switch in.Op {
		case ir.If:
			p.steps = append(p.steps, step{operands: in.Args, jumps: in})
			fallthrough
		case ir.Block:
			p.region(in.Body)
			p.places[in] = len(p.steps)
		case ir.Br:
			for i, v := range in.Target.Results {
				p.steps = append(p.steps, step{result: v, operands: in.Args[i : i+1]})
			}
			p.steps = append(p.steps, step{operands: []*ir.Value{{IsConst: true}}, jumps: in.Target})
		case ir.Assume, ir.Unreachable:
		default:
			p.instruction(in)
		}
	}
}

func (p *bytecode) instruction(in *ir.Instr) {
	if !slices.ContainsFunc(p.operations, alike(in)) {
		p.operations = append(p.operations, in)
	}
	s := step{operation: 1 + slices.IndexFunc(p.operations, alike(in)), operands: slices.Clone(in.Args)}
	if len(in.Results) > 0 {
		s.result = in.Result()
	}
	for i, v := range s.operands {
		if v.IsConst && slices.ContainsFunc(s.operands[:i], isConst) {
			s.operands[i] = &ir.Value{Type: v.Type}
			p.steps = append(p.steps, step{result: s.operands[i], operands: []*ir.Value{v}})
		}
	}
	p.steps = append(p.steps, s)
}

// alike returns a test for instructions that differ from a only in their values. A report names its own line.
func alike(a *ir.Instr) func(*ir.Instr) bool {
	sameType := func(x, y *ir.Value) bool { return x.Type == y.Type }
	return func(b *ir.Instr) bool {
		return a.Op == b.Op && a.Attrs == b.Attrs && (a.Op != ir.Report || a.Pos == b.Pos) &&
			slices.EqualFunc(a.Args, b.Args, sameType) && slices.EqualFunc(a.Results, b.Results, sameType)
	}
}

func isConst(v *ir.Value) bool { return v.IsConst }

// allocate gives a value a register from the first step that names it to the
// last. That is enough, since all jumps go forward.
func (p *bytecode) allocate() {
	last := map[*ir.Value]int{}
	for i, s := range p.steps {
		for _, v := range s.values() {
			last[v] = i
		}
	}
	for _, v := range p.outputs {
		delete(last, v)
	}
	for _, block := range p.exits {
		for _, v := range block.Results {
			delete(last, v)
		}
	}
	var free []int
	p.size = immediate + 1
	take := func(v *ir.Value) {
		if len(free) == 0 {
			free, p.size = append(free, p.size), p.size+1
		}
		p.registers[v], free = free[0], free[1:]
	}
	for _, v := range p.inputs {
		take(v)
	}
	for i, s := range p.steps {
		if s.result != nil && p.registers[s.result] == immediate {
			take(s.result)
		}
		for _, v := range s.values() {
			if end, ends := last[v]; ends && end == i {
				free = append(free, p.registers[v])
				delete(last, v)
			}
		}
	}
}

// values returns those of the step that need registers.
func (s step) values() []*ir.Value {
	return slices.DeleteFunc(append(slices.Clone(s.operands), s.result), func(v *ir.Value) bool { return v == nil || v.IsConst })
}

// The words of an encoded step. The first two hold fields, from the low end.
const (
	controlWord   = iota // the operation, and the place to go to if the first operand is zero
	registersWord        // of the result and the operands
	constantWord
	stepWords

	controlBits, registerBits = 32, 16
)

func (p *bytecode) encode() (table []int64) {
	for i, s := range p.steps {
		var words [stepWords]int64
		next := i + 1
		if s.jumps != nil {
			next = p.places[s.jumps]
		}
		words[controlWord] = int64(s.operation) | int64(next)<<controlBits
		for k, v := range append([]*ir.Value{s.result}, s.operands...) {
			words[registersWord] |= int64(p.registers[v]) << (k * registerBits)
		}
		if k := slices.IndexFunc(s.operands, isConst); k >= 0 {
			words[constantWord] = s.operands[k].Bits
		}
		table = append(table, words[:]...)
	}
	return table
}
