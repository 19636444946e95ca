package mach

// From structured IR to blocks, and what a Machine is given to select instructions with.

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/throng/throng/internal/ir"
)

// A Selection is a function whose instructions are being selected, in order. A rule may fold in
// the instructions that made its operands: those that then have no use are dropped.
type Selection struct {
	machine Machine
	code    *Code
	f       *function
	block   *block
	loop    *loop
	cold    bool
	pos     *ir.Pos

	known     *ir.Table[*ir.Value, *source]
	constants map[Loc]VReg
	targets   map[*ir.Instr]*block
	epoch     int // changes whenever memory may
}

// A source is what is known of a value of the IR.
type source struct {
	vreg  VReg
	uses  int
	epoch int
	loop  *loop
}

func selectFunction(m Machine, code *Code, f *ir.Func) *function {
	s := &Selection{
		machine: m, code: code, f: newFunction(f.Name, 64+ir.Count(f.Body, math.MaxInt)*3/2),
		known: sourceTables.Get(), constants: map[Loc]VReg{}, targets: map[*ir.Instr]*block{},
	}
	for in := range ir.All(f.Body) {
		for _, a := range in.Args {
			if !a.IsConst {
				s.source(a).uses++
			}
		}
	}
	s.begin(s.newBlock(f.Params), f.Params)
	s.region(f.Body)
	sourceTables.Put(s.known)
	return s.f
}

func (s *Selection) source(v *ir.Value) *source {
	known := s.known.Get(v)
	if known == nil {
		known = s.f.sourceSlab.New(&sourceChunks)
		s.known.Set(v, known)
	}
	return known
}

// Temp returns a new virtual register.
func (s *Selection) Temp(class Class, size int32) VReg {
	s.f.values = append(s.f.values, value{class: class, size: size})
	return VReg(len(s.f.values) - 1)
}

// Define returns a new virtual register for a value.
func (s *Selection) Define(v *ir.Value) VReg {
	r := s.Temp(s.machine.ClassOf(v.Type))
	s.Alias(v, r)
	return r
}

// Alias says that a value is in the low bytes of a virtual register.
func (s *Selection) Alias(v *ir.Value, r VReg) { s.source(v).vreg = r }

// Of returns a value's virtual register.
func (s *Selection) Of(v *ir.Value) VReg {
	if !v.IsConst {
		return s.known.Get(v).vreg
	}
	switch class, size := s.machine.ClassOf(v.Type); class {
	case General:
		return s.Immediate(v.Bits)
	case Mask:
		return s.Pooled(Mask, binary.LittleEndian.AppendUint64(nil, uint64(v.Bits*(1<<v.Type.Lanes()-1)))[:size])
	}
	return s.Lanes(v.Type, func(int) int64 { return v.Bits })
}

// Immediate returns a constant in a general register.
func (s *Selection) Immediate(bits int64) VReg {
	return s.constant(Loc{Place: InImmediate, Class: General, Size: 8, At: bits})
}

// Lanes returns a constant in a vector register.
func (s *Selection) Lanes(t ir.Type, lane func(j int) int64) VReg {
	bytes := make([]byte, 0, maxAlignment+8)
	for j := range t.Lanes() {
		bytes = binary.LittleEndian.AppendUint64(bytes, uint64(lane(j)))[:int64(j+1)*t.Elem().Size()]
	}
	return s.Pooled(Vector, bytes)
}

// Pooled returns a constant that has some bytes.
func (s *Selection) Pooled(class Class, bytes []byte) VReg {
	return s.constant(Loc{Place: InPool, Class: class, Size: int32(len(bytes)), At: s.code.pooled(bytes)})
}

// A constant is a value that starts out spilled, to its home.
func (s *Selection) constant(home Loc) VReg {
	if s.constants[home] == 0 {
		s.constants[home] = s.Temp(home.Class, home.Size)
		s.f.values[s.constants[home]].home = home
	}
	return s.constants[home]
}

// Reserve returns the offset of bytes in the frame that nothing else will use.
func (s *Selection) Reserve(size int64) int64 {
	offset := s.f.frame
	s.f.frame += (size + maxAlignment - 1) &^ (maxAlignment - 1)
	return offset
}

// Add appends an instruction.
func (s *Selection) Add(in *Instr) {
	in.pos = s.pos
	s.block.instrs = append(s.block.instrs, in)
}

// Uses returns how many operands a value is.
func (s *Selection) Uses(v *ir.Value) int {
	if v.IsConst {
		return 0
	}
	return s.source(v).uses
}

// Near reports whether an instruction made v in the present loop, so that to fold it in repeats no work that was lifted out.
func (s *Selection) Near(v *ir.Value) bool { return v.Def != nil && s.known.Get(v).loop == s.loop }

// Spent reports whether a value is made nearby for just one use.
func (s *Selection) Spent(v *ir.Value) bool { return s.Near(v) && s.Uses(v) == 1 }

