package lower

// Printing and panicking. Both send their operands to the host, which formats them.

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/ir"
)

var (
	printers   = map[string]linker.Verb{"Print": linker.Sprint, "Println": linker.Sprintln, "Printf": linker.Sprintf}
	formatters = map[string]linker.Verb{"Sprint": linker.Sprint, "Sprintln": linker.Sprintln, "Sprintf": linker.Sprintf, "Errorf": linker.Errorf}
)

// format lowers the calls of package fmt that kernels may make.
func (f *function) format(v *ssa.Call, callee *ssa.Function) (value, bool) {
	if packagePath(callee) != "fmt" {
		return nil, false
	}
	if verb, ok := printers[callee.Name()]; ok {
		counted := func(user ssa.Instruction) bool {
			result, ok := user.(*ssa.Extract)
			return !ok || result.Index == 0 && len(Users(result)) > 0
		}
		if slices.ContainsFunc(Users(v), counted) {
			return f.refuse(v, "use the count that fmt."+callee.Name()+" returns: the host formats the text later", "ignore the count"), true
		}
		f.send(ir.Prints, verb, v.Call.Args)
	} else if verb, ok := formatters[callee.Name()]; ok && onlyPanics(v) {
		f.send(ir.Panics, verb, v.Call.Args)
	} else {
		return nil, false
	}
	return f.Zeros(f.irTypes(v.Type())), true
}

func (f *function) send(channel ir.Channel, verb linker.Verb, args []ssa.Value) {
	format := f.stringConstant("")
	if len(args) == 2 {
		format = f.get(args[0])
	}
	linker.Send(f.Builder, channel, verb, format, f.get(args[len(args)-1]))
}

// sendValues sends interfaces that are not in a slice yet.
func (f *function) sendValues(channel ir.Channel, verb linker.Verb, format string, args []value) {
	t := f.Layout(types.NewInterfaceType(nil, nil))
	array := f.newArray(t, int64(len(args)), nil)
	for i, a := range args {
		f.store(t, f.Offset(array, int64(i)*t.Size), a)
	}
	linker.Send(f.Builder, channel, verb, f.stringConstant(format), value{array, f.Int(int64(len(args)))})
}

func (f *function) printBuiltin(name string, args []ssa.Value) {
	verb, format := linker.Sprintln, ""
	var boxed []value
	for _, a := range args {
		if types.IsInterface(a.Type()) {
			boxed = append(boxed, f.get(a))
		} else {
			// The builtins call no String method.
			boxed = append(boxed, f.makeInterface(a.Type().Underlying(), f.get(a)))
		}
		if name == "print" {
			verb, format = linker.Sprintf, format+"%v"
		}
	}
	if name == "println" || len(args) > 0 {
		f.sendValues(ir.Prints, verb, format, boxed)
	}
}

// onlyPanics reports whether v is used for nothing but the panic that ends its block.
func onlyPanics(v ssa.Value) bool {
	users := Users(v)
	if len(users) != 1 || users[0].Block() != v.(ssa.Instruction).Block() {
		return false
	}
	switch user := users[0].(type) {
	case *ssa.MakeInterface, *ssa.ChangeInterface:
		return onlyPanics(user.(ssa.Value))
	case *ssa.Panic:
		return true
	}
	return false
}

func (f *function) panic(in *ssa.Panic) {
	v := in.X
	switch conversion := v.(type) {
	case *ssa.MakeInterface:
		v = conversion.X
	case *ssa.ChangeInterface:
		v = conversion.X
	}
	sent := false
	switch v := v.(type) {
	case *ssa.Const:
		if v.Value != nil && types.Identical(v.Type(), types.Typ[types.String]) {
			f.Fail(constant.StringVal(v.Value))
		}
	case *ssa.UnOp:
		if message := runtimeError(v); message != "" {
			f.Fail(message)
		}
	case *ssa.Call:
		if callee := v.Call.StaticCallee(); callee != nil && packagePath(callee) == "fmt" {
			_, formats := formatters[callee.Name()]
			sent = formats && onlyPanics(v)
		}
	}
	if !sent {
		f.sendValues(ir.Panics, linker.Sprint, "", []value{f.get(in.X)})
	}
	f.Check(f.Bool(false), ir.FaultRecorded)
}

// runtimeError returns the text of an error that math/bits borrows from the
// runtime, if v loads one.
func runtimeError(v *ssa.UnOp) string {
	if g, ok := v.X.(*ssa.Global); ok && g.Pkg.Pkg.Path() == "math/bits" {
		switch g.Name() {
		case "overflowError":
			return "runtime error: integer overflow"
		case "divideError":
			return "runtime error: integer divide by zero"
		}
	}
	return ""
}
