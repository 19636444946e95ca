package ir

// What is known about each operation: its name, types and effects.

// An Op is an operation.
type Op uint8

// The operations.
const (
	Invalid Op = iota

	// Integers wrap. Shift counts are taken modulo the width. A divisor must
	// not be zero. And, Or and Xor also take bools.
	Add
	Sub
	Mul
	DivS
	DivU
	RemS
	RemU
	And
	Or
	Xor
	Shl
	ShrS
	ShrU
	MinS
	MaxS
	MinU
	MaxU
	Clz
	Ctz
	Popcount
	Not

	Eq // also of bools and pointers
	Ne
	LtS
	LeS
	LtU // also of pointers into one object
	LeU
	FEq
	FNe
	FLt
	FLe

	FAdd
	FSub
	FMul
	FDiv
	FMin // as Go's builtin
	FMax
	Copysign
	FMA
	FNeg
	FAbs
	Sqrt
	Floor
	Ceil
	Trunc
	Round // half away from zero
	RoundEven

	SExt
	ZExt
	Wrap // i64 to i32
	SToF
	UToF
	FToS // any value, if it does not fit
	FToU
	FExt
	FRound // f64 to f32
	Bitcast
	Select

	ThreadID // along axis Imm
	GridSize
	LocalID
	GroupID
	GroupSize
	Barrier
	WarpSize // how many neighbours in a group can Shuffle among themselves
	Shuffle  // the first operand of the thread that is the second before this one in its warp; all the group takes part

	// Before linking, memory is reached through pointers.
	Alloc    // Imm uninitialised bytes for the variable Sym
	Enclose  // Imm bytes for the captures of the function Sym: a func value
	Share    // Imm bytes for the group, of the kind Sym; a constant operand, if any, indexes Program.Shared
	Addr     // of Root
	Var      // address of the package variable Sym
	String   // address of the bytes Sym
	FuncRef  // the function Sym as a func value
	TypeRef  // the type Sym as the first word of an interface
	Offset   // pointer + Imm
	Index    // pointer + index*Imm
	Erase    // a pointer as the data word of an interface that holds the type Sym
	Recover  // the inverse, or a func value that is known to hold the function Sym
	Holds    // whether a func value holds the function Sym
	Capacity // a slice's capacity, given with its pointer, for the builtin cap
	Within   // whether that many bytes from a pointer travelled with it

	// The first operand is a pointer or, once linked, a byte offset into Root.
	Load
	Store
	AtomicLoad
	AtomicSwap // like all that follow, returns the old value
	AtomicAdd
	AtomicAnd
	AtomicOr
	AtomicUpdate // with the operation Imm; floats come and go as their bits
	AtomicCAS

	Call   // of the function Sym
	Invoke // of method Sym of what the first operand refers to, with the other operands
	Refuse // fails linking with the message Sym
	Fits   // marks the conversion of a float to the integer type Sym, of Imm bits; negative if it has a sign
	Check  // ends the launch with Fault Imm unless the first operand holds
	Record // appends the other operands to the Channel that the first one names; Imm 1 starts a message

	// For back ends that run neighbouring threads in lockstep, as a gang.
	SpanStart // x of the first thread of a row that is to run
	Span      // what follows runs for at most that many threads from there
	Lane      // the operand in the first (Imm 0) or last (1) of the threads that are here
	Guard     // gives the gang up, before it has had any effect, unless the operand holds for all
	Halves    // the operation Imm on each 16-bit half; a shift's count or a divisor is a plain constant

	// For back ends whose threads are independent.
	Assume // the operand holds
	Report // tells the host that this thread has failed a Check with these attributes and further operands
	Vote   // a barrier that tells whether the operand holds in any thread of the group

	Block
	If
	Loop
	Br
	Continue
	Return
	Unreachable

	numOps
)

// Methods that Invoke can name besides Go's own.
const (
	MethodCall   = "()"       // of a func value
	MethodEqual  = "=="       // (data, data) bool
	MethodRecord = "record()" // (channel, data): records the type and the value
	MethodIs     = "is "      // followed by the name of an interface type: () bool
)

