package ir

// Checking an instruction's types against the table.

import (
	"iter"
	"slices"
	"strings"
)

func wellTyped(in *Instr, vector bool) bool {
	operands, results, _ := strings.Cut(ops[in.Op].sig, ">")
	m := matcher{lanewise: in.Op.Is(Lanewise), address: Ptr}
	if in.Root != nil && !vector {
		m.address = I64
	}
	return m.matches(operands, in.Args) && m.matches(results, in.Results) && lanesAgree(in)
}

type matcher struct {
	lanewise bool
	address  Type
	bound    ['Z' - 'A' + 1]Type
}

func (m *matcher) matches(sig string, values []*Value) bool {
	sig, variadic := strings.CutSuffix(sig, "*")
	if len(values) < len(sig) || len(values) > len(sig) && !variadic {
		return false
	}
	for i, letter := range []byte(sig) {
		t := values[i].Type
		if letter == 'a' && t != m.address || !m.admits(letter, t) {
			return false
		}
		if letter >= 'A' && letter <= 'Z' {
			if want := m.bound[letter-'A']; want != Void && t != want {
				return false
			}
			m.bound[letter-'A'] = t
		}
	}
	return true
}

func (m *matcher) admits(letter byte, t Type) bool {
	if m.lanewise {
		t = t.Elem()
	}
	switch letter {
	case 'b':
		return t.IsBool() && !t.IsVector()
	case 'w', 'l', 's', 'd', 'p':
		return t == [...]Type{I32, I64, F32, F64, Ptr}[strings.IndexByte("wlsdp", letter)]
	case 'I', 'i':
		return t.IsInt() && !t.IsVector()
	case 'F', 'f':
		return t.IsFloat() && !t.IsVector()
	case 'L':
		return t.IsInt() || t.IsBool()
	case 'V', 'v':
		return t.IsVector()
	case 'm':
		return t.IsVector() && t.IsBool()
	}
	return true
}

// lanesAgree checks what a signature's letters cannot say.
func lanesAgree(in *Instr) bool {
	if in.Op == Constants || in.Op == StoreFields && in.AccessType().IsVector() {
		return len(in.Pattern()) == in.AccessType().Lanes()
	} else if len(in.Args) == 0 || len(in.Results) == 0 && in.Op != StoreMasked {
		return true
	}
	first, last, t := in.Args[0].Type, in.Args[len(in.Args)-1].Type, in.AccessType()
	// Where masks have a width, it is that of the lanes that they are for.
	masks := func(mask, t Type) bool {
		return mask.Lanes() == t.Lanes() && (!mask.IsMask() || mask.Bits() == t.Bits())
	}
	switch op := in.Op; {
	case op == Bitcast:
		return first.Size() == t.Size() && first != t && first.Elem() != Bool && t.Elem() != Bool
	case op == Select:
		return first == Bool || masks(first, t)
	case op == LoadMasked || op == StoreMasked:
		return masks(last, t)
	case op.IsCompare():
		return masks(t, first)
	case op == Not:
		return first == t
	case op == SExt || op == ZExt:
		return first.Lanes() == t.Lanes() && first.Bits() < t.Bits()
	case op == Wrap:
		return first.Lanes() == t.Lanes() && first.Bits() > t.Bits()
	case op == GatherBelow:
		return in.Args[1].Type == t.With(I32) && in.Imm == in.AccessSize()
	case op.Is(Lanewise), op == Gather, op == Lookup:
		return last.Lanes() == t.Lanes()
	case op == Splat || op == Ramp:
		return first == t.Elem() || first == Bool && t.IsMask()
	case op == Extract:
		return t == first.Elem()
	case op == Spill || op == Concat:
		return t == first.Times(first.Lanes()*len(in.Args)) && !slices.ContainsFunc(in.Args, func(v *Value) bool { return v.Type != first })
	case op == Half:
		return t == first.Times(first.Lanes()/2)
	case op == Pack:
		return first.IsInt() && t.IsInt() && t.Size() == first.Size() && t.Lanes() == 2*first.Lanes()
	case op == Permute:
		pattern := in.Pattern()
		return len(pattern) == t.Lanes() && slices.Min(pattern) >= ZeroLane && slices.Max(pattern) < 2*t.Lanes()
	}
	return true
}

// Instances iterates over a Lanewise operation on each choice of types that it
// allows, from those of kernels. The operands are defined nowhere.
func (op Op) Instances() iter.Seq[*Instr] {
	types := []Type{Bool, I32, I64, F32, F64}
	operands, _, _ := strings.Cut(ops[op].sig, ">")
	return func(yield func(*Instr) bool) {
		for _, from := range types {
			for _, to := range types {
				in := &Instr{Op: op}
				in.Results = []*Value{{Type: to, Def: in}}
				for range operands {
					in.Args = append(in.Args, &Value{Type: from})
				}
				if op == Select {
					in.Args[0].Type = Bool
				}
				// The signatures of integer comparisons are loose, for the sake of pointers.
				compares := from.IsInt() || from == Bool && !op.Is(Ordering)
				if op.Is(Lanewise) && wellTyped(in, false) && (compares || !op.Is(IntCompare)) && !yield(in) {
					return
				}
			}
		}
	}
}
