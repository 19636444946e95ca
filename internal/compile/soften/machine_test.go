package soften

// A machine that runs one thread of a kernel.

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/throng/throng/internal/ir"
)

// A machine has one memory, which stands for every global root.
type machine struct {
	library []*ir.Func
	memory  []byte
	private Tables      // the words of the other roots
	reports []*ir.Instr // as run, with constants for operands
	// beforeAtomic, if set, may do what another thread could.
	beforeAtomic func(*ir.Instr)
	// unfixed says that some operation could have given any value.
	unfixed bool
}

// A frame holds a constant for each value.
type frame map[*ir.Value]*ir.Value

func (f frame) set(names, values []*ir.Value) {
	for i, v := range names {
		f[v] = values[i]
	}
}

func constant(t ir.Type, bits int64) *ir.Value {
	if t.Size() == 4 {
		bits = int64(int32(bits))
	}
	return &ir.Value{Type: t, IsConst: true, Bits: bits}
}

func (m *machine) call(f *ir.Func, args ...int64) []*ir.Value {
	values := frame{}
	for i, p := range f.Params {
		values[p] = constant(p.Type, args[i])
	}
	_, results := m.run(values, f.Body)
	return results
}

// run returns the instruction that ended a region, and its operands.
func (m *machine) run(values frame, region []*ir.Instr) (*ir.Instr, []*ir.Value) {
	for _, in := range region {
		args := slices.Clone(in.Args)
		for i, v := range args {
			if !v.IsConst {
				args[i] = values[v]
			}
		}
		switch op := in.Op; {
		case op == ir.Block:
			end, results := m.run(values, in.Body)
			if end.Target != in {
				return end, results
			}
			values.set(in.Results, results)
		case op == ir.Loop:
			for {
				values.set(in.Results, args)
				end, next := m.run(values, in.Body)
				if end.Target != in {
					return end, next
				}
				args = next
			}
		case op == ir.If:
			if args[0].Is(1) {
				return m.run(values, in.Body)
			}
		case op.IsTerminator():
			return in, args
		case op == ir.Report:
			m.reports = append(m.reports, &ir.Instr{Args: args, Pos: in.Pos})
		case op == ir.Store && in.Root.Space == ir.Private:
			m.words(in.Root)[args[0].Bits/8] = args[1].Bits
		case op == ir.Load && in.Root.Space == ir.Private:
			values[in.Result()] = constant(ir.I64, m.words(in.Root)[args[0].Bits/8])
		case op == ir.Store:
			m.store(args[0].Bits, args[1])
		case op.IsAccess():
			values[in.Result()] = m.access(in, args)
		case op == ir.Call:
			callee := m.library[slices.IndexFunc(m.library, func(f *ir.Func) bool { return f.Name == in.Sym })]
			if !slices.Equal(ir.Types(args), ir.Types(callee.Params)) || !slices.Equal(ir.Types(in.Results), callee.Results) {
				panic("wrong types in a call of " + in.Sym)
			}
			var bits []int64
			for _, v := range args {
				bits = append(bits, v.Bits)
			}
			values.set(in.Results, m.call(callee, bits...))
		default:
			values[in.Result()] = m.eval(op, in.Result().Type, args...)
		}
	}
	panic("a region has no terminator")
}

func (m *machine) words(root *ir.Root) []int64 {
	if m.private[root] == nil {
		m.private[root] = make([]int64, root.Size/8)
	}
	return m.private[root]
}

func (m *machine) eval(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	bits, ok := ir.Eval(op, t, args)
	m.unfixed = m.unfixed || !ok
	return constant(t, bits)
}

func (m *machine) load(t ir.Type, offset int64) *ir.Value {
	var word [8]byte
	copy(word[:], m.memory[offset:offset+t.Size()])
	return constant(t, int64(binary.LittleEndian.Uint64(word[:])))
}

func (m *machine) store(offset int64, v *ir.Value) {
	copy(m.memory[offset:offset+v.Type.Size()], binary.LittleEndian.AppendUint64(nil, uint64(v.Bits)))
}

func (m *machine) access(in *ir.Instr, args []*ir.Value) *ir.Value {
	if in.Op.IsAtomic() && m.beforeAtomic != nil {
		m.beforeAtomic(in)
	}
	offset := args[0].Bits
	old := m.load(in.Result().Type, offset)
	switch in.Op {
	case ir.AtomicAdd:
		m.store(offset, m.eval(ir.Add, old.Type, old, args[1]))
	case ir.AtomicUpdate:
		m.store(offset, m.eval(ir.Op(in.Imm), ir.F64, constant(ir.F64, old.Bits), constant(ir.F64, args[1].Bits)))
	case ir.AtomicCAS:
		if old.Bits == args[1].Bits {
			m.store(offset, args[2])
		}
	}
	return old
}

// kernel parses a kernel that has one root.
func kernel(t *testing.T, params, body string) *ir.Func {
	t.Helper()
	f, err := ir.Parse("func \"k\" (" + params + ") \"main.k\" @\"k.go\":1:1 {\nroot $0 \"memory\" global #0 written\n" + body + "\nreturn\n}")
	if err == nil {
		err = ir.Verify(f)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}