// The kinds of Share.
const (
	SharedVariable = "shared" // zeroed
	SharedSlots    = "slots"  // that many bytes for each thread
	SharedAgreed   = "agreed" // only read when all threads would read the same
)

type effect uint8

const (
	pure    effect = iota // may be computed anywhere
	guarded               // depends on its operands alone, but may trap where the program would not have come
	passive               // may be dropped if unused
	active
	terminator
)

type opInfo struct {
	name string
	// sig gives the operands' and then the results' types, a letter each:
	// b bool, w i32, l i64, s f32, d f64, p ptr; I any integer, F any float,
	// L integer or bool, T anything, each the same throughout; i, f and ?
	// are I, F and T without that; a is an address; * is any more operands.
	sig         string
	effect      effect
	commutative bool
}

var ops = [numOps]opInfo{
	Add: {"add", "II>I", pure, true}, Sub: {"sub", "II>I", pure, false}, Mul: {"mul", "II>I", pure, true},
	DivS: {"divs", "II>I", guarded, false}, DivU: {"divu", "II>I", guarded, false},
	RemS: {"rems", "II>I", guarded, false}, RemU: {"remu", "II>I", guarded, false},
	And: {"and", "LL>L", pure, true}, Or: {"or", "LL>L", pure, true}, Xor: {"xor", "LL>L", pure, true},
	Shl: {"shl", "II>I", pure, false}, ShrS: {"shrs", "II>I", pure, false}, ShrU: {"shru", "II>I", pure, false},
	MinS: {"mins", "II>I", pure, true}, MaxS: {"maxs", "II>I", pure, true},
	MinU: {"minu", "II>I", pure, true}, MaxU: {"maxu", "II>I", pure, true},
	Clz: {"clz", "I>I", pure, false}, Ctz: {"ctz", "I>I", pure, false}, Popcount: {"popcount", "I>I", pure, false},
	Not: {"not", "b>b", pure, false},

	Eq: {"eq", "TT>b", pure, true}, Ne: {"ne", "TT>b", pure, true},
	LtS: {"lts", "II>b", pure, false}, LeS: {"les", "II>b", pure, false},
	LtU: {"ltu", "TT>b", pure, false}, LeU: {"leu", "TT>b", pure, false},
	FEq: {"feq", "FF>b", pure, true}, FNe: {"fne", "FF>b", pure, true},
	FLt: {"flt", "FF>b", pure, false}, FLe: {"fle", "FF>b", pure, false},

	FAdd: {"fadd", "FF>F", pure, true}, FSub: {"fsub", "FF>F", pure, false},
	FMul: {"fmul", "FF>F", pure, true}, FDiv: {"fdiv", "FF>F", pure, false},
	FMin: {"fmin", "FF>F", pure, true}, FMax: {"fmax", "FF>F", pure, true},
	Copysign: {"copysign", "FF>F", pure, false}, FMA: {"fma", "FFF>F", pure, false},
	FNeg: {"fneg", "F>F", pure, false}, FAbs: {"fabs", "F>F", pure, false}, Sqrt: {"sqrt", "F>F", pure, false},
	Floor: {"floor", "F>F", pure, false}, Ceil: {"ceil", "F>F", pure, false}, Trunc: {"trunc", "F>F", pure, false},
	Round: {"round", "F>F", pure, false}, RoundEven: {"roundeven", "F>F", pure, false},

	SExt: {"sext", "w>l", pure, false}, ZExt: {"zext", "w>l", pure, false}, Wrap: {"wrap", "l>w", pure, false},
	SToF: {"stof", "i>f", pure, false}, UToF: {"utof", "i>f", pure, false},
	FToS: {"ftos", "f>i", pure, false}, FToU: {"ftou", "f>l", pure, false},
	FExt: {"fext", "s>d", pure, false}, FRound: {"fround", "d>s", pure, false},
	Bitcast: {"bitcast", "?>?", pure, false}, Select: {"select", "bTT>T", pure, false},

	ThreadID: {"threadid", ">l", pure, false}, GridSize: {"gridsize", ">l", pure, false},

	LocalID: {"localid", ">l", pure, false}, GroupID: {"groupid", ">l", pure, false}, GroupSize: {"groupsize", ">l", pure, false},
	Barrier: {"barrier", ">", active, false}, Share: {"share", "*>p", active, false},
	WarpSize: {"warpsize", ">l", pure, false}, Shuffle: {"shuffle", "Tw>T", active, false},

	Alloc: {"alloc", ">p", passive, false}, Enclose: {"enclose", ">p", passive, false},
	Addr: {"addr", ">p", pure, false}, Var: {"var", ">p", pure, false}, String: {"string", ">p", pure, false},
	FuncRef: {"funcref", ">p", pure, false}, TypeRef: {"typeref", ">p", pure, false},
	Offset: {"offset", "p>p", pure, false}, Index: {"index", "pl>p", pure, false},
	Erase: {"erase", "p>p", pure, false}, Recover: {"recover", "p>p", pure, false}, Holds: {"holds", "p>b", pure, false},
	Capacity: {"capacity", "pl>l", pure, false}, Within: {"within", "pl>b", pure, false},

	Load: {"load", "a>?", passive, false}, Store: {"store", "a?>", active, false},
	AtomicLoad: {"atomicload", "a>I", active, false}, AtomicSwap: {"atomicswap", "aI>I", active, false},
	AtomicAdd: {"atomicadd", "aI>I", active, false}, AtomicAnd: {"atomicand", "aI>I", active, false},
	AtomicUpdate: {"atomicupdate", "aI>I", active, false},
	AtomicOr:     {"atomicor", "aI>I", active, false}, AtomicCAS: {"atomiccas", "aII>I", active, false},

	Call: {"call", "*>*", active, false}, Invoke: {"invoke", "p*>*", active, false},
	Refuse: {"refuse", ">*", active, false}, Check: {"check", "b*>", active, false},
	Record: {"record", "w*>", active, false}, Fits: {"fits", "f>", active, false},

	SpanStart: {"spanstart", ">l", pure, false}, Span: {"span", "l>", active, false},
	Lane: {"lane", "T>T", passive, false}, Guard: {"guard", "b>", active, false},
	Halves: {"halves", "ww>w", pure, false},

	Assume: {"assume", "b>", active, false}, Report: {"report", "*>", active, false}, Vote: {"vote", "b>b", active, false},

	Block: {"block", ">*", active, false}, If: {"if", "b>", active, false}, Loop: {"loop", "*>*", terminator, false},
	Br: {"br", "*>", terminator, false}, Continue: {"continue", "*>", terminator, false},
	Return: {"return", "*>", terminator, false}, Unreachable: {"unreachable", ">", terminator, false},
}

