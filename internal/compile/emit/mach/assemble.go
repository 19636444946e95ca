package mach

import (
	"fmt"

	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// An Object is position-independent code, followed by its constants.
type Object struct {
	Image   []byte
	Entry   int    // the offset of the last function
	Stack   int64  // the most bytes that it needs
	Listing string // if that was asked for
}

// Assemble compiles legalised functions, each of which follows those that it calls, with a machine that writes to code.
func Assemble(m Machine, code *Code, funcs []*ir.Func) *Object {
	object, callees := &Object{}, map[string]Label{}
	for i, source := range funcs {
		f := selectFunction(m, code, source)
		f.sweep()
		f.findRanges()
		allocate(f, m)
		if f.layOutFrame(); opt.Strict {
			if err := check(f, m); err != nil {
				panic(fmt.Sprintf("the registers of %s are wrongly allocated: %v\n%s", f.name, err, source))
			}
		}
		if m.Pad(loopAlignment); code.Listing != nil {
			fmt.Fprintf(code.Listing, "\n%s:\n", f.name)
		}
		object.Entry, callees[f.name], code.line = len(code.Bytes), code.NewLabel(), ""
		code.Bind(callees[f.name])
		f.write(m, code, callees, i == len(funcs)-1)
		object.Stack += f.frame + maxAlignment
		f.recycle()
	}
	code.Finish()
	if object.Image = code.Bytes; code.Listing != nil {
		object.Listing = code.Listing.String()
	}
	return object
}
