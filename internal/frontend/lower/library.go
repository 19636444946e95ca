package lower

// Library functions that are not compiled from their source.

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/throng/throng/internal/ir"
)

// A substitute builds a function's results from its flattened parameters.
type substitute func(f *function, args value) value

// substitute returns what stands for fn's body, or nil.
func (c *Compiler) substitute(fn *ssa.Function) substitute {
	path, name := packagePath(fn), plainName(fn)
	if fn.Synthetic != "" && len(fn.Blocks) > 0 && fn.Syntax() == nil {
		return nil // a wrapper, which calls the real thing
	}
	var s substitute
	switch {
	case fn.Parent() != nil:
	case path == "math":
		s = mathOperation(name)
	case path == "math/bits":
		s = bitCount(name)
	case path == "sync/atomic" && fn.Signature.Recv() == nil:
		s = atomicOperation(name)
	case path == Module:
		s = threadOperation(strings.TrimPrefix(traceName(fn), Module+"."))
	case portable[path+"."+name] != "" && fn.Signature.Recv() == nil:
		s = func(f *function, args value) value {
			return f.callFunc(f.library("devlib", portable[path+"."+name]), args...)
		}
	}
	if s != nil {
		return s
	}
	if cause, remedy := objection(fn); cause != "" {
		return func(f *function, _ value) value { return f.Refuse(cause, remedy, f.Builder.Func.Results...) }
	}
	return nil
}

// portable names the functions of devlib that replace ones which lead to assembly.
var portable = map[string]string{
	"internal/bytealg.Compare": "CompareBytes", "internal/bytealg.CompareString": "CompareStrings",
	"internal/bytealg.IndexByte": "IndexByte", "internal/bytealg.IndexByteString": "IndexByteString",
	"internal/bytealg.Count": "Count", "internal/bytealg.CountString": "CountString",
	"internal/stringslite.Index": "IndexString", "strings.Index": "IndexString", "bytes.Index": "Index",
}

func threadOperation(name string) substitute {
	dim := func(op ir.Op) substitute {
		return func(f *function, _ value) (v value) {
			for axis := range int64(3) {
				v = append(v, f.Value(op, ir.I64, ir.Attrs{Imm: axis}))
			}
			return v
		}
	}
	switch name {
	case "Thread.Global":
		return dim(ir.ThreadID)
	case "Thread.Size":
		return dim(ir.GridSize)
	case "OnDevice":
		return func(f *function, _ value) value { return value{f.Bool(true)} }
	}
	return nil
}

var atomics = map[string]ir.Op{
	"Load": ir.AtomicLoad, "Store": ir.AtomicSwap, "Swap": ir.AtomicSwap, "Add": ir.AtomicAdd,
	"And": ir.AtomicAnd, "Or": ir.AtomicOr, "CompareAndSwap": ir.AtomicCAS,
}

func atomicOperation(name string) substitute {
	verb, _, _ := strings.Cut(strings.Replace(name, "Uint", "Int", 1), "Int")
	op, ok := atomics[verb]
	if !ok {
		return nil
	}
	t := ir.I64
	if strings.HasSuffix(name, "32") {
		t = ir.I32
	}
	return func(f *function, args value) value {
		f.checkNil(args[0])
		switch old := f.Value(op, t, ir.Attrs{}, args...); verb {
		case "Store":
			return nil
		case "Add":
			return value{f.Op(ir.Add, old, args[1])}
		case "CompareAndSwap":
			return value{f.Op(ir.Eq, old, args[1])}
		default:
			return value{old}
		}
	}
}

// Opaque reports whether no function of a standard package can run in a
// kernel or hand a func value on, so that its bodies need not be looked at.
func Opaque(path string) bool {
	top, _, _ := strings.Cut(path, "/")
	switch top {
	case "os", "net", "syscall", "runtime", "reflect", "log", "crypto", "vendor", "plugin", "embed", "database":
		return true
	}
	return path == "internal/reflectlite" || path == "internal/poll" || strings.HasPrefix(path, "internal/runtime/")
}

// objection says why a kernel cannot call fn, before its body is looked at.
func objection(fn *ssa.Function) (cause, remedy string) {
	const outside = "do that before or after the launch"
	path, name, method := packagePath(fn), plainName(fn), fn.Signature.Recv() != nil
	called := traceName(fn)
	called = called[strings.LastIndexByte(called, '/')+1:]
	top, _, _ := strings.Cut(path, "/")
	_, formats := formatters[name]
	switch {
	case strings.HasPrefix(name, "_Cfunc_"):
		return "call C." + strings.TrimPrefix(name, "_Cfunc_"), "write it in Go"
	case path == "fmt" && formats:
		return fmt.Sprintf("allocate: %s makes a new string", called), "print with fmt.Printf, or pass it straight to panic"
	case top == "reflect", path == "internal/reflectlite":
		return "use reflection: it calls " + called, "use generics, an interface or a type switch"
	case top == "os", top == "net", top == "io", top == "log", path == "fmt", path == "bufio", path == "syscall", path == "testing":
		return "do I/O: it calls " + called, "print with fmt.Printf, or " + outside
	case path == "sync":
		return "wait for other threads: it calls " + called, "give each thread its own data, or use sync/atomic"
	case (path == "math/rand" || path == "math/rand/v2") && !method && fn.Object() != nil && fn.Object().Exported() && !strings.HasPrefix(name, "New"):
		return fmt.Sprintf("call %s: all threads would share its state", called), "give each thread a PCG of math/rand/v2"
	case path == "time" && !method && (name == "Now" || name == "Since" || name == "Until" || name == "Sleep"),
		path == Module && name != "Assert" && name != "Convert" && name != "isFloat" && name != "Run":
		return "call " + called, outside
	case len(fn.Blocks) == 0 && Opaque(path):
		return "call " + called, outside
	case len(fn.Blocks) == 0:
		return fmt.Sprintf("call %s: it is not written in Go", called), "write it in Go, or " + outside
	}
	return "", ""
}
