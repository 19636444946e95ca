// Package explain tells, in the terms of a kernel's source, what it asks of a
// device and what the back ends leave in it that costs time.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/blame"
	"github.com/throng/throng/internal/compile/linker"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/compile/soften"
	"github.com/throng/throng/internal/ir"
)

// A kernel is a linked kernel, specialised for typical launches.
type kernel struct {
	*linker.Kernel
	f     *ir.Func
	facts analysis.Facts
}

// Kernel describes a kernel in indented lines.
func Kernel(linked *linker.Kernel) string {
	k := specialise(linked)
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(label, value string) {
		if value != "" {
			fmt.Fprintf(table, "    %s\t%s\n", label, value)
		}
	}
	row("run by", k.runner())
	row("needs", cmp.Or(strings.Join(k.needs(), ", "), "nothing special"))
	row("in", list(k.data(false)))
	row("in and out", list(k.data(true)))
	for _, l := range k.costs() {
		row(l.label(), l.String())
	}
	_ = table.Flush() // a Builder takes everything
	return text.String()
}

// specialise guesses the size of a group, which only a launch tells: the largest
// of the usual ones that fits the kernel's arrays as well as any.
func specialise(linked *linker.Kernel) (best kernel) {
	facts := linked.TypicalFacts()
	groups := [][3]int64{{}}
	if flat := facts.Size[0] > facts.Size[1]; linked.UsesGroups && flat {
		groups = [][3]int64{{256, 1, 1}, {128, 1, 1}, {64, 1, 1}, {32, 1, 1}}
	} else if linked.UsesGroups {
		groups = [][3]int64{{16, 16, 1}, {8, 8, 1}, {4, 4, 1}}
	}
	for _, facts.Group = range groups {
		k := kernel{linked, opt.NewPipeline(facts, opt.Settings{}).Run(linked.Func, opt.Specialise...), facts}
		if best.f == nil || len(boundsChecks(k.f)) < len(boundsChecks(best.f)) {
			best = k
		}
	}
	return best
}

// runner names the library's kernel that calls the user's function, if there is one.
func (k kernel) runner() string {
	for in := range ir.All(k.f.Body) {
		var outermost *ir.Origin
		for at := in.Pos; at != nil; at = at.Caller {
			if at.Func.Flags&ir.Wrapper == 0 && !blame.IsPlumbing(at.Func.Name) {
				outermost = at.Func
			}
		}
		if outermost != nil && outermost.Name != k.Origin.Name {
			return linker.PlainName(outermost.Name)
		}
	}
	return ""
}

func (k kernel) needs() (needs []string) {
	if soften.Uses(k.f) != nil {
		needs = append(needs, "float64")
	}
	if _, err := soften.Atomic64(k.f); err != nil {
		needs = append(needs, "64-bit atomics")
	}
	if k.NeedsGroups {
		needs = append(needs, "groups")
	}
	var shared, sharedEach, local int64
	for _, root := range k.f.Roots {
		switch {
		case root.PerThread:
			sharedEach += root.Size
		case root.Space == ir.Shared:
			shared += root.Size
		case root.Space == ir.Private:
			local += root.Size
		}
	}
	for _, memory := range []struct {
		bytes      int64
		kind, each string
	}{{shared, "shared", "group"}, {sharedEach, "shared", "thread"}, {local, "local", "thread"}} {
		if memory.bytes > 0 {
			needs = append(needs, count(int(memory.bytes), memory.kind+" byte")+" a "+memory.each)
		}
	}
	return needs
}

// data names the program's memory that the kernel may write, or else only reads.
func (k kernel) data(written bool) (names []string) {
	for i, n := range k.Buffers {
		if n != nil && n.Kind != linker.Constant && n.Written() == written {
			names = append(names, k.name(k.Func.Roots[i]))
		}
	}
	return names
}

// name returns what the source calls a root of the linked kernel.
func (k kernel) name(root *ir.Root) string {
	if v, ok := k.Shared[root]; ok {
		return v.Name
	}
	switch n := k.Buffers[slices.Index(k.Func.Roots, root)]; {
	case root.Space == ir.Shared:
		return "shared memory"
	case root.Space == ir.Private && (root.Name == "" || strings.ContainsAny(root.Name, ".[*")):
		return "a local value" // that is no variable, such as a closure
	case n != nil && (n.Kind == linker.Var || n.Kind == linker.Constant):
		variable, _, _ := strings.Cut(n.Name, "#") // which tells constants of one name apart
		return linker.PlainName(variable)
	}
	return root.Name
}

func list(names []string) string {
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
