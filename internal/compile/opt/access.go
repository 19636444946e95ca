package opt

import "github.com/throng/throng/internal/ir"

// AccessType is the type of what a memory operation reads or writes.
func AccessType(in *ir.Instr) ir.Type {
	if in.Op == ir.Store {
		return in.Args[1].Type
	}
	return in.Result().Type
}

// AccessSize returns the bytes that an access reads or writes.
func AccessSize(in *ir.Instr) int64 { return in.Narrow.Size(AccessType(in)) }
