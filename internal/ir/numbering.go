package ir

// Value numbering: the expressions that are in scope, in a hash table that is also a stack.

import (
	"hash/maphash"
	"slices"
)

type expressions struct {
	entries []expression
	heads   []int32 // by hash, one more than the place of the latest entry
}

type expression struct {
	in   *Instr
	hash uint32
	next int32
}

var seed = maphash.MakeSeed()

func hashOf(op Op, t Type, attrs *Attrs, args []*Value) uint32 {
	const multiplier = 0x9e3779b97f4a7c15
	h := (uint64(op) | uint64(t)<<8 | uint64(attrs.Imm)<<16) * multiplier
	for _, a := range args {
		h = (h ^ uint64(a.id)) * multiplier
	}
	if attrs.Sym != "" {
		h ^= maphash.String(seed, attrs.Sym)
	}
	if attrs.Root != nil {
		h ^= maphash.Comparable(seed, attrs.Root)
	}
	return uint32(h >> 32)
}

func (e *expressions) find(hash uint32, op Op, t Type, attrs *Attrs, args []*Value) *Value {
	if len(e.heads) == 0 {
		return nil
	}
	for i := e.heads[hash&uint32(len(e.heads)-1)]; i != 0; i = e.entries[i-1].next {
		if x := e.entries[i-1]; x.hash == hash && x.in.Op == op && x.in.Result().Type == t && slices.Equal(x.in.Args, args) && x.in.Attrs == *attrs {
			return x.in.Result()
		}
	}
	return nil
}

func (e *expressions) push(hash uint32, in *Instr) {
	if len(e.entries) >= len(e.heads) {
		old := e.entries
		e.heads = make([]int32, max(4*len(e.heads), 64))
		e.entries = make([]expression, 0, len(e.heads))
		for _, x := range old {
			e.push(x.hash, x.in)
		}
	}
	head := &e.heads[hash&uint32(len(e.heads)-1)]
	e.entries = append(e.entries, expression{in, hash, *head})
	*head = int32(len(e.entries))
}

// truncate forgets all but the first n.
func (e *expressions) truncate(n int) {
	for _, x := range slices.Backward(e.entries[n:]) {
		e.heads[x.hash&uint32(len(e.heads)-1)] = x.next
	}
	clear(e.entries[n:])
	e.entries = e.entries[:n]
}