// Foldable reports whether v is a load that has one use, and that could as well be made now.
func (s *Selection) Foldable(v *ir.Value) bool {
	return v.Op() == ir.Load && s.known.Get(v).uses == 1 && s.known.Get(v).epoch == s.epoch
}

// Repeatable reports whether v is a load that would give the same if it were made again now.
func (s *Selection) Repeatable(v *ir.Value) bool {
	return (v.Op() == ir.Load || v.Op() == ir.LoadPage) && s.known.Get(v).epoch == s.epoch
}

// Epoch grows by one at each block, and after each instruction that may change memory.
func (s *Selection) Epoch() int { return s.epoch }

func (s *Selection) newBlock(params []*ir.Value) *block {
	b := s.f.blockSlab.New(&blockChunks)
	for _, p := range params {
		b.params = append(b.params, s.Define(p))
	}
	return b
}

func (s *Selection) begin(b *block, params []*ir.Value) {
	b.loop, b.cold = s.loop, s.cold
	s.f.blocks, s.block = append(s.f.blocks, b), b
	s.epoch++
	for _, p := range params {
		s.known.Get(p).loop = s.loop
	}
}

func (s *Selection) jump(to *block, args []*ir.Value) {
	s.block.exit, s.block.target, to.warm = jump, to, to.warm || !s.cold
	for _, a := range args {
		s.block.args = append(s.block.args, s.Of(a))
	}
}

func (s *Selection) region(region []*ir.Instr) {
	for _, in := range region {
		switch s.pos = in.Pos; in.Op {
		case ir.Block:
			after := s.newBlock(in.Results)
			s.targets[in], after.loop = after, s.loop
			s.region(in.Body)
			s.cold = !after.warm
			s.begin(after, in.Results)
		case ir.If:
			s.branch(in)
		case ir.Loop:
			s.repeat(in)
		case ir.Br, ir.Continue:
			s.jump(s.targets[in.Target], in.Args)
		case ir.Return:
			s.block.exit = ret
			s.Add(&Instr{Operands: s.uses(in.Args), callee: returning, Effect: true})
		case ir.Unreachable:
			s.block.exit = trap
		default:
			s.plain(in)
		}
	}
}

// returning is the callee of the instruction that puts a function's result in place.
const returning = "return"

func (s *Selection) uses(args []*ir.Value) (operands []Operand) {
	for _, a := range args {
		operands = append(operands, Operand{VReg: s.Of(a)})
	}
	return operands
}

func (s *Selection) plain(in *ir.Instr) {
	if in.Op == ir.Call {
		operands := s.uses(in.Args)
		for _, v := range in.Results {
			operands = append(operands, Operand{VReg: s.Define(v), Role: Def})
		}
		s.Add(&Instr{Operands: operands, callee: in.Sym, Effect: true})
	} else {
		s.machine.Select(s, in)
	}
	if !in.Removable() {
		s.epoch++
	}
	for _, v := range in.Results {
		known := s.source(v)
		known.epoch, known.loop = s.epoch, s.loop
	}
}

func (s *Selection) branch(in *ir.Instr) {
	from, cold := s.block, s.cold
	from.cond = s.machine.Test(s, in.Args[0])
	from.instrs[len(from.instrs)-1].Effect = true
	from.exit, from.target, from.next = branch, s.newBlock(nil), s.newBlock(nil)
	s.cold = cold || in.Args[0].Op() == ir.Unlikely
	s.begin(from.target, nil)
	s.region(in.Body)
	// A block that is yet to begin has been given its loop.
	from.target.leaves = s.block == from.target && s.block.exit == jump && s.block.target.loop != s.loop
	s.cold = cold
	s.begin(from.next, nil)
}

func (s *Selection) repeat(in *ir.Instr) {
	header, l := s.newBlock(in.Results), &loop{parent: s.loop, depth: 1, first: len(s.f.blocks)}
	if l.parent != nil {
		l.depth = l.parent.depth + 1
	}
	s.jump(header, in.Args)
	header.header, s.targets[in], s.loop, s.f.loops = true, header, l, append(s.f.loops, l)
	s.begin(header, in.Results)
	s.region(in.Body)
	if l.last, s.loop = len(s.f.blocks)-1, l.parent; l.parent != nil {
		l.parent.height = max(l.parent.height, l.height+1)
	}
}

// sweep drops the instructions whose results nothing uses.
func (f *function) sweep() {
	used := make([]bool, len(f.values))
	for _, b := range slices.Backward(f.blocks) {
		for _, a := range b.args {
			used[a] = true
		}
		for i, in := range slices.Backward(b.instrs) {
			if !in.Effect && !slices.ContainsFunc(in.Operands, func(o Operand) bool { return o.defines() && used[o.VReg] }) {
				b.instrs[i] = nil
				continue
			}
			for _, o := range in.Operands {
				used[o.VReg] = true
			}
		}
		b.instrs = slices.DeleteFunc(b.instrs, func(in *Instr) bool { return in == nil })
	}
}
