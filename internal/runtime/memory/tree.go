package memory

// The persistent AVL tree behind a Table. All changes are made by joining, as in
// Blelloch, Ferizovic and Sun, "Just join for parallel ordered sets", 2016: k of
// them among n entries touch O(k log(n/k + 1)) nodes.

import "sort"

// A tree holds entries that do not overlap, by address. nil is empty.
type tree struct {
	interval    // the entry's
	left, right *tree
	entry       *entry
	levels      int
	epoch       epoch
}

func (t *tree) height() int {
	if t == nil {
		return 0
	}
	return t.levels
}

// An epoch is a run of edits with no reader between them. They change its own
// nodes in place, as Clojure's transients do, and copy the older ones.
type epoch uint64

// node returns a tree with the entry at the root of mid.
func (e epoch) node(left, mid, right *tree) *tree {
	if mid.epoch != e {
		mid = &tree{interval: mid.interval, entry: mid.entry, epoch: e}
	}
	mid.left, mid.right, mid.levels = left, right, 1+max(left.height(), right.height())
	return mid
}

// balance is node for heights that may differ by two.
func (e epoch) balance(left, mid, right *tree) *tree {
	switch {
	case left.height() > right.height()+1:
		outer, inner := left.left, left.right
		if inner.height() > outer.height() {
			return e.node(e.node(outer, left, inner.left), inner, e.node(inner.right, mid, right))
		}
		return e.node(outer, left, e.node(inner, mid, right))
	case right.height() > left.height()+1:
		inner, outer := right.left, right.right
		if inner.height() > outer.height() {
			return e.node(e.node(left, mid, inner.left), inner, e.node(inner.right, right, outer))
		}
		return e.node(e.node(left, mid, inner), right, outer)
	}
	return e.node(left, mid, right)
}

// join is node for any heights.
func (e epoch) join(left, mid, right *tree) *tree {
	switch {
	case left.height() > right.height()+2:
		return e.balance(left.left, left, e.join(left.right, mid, right))
	case right.height() > left.height()+2:
		return e.balance(e.join(left, mid, right.left), right, right.right)
	}
	return e.balance(left, mid, right)
}

// below counts the sorted entries that come before the root.
func (t *tree) below(entries []*entry) int {
	return sort.Search(len(entries), func(i int) bool { return entries[i].start() >= t.start })
}

// with adds sorted entries.
func (e epoch) with(t *tree, entries []*entry) *tree {
	if len(entries) == 0 {
		return t
	}
	if n := len(entries) / 2; t == nil {
		mid := &tree{interval: entries[n].interval(), entry: entries[n], epoch: e}
		return e.node(e.with(nil, entries[:n]), mid, e.with(nil, entries[n+1:]))
	}
	n := t.below(entries)
	return e.join(e.with(t.left, entries[:n]), t, e.with(t.right, entries[n:]))
}

// without removes sorted entries, which are all in the tree.
func (e epoch) without(t *tree, entries []*entry) *tree {
	if len(entries) == 0 {
		return t
	}
	n := t.below(entries)
	left := e.without(t.left, entries[:n])
	if n == len(entries) || entries[n] != t.entry {
		return e.join(left, t, e.without(t.right, entries[n:]))
	}
	right := e.without(t.right, entries[n+1:])
	if right == nil {
		return left
	}
	first, rest := e.cutFirst(right)
	return e.join(left, first, rest)
}

func (e epoch) cutFirst(t *tree) (first, rest *tree) {
	if t.left == nil {
		return t, t.right
	}
	first, left := e.cutFirst(t.left)
	return first, e.balance(left, t, t.right)
}

// find returns a subtree whose root overlaps an interval that is not empty, or nil.
func (t *tree) find(in interval) *tree {
	for t != nil {
		switch {
		case in.end <= t.start:
			t = t.left
		case t.end <= in.start:
			t = t.right
		default:
			return t
		}
	}
	return nil
}

// appendWithin appends, in order, the entries that overlap bounds, until there are more than maxProbes.
func (t *tree) appendWithin(to []interval, bounds interval) []interval {
	for ; t != nil && len(to) <= maxProbes; t = t.right {
		if bounds.start < t.start {
			to = t.left.appendWithin(to, bounds)
		}
		if bounds.end <= t.start {
			break
		} else if bounds.start < t.end && len(to) <= maxProbes {
			to = append(to, t.interval)
		}
	}
	return to
}

// meet visits, in order, each entry that overlaps some of a sorted list, with
// those intervals. One that overlaps several entries is given to only one.
func (t *tree) meet(list []interval, visit func(*tree, []interval)) {
	for t != nil && len(list) > 0 {
		lo := sort.Search(len(list), func(i int) bool { return list[i].end > t.start })
		hi := lo
		for hi < len(list) && list[hi].start < t.end {
			hi++
		}
		if t.left.meet(list[:lo], visit); lo < hi {
			visit(t, list[lo:hi])
		}
		t, list = t.right, list[hi:]
	}
}

func (t *tree) each(visit func(*entry)) {
	for ; t != nil; t = t.right {
		t.left.each(visit)
		visit(t.entry)
	}
}