func (op Op) String() string { return ops[op].name }

// IsTerminator reports whether op ends a region.
func (op Op) IsTerminator() bool { return ops[op].effect == terminator }

// IsCompare reports whether op compares two values.
func (op Op) IsCompare() bool { return op >= Eq && op <= FLe }

// Negated returns the integer comparison that holds, with the operands swapped, when op does not.
func (op Op) Negated() Op { return [...]Op{Ne, Eq, LeS, LtS, LeU, LtU}[op-Eq] }

// IsAtomic reports whether op is an atomic access.
func (op Op) IsAtomic() bool { return op >= AtomicLoad && op <= AtomicCAS }

// IsAccess reports whether op reads or writes memory.
func (op Op) IsAccess() bool { return op >= Load && op <= AtomicCAS }

// IsWrite reports whether op writes memory.
func (op Op) IsWrite() bool { return op.IsAccess() && op != Load && op != AtomicLoad }

// HasBody reports whether op holds a region.
func (op Op) HasBody() bool { return op == Block || op == If || op == Loop }

// Speculable reports whether the instruction may run where the program would not have run it.
func (in *Instr) Speculable() bool {
	e := ops[in.Op].effect
	return e == pure || e == guarded && in.Args[1].IsConst && in.Args[1].Bits != 0
}

// Removable reports whether the instruction does nothing but give its results.
func (in *Instr) Removable() bool { return ops[in.Op].effect <= passive }

// A Channel is a stream of records from a kernel to the host.
type Channel int64

// The channels. A panic's value has its own, so that prints cannot crowd it out.
const (
	Prints Channel = iota
	Panics
)
