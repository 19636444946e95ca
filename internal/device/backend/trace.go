package backend

import (
	"github.com/throng/throng/internal/device/trace"
	"github.com/throng/throng/internal/ir"
)

// Traced returns what a trace calls a linked kernel.
func Traced(f *ir.Func) trace.Kernel {
	if f.Origin == nil || f.Origin.Pos == nil { // it was parsed from text
		return trace.Kernel{Function: f.Name}
	}
	return trace.Kernel{Function: f.Name, File: f.Origin.Pos.File, Line: f.Origin.Pos.Line}
}
