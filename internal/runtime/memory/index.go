package memory

// The index of claimed memory: an interval tree, balanced as a treap (Seidel and
// Aragon, "Randomized search trees", 1996), that also knows the ages in each subtree.

import (
	"math/rand/v2"
	"sync"
)

// An index finds the latest claim before another on given addresses.
type index struct{ root *node }

// A node is a region of a claim, sorted by its start.
type node struct {
	// These describe the subtree.
	extent         interval
	oldest, newest ticket

	left, right, parent *node
	ticket              ticket
	priority            uint32
	Region
	claim *Claim
	index *index
}

var nodes = sync.Pool{New: func() any { return new(node) }}

// add indexes a region of a claim.
func (x *index) add(c *Claim, r Region) {
	n := nodes.Get().(*node)
	n.Region, n.claim, n.ticket, n.index, n.priority = r, c, c.ticket, x, rand.Uint32()
	c.nodes = append(c.nodes, n)
	x.insert(n)
}

// drop takes a node out of its index for good.
func (n *node) drop() {
	n.index.remove(n)
	*n = node{}
	nodes.Put(n)
}

// split indexes each interval of a node's region by itself.
func (x *index) split(n *node) {
	list := n.list
	x.remove(n)
	n.Region = Region{bounds: [1]interval(list)}
	x.insert(n)
	for _, in := range list[1:] {
		x.add(n.claim, Region{bounds: [1]interval{in}})
	}
}

func (x *index) insert(n *node) {
	n.left, n.right, n.parent = nil, nil, nil
	n.summarize()
	link := &x.root
	for p := *link; p != nil; p = *link {
		p.include(n)
		if n.parent, link = p, &p.right; n.extent.start < p.bounds[0].start {
			link = &p.left
		}
	}
	*link = n
	for n.parent != nil && n.priority > n.parent.priority {
		x.rotateUp(n)
	}
}

func (x *index) remove(n *node) {
	for n.left != nil && n.right != nil {
		if n.left.priority > n.right.priority {
			x.rotateUp(n.left)
		} else {
			x.rotateUp(n.right)
		}
	}
	child := n.left
	if child == nil {
		child = n.right
	}
	if *x.linkTo(n) = child; child != nil {
		child.parent = n.parent
	}
	for p := n.parent; p != nil; p = p.parent {
		extent, oldest, newest := p.extent, p.oldest, p.newest
		if p.summarize(); p.extent == extent && p.oldest == oldest && p.newest == newest {
			break
		}
	}
}

func (x *index) linkTo(n *node) **node {
	switch {
	case n.parent == nil:
		return &x.root
	case n.parent.left == n:
		return &n.parent.left
	}
	return &n.parent.right
}

// rotateUp puts a node in its parent's place.
func (x *index) rotateUp(n *node) {
	p := n.parent
	*x.linkTo(p) = n
	var moved *node
	if p.left == n {
		moved, p.left, n.right = n.right, n.right, p
	} else {
		moved, p.right, n.left = n.left, n.left, p
	}
	if n.parent, p.parent = p.parent, n; moved != nil {
		moved.parent = p
	}
	n.extent, n.oldest, n.newest = p.extent, p.oldest, p.newest
	p.summarize()
}

func (n *node) summarize() {
	n.extent, n.oldest, n.newest = n.bounds[0], n.ticket, n.ticket
	if n.left != nil {
		n.include(n.left)
	}
	if n.right != nil {
		n.include(n.right)
	}
}

func (n *node) include(sub *node) {
	n.extent = interval{min(n.extent.start, sub.extent.start), max(n.extent.end, sub.extent.end)}
	n.oldest, n.newest = min(n.oldest, sub.oldest), max(n.newest, sub.newest)
}

// appendWithin appends the subtree's intervals that overlap bounds, until there are more than maxProbes.
func (n *node) appendWithin(to []interval, bounds interval) []interval {
	for ; n != nil && len(to) <= maxProbes && n.extent.start < bounds.end && bounds.start < n.extent.end; n = n.right {
		own := within(n.intervals(), bounds)
		to = n.left.appendWithin(append(to, own[:min(len(own), maxProbes+1-len(to))]...), bounds)
	}
	return to
}

// A search looks for the latest node with a ticket strictly between two others.
type search struct {
	after, before ticket
	found         *node
	missed        []*node // their bounds overlapped, but not their regions
	steps         int     // nodes looked at, by all searches
}

// maxMisses is how many regions one search may look into in vain. Beyond that
// they are interleaved so finely that it pays to index their intervals.
const maxMisses = 8

// in goes on with the search, among the nodes of an index that overlap a sorted list.
func (s *search) in(x *index, list []interval) {
	if x.root == nil || len(list) == 0 {
		return
	}
	if s.visit(x.root, list); len(s.missed) == 0 {
		return
	}
	for i := 0; i < len(s.missed) && len(s.missed) > maxMisses; i++ {
		x.split(s.missed[i])
	}
	s.missed = emptied(s.missed)
}

// visit takes the newer subtree first, since what it finds there rules most of the other out.
func (s *search) visit(n *node, list []interval) {
	for n != nil {
		s.steps++
		if n.oldest >= s.before || n.newest <= s.after || list[0].start >= n.extent.end || list[len(list)-1].end <= n.extent.start {
			return
		}
		if len(list) > 1 {
			if list = within(list, n.extent); len(list) == 0 {
				return
			}
		}
		if own := n.bounds[0]; s.after < n.ticket && n.ticket < s.before && own.start < list[len(list)-1].end && list[0].start < own.end {
			if overlap(list, n.intervals()) {
				s.found, s.after = n, n.ticket
			} else if n.list != nil {
				s.missed = append(s.missed, n)
			}
		}
		newer, older := n.right, n.left
		if newer == nil || older != nil && older.newest > newer.newest {
			newer, older = older, newer
		}
		s.visit(newer, list)
		n = older
	}
}
