package cfamily

// The pointers and arrays that stand for roots.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/ir"
)

func (w *writer) declareRoots() {
	// A barrier or an atomic lets a thread see what others write, which restrict denies.
	private := !ir.Contains(w.f.Body, ir.Barrier, ir.Vote, ir.AtomicLoad, ir.AtomicSwap, ir.AtomicCAS, ir.AtomicAdd, ir.AtomicAnd, ir.AtomicOr, ir.AtomicUpdate)
	for i, root := range w.f.Roots {
		element, used := w.elements[root]
		if !used {
			continue
		}
		name := fmt.Sprintf("r%d_%s", i, ir.Identifier(root.Name))
		w.roots[root] = name
		restrict := ""
		if root.Stable || root.Alone && private {
			restrict = w.Dialect.restrict + " "
		}
		var start string
		switch {
		case w.tables[root] != nil:
			w.declareTable(name, w.tables[root])
			continue
		case root.Space != ir.Global:
			start = w.declareArray(root, name+"_words")
		case w.Slots != nil:
			start = w.buffer(Buffer{RootData, w.Slots[i]}, "u8 *", fmt.Sprint("block", w.Slots[i])) + " + " + w.field(RootOffset, i, ir.I64, name+"_offset")
		case !w.Offsets:
			w.buffer(Buffer{RootData, i}, constness(root)+element+" *"+restrict, name)
			continue
		default:
			start = w.buffer(Buffer{RootData, i}, constness(root)+"u8 *"+restrict, name+"_block") + " + " + w.field(RootOffset, i, ir.I64, name+"_offset")
		}
		w.line("%sconst %s = (%[1]s)(%[3]s);", w.pointerTo(root, element), name, start)
	}
}

func constness(root *ir.Root) string {
	if root.Stable {
		return "const "
	}
	return ""
}

func (w *writer) pointerTo(root *ir.Root, element string) string {
	return w.Dialect.spaces[root.Space] + constness(root) + element + " *"
}

func (w *writer) declareArray(root *ir.Root, name string) string {
	size, total, qualifier := root.Size, &w.PrivateBytes, ""
	if root.Space == ir.Shared {
		total, qualifier = &w.SharedBytes, w.Dialect.sharedArray
	}
	if root.PerThread {
		size *= w.facts.GroupThreads()
	}
	words := max((size+7)/8, 1)
	*total += 8 * words
	w.line("%su64 %s[%d];", qualifier, name, words)
	return name
}

func (w *writer) declareTable(name string, words []int64) {
	w.open("constant i64 %s[] =", name)
	for row := range slices.Chunk(words, 6) {
		var text []string
		for _, word := range row {
			text = append(text, fmt.Sprintf("%#x,", uint64(word)))
		}
		w.line("%s", strings.Join(text, " "))
	}
	w.indent--
	w.line("};")
}
