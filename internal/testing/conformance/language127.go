//go:build go1.27

package conformance

// What Go 1.27 added to the language.

import (
	"math/rand/v2"

	"github.com/throng/throng/internal/testing/conformance/hidden"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func go127Cases() []Case {
	return []Case{
		agrees("GenericMethodCalls", genericMethodCalls),
		agrees("GenericMethodValues", genericMethodValues),
		agrees("GenericMethodExpressions", genericMethodExpressions),
		agrees("GenericMethodPanic", genericMethodPanic),
		agrees("PromotedKeysAndInference", promotedKeysAndInference),
	}
}

type factor struct{ by int }

func (f factor) wrap[T narrow](x int) int { return int(T(x * f.by)) }

func (f *factor) add[T any](x T, to func(T) int) int { return f.by + to(x) }

func (f *factor) offset[T ~int](x T) T { return x + T(f.by) }

func (f factor) closure[T narrow]() func(int) int {
	return func(x int) int { return int(T(x*f.by)) + 1 }
}

type twoStep[A narrow] struct{ by A }

func (s twoStep[A]) wrap[B narrow](x int) int { return int(A(x*77)*s.by) + int(B(x*99)) }

func (s *twoStep[A]) closure[B narrow]() func(int) int {
	return func(x int) int { return s.wrap[B](x) + 1 }
}

func (s twoStep[A]) value[B narrow]() func(int) int { return s.wrap[B] }

func (twoStep[_]) shiftOf[S shifter](s S) func(int) int { return s.shift }

func (s twoStep[A]) at[I ~int](list []A, i I) A { return list[i] * s.by }

func genericMethodCalls(r *oracle.Run) {
	f, embedding := factor{90}, struct{ *twoStep[int8] }{&twoStep[int8]{3}}
	tabulate(r,
		func(x int) int {
			return f.wrap[int8](x) + f.wrap[int16](x) + f.add(float32(x), func(v float32) int { return int(v) })
		},
		func(x int) int {
			return embedding.wrap[int8](x) - embedding.wrap[int16](x) + embedding.closure[int16]()(x)
		},
		func(x int) int { own := factor{x}; scale := own.wrap[int8]; return scale(100) + own.offset(x) },
		func(x int) int { return int(rand.New(rand.NewPCG(1, uint64(x))).N(int16(1000))) },
	)
}

func genericMethodValues(r *oracle.Run) {
	f, short, long := factor{90}, twoStep[int8]{3}, twoStep[int16]{5}
	embedding, far := struct{ *factor }{&f}, hidden.New(70)
	funcs := []func(int) int{
		f.wrap[int8], f.wrap[int16], (&f).wrap[int8], f.offset[int], f.offset, embedding.wrap[int8], embedding.offset,
		f.closure[int8](), f.closure[int16](),
		short.wrap[int8], short.wrap[int16], long.wrap[int8], short.closure[int16](), long.closure[int8](),
		short.value[int8](), short.value[int16](), long.value[int8](),
		short.shiftOf(byValue{1}), long.shiftOf(&byPointer{2}), long.shiftOf(struct{ *byPointer }{&byPointer{3}}),
		far.Wrap[int8], far.Wrap[int16], far.Offset,
	}
	f.by, short.by = 7, 9 // only pointer receivers see this
	far.Set(11)
	tabulate(r, funcs...)
}

func genericMethodExpressions(r *oracle.Run) {
	type embedding struct{ factor }
	tabulate(r,
		partial(factor.wrap[int8], factor{90}), partial(factor.wrap[int16], factor{90}), partial((*factor).wrap[int8], &factor{91}),
		partial((*factor).offset[int], &factor{2}), partial[*factor]((*factor).offset, &factor{3}), partial(embedding.wrap[int8], embedding{factor{92}}),
		partial(twoStep[int8].wrap[int16], twoStep[int8]{3}), partial(twoStep[int16].wrap[int16], twoStep[int16]{3}),
	)
}

func genericMethodPanic(r *oracle.Run) {
	list, out := []int8{1, 2, 3}, make([]int8, 4)
	r.For(len(out), func(i int) { out[i] = twoStep[int8]{2}.at(list, i) })
	r.WantPanic()
}

func promotedKeysAndInference(r *oracle.Run) {
	type embedding struct {
		byValue
		f func(int) int
	}
	e := embedding{by: 5, f: identity}
	tabulate(r, e.shift, e.f, byFunc(identity), func(x int) int { return embedding{by: x}.shift(1) })
}
