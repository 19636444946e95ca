package lower

// Library functions that are not compiled from their source.

import (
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
		s = threadOperation(fn)
	case portable[path+"."+name] != "" && fn.Signature.Recv() == nil:
		s = func(f *function, args value) value {
			return f.callFunc(f.library("devlib", portable[path+"."+name]), args...)
		}
	}
	if s != nil {
		return s
	}
	if cause, remedy := unsupported(fn); cause != "" {
		return func(f *function, _ value) value { return f.Refuse(cause, remedy, f.Builder.Func.Results...) }
	}
	return nil
}

// portable names the functions of devlib that replace ones which lead to assembly, or allocate on the way.
var portable = map[string]string{
	"internal/bytealg.Compare": "CompareBytes", "internal/bytealg.CompareString": "CompareStrings",
	"internal/bytealg.IndexByte": "IndexByte", "internal/bytealg.IndexByteString": "IndexByteString",
	"internal/bytealg.Count": "Count", "internal/bytealg.CountString": "CountString",
	"internal/stringslite.Index": "IndexString", "strings.Index": "IndexString", "bytes.Index": "Index",
	"strings.IndexRune": "IndexRune",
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
