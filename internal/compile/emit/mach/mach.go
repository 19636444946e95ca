// Package mach is what the emitters of machine code share: a function as basic blocks of
// instructions on virtual registers, the allocation of registers, and the layout of code.
// A processor's own package selects the instructions and encodes them, as a Machine.
//
// Virtual registers are in SSA form, with parameters of blocks. The blocks keep the order
// of the structured IR, so a loop is a run of them, and a live range is one interval.
package mach

import (
	"iter"
	"math/bits"

	"github.com/throng/throng/internal/ir"
)

// A Class is a kind of register.
type Class uint8

// The classes. A value of class Array is in no register, but has a place in the frame while it lives.
const (
	General Class = iota
	Vector        // also for floats
	Mask
	Array

	registerClasses = Array
)

// A Reg numbers a register within its class.
type Reg uint8

// A RegSet has a bit for each.
type RegSet uint32

// SetOf returns the set of some registers.
func SetOf(regs ...Reg) (s RegSet) {
	for _, r := range regs {
		s |= 1 << r
	}
	return s
}

func (s RegSet) has(r Reg) bool { return s>>r&1 != 0 }

func (s RegSet) count() int { return bits.OnesCount32(uint32(s)) }

func (s RegSet) first() Reg { return Reg(bits.TrailingZeros32(uint32(s))) }

func (s RegSet) all() iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for ; s != 0 && yield(s.first()); s &= s - 1 {
		}
	}
}

// A VReg is a virtual register. The zero VReg is none.
type VReg int32

// A Place is a kind of location.
type Place uint8

// The places.
const (
	InRegister  Place = iota + 1
	InFrame           // At bytes above the stack pointer
	InPool            // At bytes into the constants that follow the code
	InImmediate       // the constant At itself
)

// A Loc is where a value is.
type Loc struct {
	Place
	Class
	Reg
	Size int32 // of the value, in bytes
	At   int64
}

// A Role is what an instruction does with an operand.
type Role uint8

// The roles.
const (
	Use         Role = iota
	UseOrMemory      // it may also be read from the frame or the pool
	Def              // is written after all uses have been read, so it may share a register with one
	EarlyDef         // shares none; a temporary is one that nothing uses
	TiedDef          // starts as a copy of the operand after it, and shares no register with another value
)

func (r Role) defines() bool { return r >= Def }

// An Operand is a virtual register, and once it is allocated its location.
type Operand struct {
	VReg
	Role
	Loc
}

// An Instr is one or a few instructions of the processor.
type Instr struct {
	Operands []Operand
	// Commutes says that the second and third operands may change places.
	Commutes bool
	// Effect keeps it even if what it defines is not used.
	Effect bool
	// Clobbers are general registers that it changes. No operand is in one.
	Clobbers RegSet
	// Emit writes it, given the allocated operands.
	Emit func(operands []Operand)

	callee string // if it is a call; the operands are then in the convention's registers
	pos    *ir.Pos
	before []move
}

type move struct{ to, from Loc }

// A Cond is a processor's code for a condition of its flags. The lowest bit negates it.
type Cond uint8

type exit uint8

const (
	trap exit = iota
	jump
	branch // on the flags that the last instruction has set
	ret    // the last instruction has put the result in place
)

type block struct {
	params []VReg
	instrs []*Instr

	exit
	cond         Cond
	target, next *block // of a jump; or where a branch goes if its condition holds, and if not
	args         []VReg // of a jump
	moves        []move // before a jump

	loop   *loop // the innermost
	header bool
	cold   bool // seldom runs
	leaves bool // is all the body of an if, and leaves its loop
	warm   bool // a block that is not cold jumps to it

	start, end int32 // the positions of its parameters and its exit; instructions are between
	entry      *registerFile
	label      Label
}

type loop struct {
	parent      *loop
	depth       int
	first, last int // in the function's blocks
	start, end  int32
	height      int // the levels of loops inside
}

type value struct {
	class Class
	size  int32
	home  Loc // of a constant

	def, end  int32    // its live range
	from      int32    // the first position at which it may be written
	uses      []int32  // but for those that seldom run
	firstUses [2]int32 // spare most values an allocation for those
	flowsTo   VReg     // a parameter that it is passed to
	spilled   bool     // it is stored to the frame where it is defined
	inFrame   bool     // it needs a place there
	offset    int64    // of that
}

func (v *value) isConstant() bool { return v.home.Place != 0 }

// A function is one that has been selected.
type function struct {
	name   string
	blocks []*block
	loops  []*loop
	values []value // by VReg
	frame  int64   // its size in bytes
	storage
}

// A Machine selects and writes one processor's instructions.
type Machine interface {
	// Allocatable returns the registers of a class.
	Allocatable(Class) RegSet
	// Arguments returns the general registers that a call passes values in. The first also has the result.
	Arguments() []Reg
	// ClassOf returns the class of a type, and the bytes that a value of it takes in the frame.
	ClassOf(ir.Type) (Class, int32)
	// Select adds the code of an instruction that is no control flow or call.
	Select(*Selection, *ir.Instr)
	// Test adds an instruction that sets the flags, and returns the condition under which c holds.
	Test(s *Selection, c *ir.Value) Cond

	// Enter and Leave start and end a function that has a frame of so many bytes, aligned to 64.
	Enter(frame int64)
	Leave(frame int64, outermost bool)
	// Move copies a value of to's Size, and keeps the flags. One of the two is a register.
	Move(to, from Loc)
	Jump(Label)
	Branch(Cond, Label)
	Call(Label)
	Trap()
	// Pad writes no-ops up to a multiple of some bytes.
	Pad(alignment int)
}
