package legalise

// Making a register of any bytes of others, from the permutations that a target has. x86 moves
// bytes only within blocks, and AVX2 picks from two registers only within blocks.

import (
	"slices"

	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/ir"
)

// A recipe gives, for each byte or each word of a register, its place among those of some others.
type recipe []int

// What a recipe may have instead of a place.
const (
	zero     = ir.ZeroLane
	anything = zero - 1
)

// A word is 32 bits.
const word, blockWords = 4, block / 4

func blank(n int) recipe { return slices.Repeat(recipe{anything}, n) }

// take has some bytes come from side by side.
func (r recipe) take(to, from, n int) {
	for i := range n {
		r[to+i] = from + i
	}
}

// registers lists those that it takes from, in the order of their first use.
func (r recipe) registers() (used []int) {
	for _, from := range r {
		if from >= 0 && !slices.Contains(used, from/len(r)) {
			used = append(used, from/len(r))
		}
	}
	return used
}

// inWords returns the same recipe for words, or nil if it takes some apart.
func (r recipe) inWords() recipe {
	words := blank(len(r) / word)
	for i, from := range r {
		switch w := &words[i/word]; {
		case from == anything:
		case from == zero, from%word != i%word, *w != anything && *w != from/word:
			return nil
		default:
			*w = from / word
		}
	}
	return words
}

// shuffle follows a recipe for bytes. The result has elements of any type.
func (s *splitter) shuffle(sources []*ir.Value, r recipe) (result *ir.Value) {
	if words := r.inWords(); words != nil {
		return s.shuffleWords(sources, words)
	} else if !s.target.IsAVX() {
		return s.chain(ir.I8, sources, r)
	}
	atOnce := 1
	if s.target.ISA == target.AVX512 {
		atOnce = 2
	}
	left := slices.Clone(r)
	for group := range slices.Chunk(r.registers(), atOnce) {
		for words, bytes := left.round(group); words != nil; words, bytes = left.round(group) {
			v := s.Cast(ir.I8, s.shuffleWords(sources, words))
			v = s.Cast(ir.I32, s.Permute(v, v, func(j int) int {
				if r[j] == anything {
					return j
				}
				return max(bytes[j], zero)
			}))
			if result != nil {
				v = s.Op(ir.Or, result, v)
			}
			result = v
		}
	}
	return result
}

// round takes out of a recipe what one permutation of some registers' words, and then one of bytes
// within blocks, can give. It returns nil if nothing of those registers is left.
func (r recipe) round(registers []int) (words, bytes recipe) {
	words, bytes = blank(len(r)/word), blank(len(r))
	found := false
	for i, from := range r {
		if from < 0 || !slices.Contains(registers, from/len(r)) {
			continue
		}
		slots := words[i/block*blockWords:][:blockWords]
		slot := slices.Index(slots, from/word)
		if own := from / word % blockWords; slot < 0 && slots[own] == anything {
			slot = own // so that it may not have to move
		} else if slot < 0 {
			slot = slices.Index(slots, anything)
		}
		if slot >= 0 {
			slots[slot], bytes[i], r[i], found = from/word, i/block*block+slot*word+from%word, zero, true
		}
	}
	if !found {
		return nil, nil
	}
	return words, bytes
}

// chain follows a recipe with one permutation for each register after the first.
func (s *splitter) chain(elem ir.Type, sources []*ir.Value, r recipe) *ir.Value {
	n, used := len(r), r.registers()
	result := s.Cast(elem, sources[used[0]])
	for step, k := range used[min(1, len(used)-1):] {
		result = s.Permute(result, s.Cast(elem, sources[k]), func(j int) int {
			switch from := r[j]; {
			case from == zero:
				return zero
			case from >= 0 && from/n == used[0] && step == 0:
				return from % n
			case from >= 0 && from/n == k:
				return n + from%n
			}
			return j
		})
	}
	return result
}

func (s *splitter) shuffleWords(sources []*ir.Value, r recipe) (result *ir.Value) {
	n, used := len(r), r.registers()
	if len(used) > 1 && s.target.ISA == target.AVX512 || len(used) == 2 && (!s.target.IsAVX() || r.isOneOfTwo(used)) {
		return s.chain(ir.I32, sources, r)
	}
	// Blends are cheap, so registers whose words are in different lanes share a permutation.
	for len(used) > 0 {
		var merged *ir.Value
		owners, lanes := blank(n), blank(n)
		used = slices.DeleteFunc(used, func(k int) bool {
			if slices.ContainsFunc(r, func(from int) bool { return from >= 0 && from/n == k && owners[from%n] != anything }) {
				return false
			}
			for j, from := range r {
				if from >= 0 && from/n == k {
					owners[from%n], lanes[j] = k, from%n
				}
			}
			merged = s.blendIn(merged, s.Cast(ir.I32, sources[k]), func(j int) bool { return owners[j] == k })
			return true
		})
		result = s.blendIn(result, s.permuteWords(merged, lanes), func(j int) bool { return lanes[j] != anything })
	}
	return result
}

// blendIn returns x, if there is one, with some lanes of y.
func (s *splitter) blendIn(x, y *ir.Value, takes func(j int) bool) *ir.Value {
	if x == nil {
		return y
	}
	return s.Permute(x, y, func(j int) int {
		if takes(j) {
			return x.Type.Lanes() + j
		}
		return j
	})
}

// staysInBlocks reports whether each word comes from its own block of some register.
func (r recipe) staysInBlocks() bool {
	for j, from := range r {
		if from != anything && from%len(r)/blockWords != j/blockWords {
			return false
		}
	}
	return true
}

// repeated returns the recipe of a first block that all the blocks follow, or nil.
func (r recipe) repeated() recipe {
	first := blank(blockWords)
	for j, from := range r {
		switch own := &first[j%blockWords]; {
		case from == anything:
		case from%len(r)/blockWords != j/blockWords, *own != anything && *own != from-j/blockWords*blockWords:
			return nil
		default:
			*own = from - j/blockWords*blockWords
		}
	}
	return first
}

// isOneOfTwo reports whether one instruction of AVX2 makes it of two registers: with two words of each, or by turns.
func (r recipe) isOneOfTwo(used []int) bool {
	first, n := r.repeated(), len(r)
	if first == nil || slices.Contains(r, anything) {
		return false
	}
	x, y := used[0]*n+first[0]%n&2, used[1]*n+first[0]%n&2
	return first[1]/n == used[0] && first[2]/n == used[1] && first[3]/n == used[1] || slices.Equal(first, recipe{x, y, x + 1, y + 1})
}

// permuteWords follows a recipe that takes from one register.
func (s *splitter) permuteWords(x *ir.Value, r recipe) *ir.Value {
	first := r.repeated()
	source := func(j int) int {
		switch {
		case r[j] != anything:
			return r[j]
		case first != nil && first[j%blockWords] != anything:
			return j/blockWords*blockWords + first[j%blockWords]
		}
		return j
	}
	if first != nil || !r.staysInBlocks() {
		return s.Permute(x, x, source)
	}
	// That is quicker than a permutation which could cross blocks.
	bytes := s.Cast(ir.I8, x)
	return s.Cast(ir.I32, s.Permute(bytes, bytes, func(j int) int { return source(j/word)*word + j%word }))
}
