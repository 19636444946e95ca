package conformance

// Unusual ways to spell funcs and types, and code that only looks like something refused.

import (
	"errors"
	"image"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/throng/throng/internal/testing/conformance/hidden"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func spellingCases() []Case {
	return []Case{
		agrees("ReceiverForms", receiverForms),
		agrees("MethodExpressions", methodExpressions),
		agrees("InferredInstances", inferredInstances),
		agrees("HiddenTypeParameters", hiddenTypeParameters),
		agrees("PhantomTypeParameters", phantomTypeParameters),
		agrees("LiteralsInOddPlaces", literalsInOddPlaces),
		agrees("ErrorMethodValue", errorMethodValue),
		agrees("LocalTypesOfInstances", localTypesOfInstances),
		agrees("DeepAdapters", deepAdapters),
		agrees("StringAsBytes", stringAsBytes),
	}
}

// tabulate launches one kernel that calls all the funcs.
func tabulate(r *oracle.Run, funcs ...func(int) int) {
	out := make([]int, 5*len(funcs))
	r.For(len(out), func(i int) { out[i] = funcs[i%len(funcs)](i) })
	r.Check(out)
}

type shifter interface{ shift(x int) int }

type byValue struct{ by int }

func (v byValue) shift(x int) int { return x + v.by }

type byPointer struct{ by int }

func (p *byPointer) shift(x int) int { return x - p.by }

type byFunc func(int) int

func (f byFunc) shift(x int) int { return 2 * f(x) }

type bySlice []int

func (s bySlice) shift(x int) int { return x + s[x%len(s)] }

func shiftOf[S shifter](s S) func(int) int { return s.shift }

func shiftThrough[T any, P interface {
	*T
	shifter
}](v T) func(int) int {
	return P(&v).shift
}

var declaredShift = byValue{11}.shift

func receiverForms(r *oracle.Run) {
	value, pointer := byValue{1}, byPointer{2}
	var boxed shifter = &pointer
	var embedding interface{ shifter } = struct{ shifter }{value}
	nested := struct {
		pad int
		*byPointer
	}{0, &pointer}
	promoted := struct{ byPointer }{byPointer{3}}
	far := hidden.New(7)
	calls := 0
	next := func() byValue { calls++; return byValue{calls} }
	funcs := []func(int) int{
		value.shift, (&value).shift, pointer.shift, (pointer.shift), boxed.shift, embedding.shift,
		nested.shift, promoted.shift, struct{ shifter }{value}.shift, (&struct{ byValue }{value}).shift,
		next().shift, next().shift, byFunc(value.shift).shift, bySlice{4, 5}.shift, map[int]byValue{0: {6}}[0].shift,
		declaredShift, shiftOf(value), shiftOf(&value), shiftOf(&pointer), shiftOf(boxed), shiftOf(nested), shiftOf(&promoted),
		shiftThrough(pointer), shiftThrough(value), far.Times, far.Plus, (&far).Times,
	}
	far.Set(300)
	value.by, pointer.by = 100, 200 // only pointer receivers see this
	tabulate(r, funcs...)
}

func partial[T any](f func(T, int) int, first T) func(int) int {
	return func(x int) int { return f(first, x) }
}

func methodExpressions(r *oracle.Run) {
	type promoted struct{ byValue }
	length, width := utf8.RuneLen, image.Rect(1, 0, 9, 2).Dx
	count := bits.OnesCount
	tabulate(r,
		partial(byValue.shift, byValue{1}), partial((*byValue).shift, &byValue{2}), partial((*byPointer).shift, &byPointer{3}),
		partial(shifter.shift, shifter(byValue{4})), partial(promoted.shift, promoted{byValue{5}}),
		func(x int) int { return length(rune(x*100)) + width() + count(uint(x)) },
	)
}

func identity[T any](x T) T { return x }

func second[A, B any](_ A, b B) B { return b }

func inferredInstances(r *oracle.Run) {
	assigned := make([]func(int) int, 1)
	assigned[0] = identity
	returned := func() func(int) int { return identity }
	tabulate(r, identity, identity[int], assigned[0], returned(), partial(second[int8], 1), partial(second, 0.5),
		partial[func(...int) (int, error)](second, nil), partial[interface{ shift(int) int }](second, nil),
		partial[map[string]<-chan image.Point](second, nil), partial(slices.Index, []int{3, 9, 19}))
}

