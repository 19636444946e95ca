package memory

// The persistent AVL tree behind a Table. All changes are made by joining, as in
// Blelloch, Ferizovic and Sun, "Just join for parallel ordered sets", 2016: k of
// them among n entries make O(k log(n/k + 1)) nodes, and leave the old tree as it was.

import "sort"

// A tree holds entries that do not overlap, by address. nil is empty.
type tree struct {
	interval    // the entry's
	left, right *tree
	entry       *entry
	levels      int
}

func (t *tree) height() int {
	if t == nil {
		return 0
	}
	return t.levels
}

func newTree(left *tree, e *entry, right *tree) *tree {
	return &tree{e.interval(), left, right, e, 1 + max(left.height(), right.height())}
}

// balance is newTree for heights that may differ by two.
func balance(left *tree, e *entry, right *tree) *tree {
	switch {
	case left.height() > right.height()+1:
		if inner := left.right; inner.height() > left.left.height() {
			return newTree(newTree(left.left, left.entry, inner.left), inner.entry, newTree(inner.right, e, right))
		}
		return newTree(left.left, left.entry, newTree(left.right, e, right))
	case right.height() > left.height()+1:
		if inner := right.left; inner.height() > right.right.height() {
			return newTree(newTree(left, e, inner.left), inner.entry, newTree(inner.right, right.entry, right.right))
		}
		return newTree(newTree(left, e, right.left), right.entry, right.right)
	}
	return newTree(left, e, right)
}

// join is newTree for any heights.
func join(left *tree, e *entry, right *tree) *tree {
	switch {
	case left.height() > right.height()+2:
		return balance(left.left, left.entry, join(left.right, e, right))
	case right.height() > left.height()+2:
		return balance(join(left, e, right.left), right.entry, right.right)
	}
	return balance(left, e, right)
}

// below counts the sorted entries that come before the root.
func (t *tree) below(entries []*entry) int {
	return sort.Search(len(entries), func(i int) bool { return entries[i].start() >= t.start })
}

// with adds sorted entries.
func (t *tree) with(entries []*entry) *tree {
	if len(entries) == 0 {
		return t
	}
	if mid := len(entries) / 2; t == nil {
		return newTree(t.with(entries[:mid]), entries[mid], t.with(entries[mid+1:]))
	}
	n := t.below(entries)
	return join(t.left.with(entries[:n]), t.entry, t.right.with(entries[n:]))
}

// without removes sorted entries, which are all in the tree.
func (t *tree) without(entries []*entry) *tree {
	if len(entries) == 0 {
		return t
	}
	n := t.below(entries)
	left := t.left.without(entries[:n])
	if n == len(entries) || entries[n] != t.entry {
		return join(left, t.entry, t.right.without(entries[n:]))
	}
	right := t.right.without(entries[n+1:])
	if right == nil {
		return left
	}
	first, rest := right.cutFirst()
	return join(left, first, rest)
}

func (t *tree) cutFirst() (*entry, *tree) {
	if t.left == nil {
		return t.entry, t.right
	}
	first, left := t.left.cutFirst()
	return first, balance(left, t.entry, t.right)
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
