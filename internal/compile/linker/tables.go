package linker

// Local tables that are only read. Go gives every variable a value before it is read. So
// if all that is ever stored in one agrees with some bytes, it can be those, for all threads.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/ir"
)

// A table is what is done with a variable.
type table struct {
	stores  []*ir.Instr // that plainly go to it
	indexed bool        // it is accessed at offsets that vary, and so stays in memory
	unique  bool        // it may be written in other ways, or told from its copies by its address
}

// shareTables makes constants of those that can be, and reports whether there were any.
func (l *linker) shareTables(f *ir.Func, pointers *pointsTo) (*ir.Func, bool) {
	tables, homes, dropped := findTables(f, pointers), map[*ir.Instr]location{}, map[*ir.Instr]bool{}
	for in := range ir.All(f.Body) {
		if t := tables[in]; t != nil && t.indexed && !t.unique && len(t.stores) > 0 {
			if home, ok := l.homeOf(in, t.stores); ok {
				homes[in] = home
				for _, store := range t.stores {
					dropped[store] = true
				}
			}
		}
	}
	if len(homes) == 0 {
		return f, false
	}
	analysed := analysis.Of(f, analysis.Facts{})
	return ir.Replace(f, func(r *ir.Rewriter, in *ir.Instr) bool {
		if home, ok := homes[in]; ok {
			r.Set(in.Result(), r.Offset(address(r.Builder, home.ref), home.offset))
			return true
		} else if exit := exitOfCopy(analysed, in, dropped); exit != nil {
			r.Copy(exit)
			return true
		}
		return dropped[in]
	}), true
}

func findTables(f *ir.Func, pointers *pointsTo) map[*ir.Instr]*table {
	tables := map[*ir.Instr]*table{}
	each := func(p *ir.Value, visit func(*table, location)) {
		for _, at := range pointers.of(p) {
			if at.ref != nil && at.ref.alloc != nil && at.ref.alloc.Op == ir.Alloc {
				tables[at.ref.alloc] = cmp.Or(tables[at.ref.alloc], &table{})
				visit(tables[at.ref.alloc], at)
			}
		}
	}
	for in := range ir.All(f.Body) {
		switch {
		case in.Op.IsAccess():
			each(in.Args[0], func(t *table, at location) {
				t.indexed = t.indexed || at.stride != 0
				if in.Op == ir.Store && in.AccessType() != ir.Ptr && ir.Base(in.Args[0]).Op() == ir.Alloc {
					t.stores = append(t.stores, in)
				} else if in.Op != ir.Load {
					t.unique = true
				}
			})
		case in.Op == ir.Invoke, (in.Op == ir.Eq || in.Op == ir.Ne) && !in.Args[1].IsConst:
			for _, p := range in.Args {
				each(p, func(t *table, _ location) { t.unique = true })
			}
		}
	}
	return tables
}

// homeOf returns the place in a constant that all of a variable's stores agree with.
func (l *linker) homeOf(variable *ir.Instr, stores []*ir.Instr) (home location, ok bool) {
	var words []*ir.Instr
	for _, store := range stores {
		if base, _ := ir.Split(store.Args[0]); base.Def == variable && store.Args[1].IsConst {
			words = append(words, store)
		} else if source := l.sourceOf(store); source.ref == nil || home.ref != nil && source != home {
			return home, false
		} else {
			home = source
		}
	}
	var image []byte
	if home.ref == nil && variable.Imm <= MaxPrivateBytes {
		image = make([]byte, variable.Imm)
	} else if home.ref != nil && home.offset >= 0 && home.offset+variable.Imm <= int64(len(home.ref.node.Data)) {
		image = home.ref.node.Data[home.offset:][:variable.Imm]
	} else {
		return home, false
	}
	for _, store := range words {
		if place, word := placeOf(store, image); home.ref == nil {
			copy(place, word)
		}
	}
	if slices.ContainsFunc(words, func(store *ir.Instr) bool { return !bytes.Equal(placeOf(store, image)) }) {
		return home, false
	}
	if key := (symbol{ir.Alloc, string(image)}); home.ref == nil {
		if l.symbols[key] == nil {
			l.symbols[key] = l.addNode(&Node{Kind: Constant, Name: cmp.Or(variable.Sym, "literal"), Data: image}).referent
		}
		home.ref = l.symbols[key]
	}
	return home, true
}

// placeOf returns where in an image a store of a constant goes, or nil if that is outside, and its bytes.
func placeOf(store *ir.Instr, image []byte) (place, word []byte) {
	word = binary.LittleEndian.AppendUint64(nil, uint64(store.Args[1].Bits))[:store.AccessSize()]
	if _, offset := ir.Split(store.Args[0]); offset >= 0 && offset <= int64(len(image)-len(word)) {
		place = image[offset:][:len(word)]
	}
	return place, word
}

// sourceOf returns the place in a constant that a store's variable starts at, if the store copies from there.
func (l *linker) sourceOf(store *ir.Instr) (source location) {
	load := store.Args[1].Def
	if load == nil || load.Op != ir.Load || load.AccessSize() != store.AccessSize() {
		return location{}
	}
	for to, from := store.Args[0], load.Args[0]; ; to, from = to.Arg(0), from.Arg(0) {
		var ahead, behind int64
		to, behind = ir.Split(to)
		from, ahead = ir.Split(from)
		source.offset += ahead - behind
		if n, _ := l.exactNode(from); to.Op() == ir.Alloc && n != nil && n.Kind == Constant {
			source.ref = n.referent
			return source
		}
		if to.Op() != ir.Index || from.Op() != ir.Index || to.Arg(1) != from.Arg(1) || to.Def.Imm != from.Def.Imm {
			return location{}
		}
	}
}

// exitOfCopy returns the branch that ends a loop, if all else that the loop does is stores that are dropped.
func exitOfCopy(f *analysis.Func, loop *ir.Instr, dropped map[*ir.Instr]bool) *ir.Instr {
	if loop.Op != ir.Loop {
		return nil
	}
	copies := false
	for in := range ir.All([]*ir.Instr{loop}) {
		switch {
		case dropped[in]:
			copies = true
		case in.Op == ir.Loop:
			if _, ends := f.Counted(in); !ends {
				return nil
			}
		case !in.Removable() && !in.Op.HasBody() && in.Target == nil:
			return nil
		}
	}
	exit := f.Order().Exits(loop)[0]
	if !copies || slices.ContainsFunc(exit.Args, func(v *ir.Value) bool { return f.Order().Encloses(loop, v.Def) }) {
		return nil
	}
	return exit
}