type narrow interface{ ~int8 | ~int16 }

func shadowing[T narrow](step T) func(int) int {
	{
		type T int32
		return func(x int) int { return int(T(x) * T(step*step)) }
	}
}

func blank[_ any, T narrow, _ any]() func(int) int {
	return func(x int) int { return int(T(x * 100)) }
}

type scaler[T narrow, U any] struct{ by T }

func (s scaler[_, _]) scale() func(int) int {
	return func(x int) int { return x * int(s.by*s.by) }
}

func hiddenTypeParameters(r *oracle.Run) {
	tabulate(r, shadowing[int8](100), shadowing[int16](100), blank[string, int8, bool](), blank[bool, int16, bool](),
		scaler[int8, string]{100}.scale(), scaler[int16, bool]{100}.scale())
}

// A wrapping has the same layout whatever T is.
type wrapping[T narrow] struct{}

func (wrapping[T]) shift(x int) int { return int(T(x * 77)) }

func phantomTypeParameters(r *oracle.Run) {
	var short, long shifter = wrapping[int8]{}, wrapping[int16]{}
	tabulate(r, wrapping[int8]{}.shift, wrapping[int16]{}.shift, short.shift, long.shift)
}

var (
	declaredLiteral       = func(x int) int { return x * 3 }
	declaredClosure, _    = func(k int) (func(int) int, bool) { return func(x int) int { return x ^ k }, true }(5)
	declaredInCompositeOf = struct{ f [1]func(int) int }{[...]func(int) int{func(x int) int { return -x }}}
)

func namedResult() (f func(int) int, k int) {
	defer func(g func(int) int) { f, k = g, 9 }(func(x int) int { return x % k })
	return nil, 0
}

func literalsInOddPlaces(r *oracle.Run) {
	deferred, _ := namedResult()
	sent := make(chan func(int) int)
	go func(k int) { sent <- func(x int) int { return x | k } }(8)
	funcs := []func(int) int{declaredLiteral, declaredClosure, declaredInCompositeOf.f[0], deferred, <-sent}
	for k := 0; k < 2; k, funcs = k+1, append(funcs, func(x int) int { return x << k }) {
		funcs = append(funcs, func(x int) int { return x + k })
	}
	for k, v := range slices.All([]any{1, int8(2)}) {
		switch v := v.(type) {
		case int:
			funcs = append(funcs, func(x int) int { return x*v + k })
		case int8:
			funcs = append(funcs, func(x int) int { return x*int(v) + k })
		}
	}
	tabulate(r, funcs...)
}

// The method of type error is declared in no file.
func errorMethodValue(r *oracle.Run) {
	text := errors.New("no source").Error
	tabulate(r, func(x int) int { return int(text()[x]) })
}

func tagged[T any](v any) (own any, isOwn bool) {
	type tag struct{}
	_, isOwn = v.(tag)
	return tag{}, isOwn
}

func localTypesOfInstances(r *oracle.Run) {
	tabulate(r, func(x int) int {
		v, _ := tagged[int](nil)
		if x%2 == 0 {
			v, _ = tagged[string](nil)
		}
		_, ok := tagged[int](v)
		return int(b2i(ok))
	})
}

func plus(k int, seq iter.Seq[int]) iter.Seq[int] {
	return func(yield func(int) bool) {
		for v := range seq {
			if !yield(2*v + k) {
				return
			}
		}
	}
}

// Closures of one function that call each other are not recursion.
func deepAdapters(r *oracle.Run) {
	tabulate(r, func(x int) (total int) {
		for v := range plus(1, plus(2, plus(3, plus(4, plus(5, plus(6, plus(7, slices.Values([]int{x, 1})))))))) {
			total += v
		}
		return total
	})
}

func stringAsBytes(r *oracle.Run) {
	text := " \t añejo\u00a0 "
	tabulate(r, func(x int) (hash int) {
		for _, c := range []byte(strings.TrimSpace(text[x:])) {
			hash = 31*hash + int(c)
		}
		return hash
	})
}
