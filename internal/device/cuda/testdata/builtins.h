// What NVRTC declares for a kernel, written for the processor. It has no overload
// that CUDA lacks, and conversions saturate as they do on a card.
#pragma once

#include "signature.h"
#include "thread.h"

#ifdef STANDIN_FUSES
#error "without --fmad=false, a card fuses multiplications and additions"
#endif

#define __global__ __attribute__((visibility("default")))
#define __device__
#define __constant__
#define __shared__ STANDIN_SHARED
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __grid_constant__
#define __align__(n) __attribute__((aligned(n)))

#define threadIdx (standin::self->local)
#define blockIdx (standin::self->group)
#define blockDim (standin::self->size)
#define gridDim (standin::self->groups)

#define BUILTIN static inline

// Groups and warps.

BUILTIN void __syncthreads(int site = __builtin_LINE()) { standin::self->barrier(site, false); }
BUILTIN int __syncthreads_or(int vote, int site = __builtin_LINE()) { return standin::self->barrier(site, vote) != 0; }
BUILTIN void __syncwarp(unsigned mask = ~0u, int site = __builtin_LINE()) { standin::self->exchange(site, mask, 0, 0); }
BUILTIN unsigned __ballot_sync(unsigned mask, int vote, int site = __builtin_LINE()) { return standin::self->exchange(site, mask, vote, 0).ballot; }

namespace standin {
template <class T> T shuffle(int site, unsigned mask, T v, unsigned source) {
	unsigned long long bits = 0;
	__builtin_memcpy(&bits, &v, sizeof v);
	bits = self->exchange(site, mask, bits, source).value;
	__builtin_memcpy(&v, &bits, sizeof v);
	return v;
}
} // namespace standin

#define SHUFFLES(T)                                                                                 \
	BUILTIN T __shfl_sync(unsigned mask, T v, int lane, int = 32, int site = __builtin_LINE()) {    \
		return standin::shuffle(site, mask, v, lane & 31);                                          \
	}                                                                                               \
	BUILTIN T __shfl_up_sync(unsigned mask, T v, unsigned by, int = 32, int site = __builtin_LINE()) { \
		unsigned lane = standin::self->index % 32;                                                  \
		return standin::shuffle(site, mask, v, lane < by % 32 ? lane : lane - by % 32);             \
	}
SHUFFLES(int) SHUFFLES(unsigned) SHUFFLES(long long) SHUFFLES(unsigned long long) SHUFFLES(float) SHUFFLES(double)

// Atomics. A fiber is never interrupted.

#define ATOMIC(name, T, value) BUILTIN T name(T *p, T v) { T old = *p; *p = value; return old; }
#define ATOMICS(T)                                                                                  \
	ATOMIC(atomicAdd, T, (T)((unsigned long long)old + v)) ATOMIC(atomicExch, T, v)                 \
	BUILTIN T atomicCAS(T *p, T expected, T v) { T old = *p; if (old == expected) *p = v; return old; }
#define ORDERED_ATOMICS(T)                                                                          \
	ATOMIC(atomicMin, T, v < old ? v : old) ATOMIC(atomicMax, T, v > old ? v : old)                 \
	ATOMIC(atomicAnd, T, old & v) ATOMIC(atomicOr, T, old | v) ATOMIC(atomicXor, T, old ^ v)
ATOMICS(int) ATOMICS(unsigned) ATOMICS(unsigned long long)
ORDERED_ATOMICS(int) ORDERED_ATOMICS(unsigned) ORDERED_ATOMICS(long long) ORDERED_ATOMICS(unsigned long long)

namespace standin {
BUILTIN float flush(float x) { return __builtin_fabsf(x) < 0x1p-126f ? __builtin_copysignf(0, x) : x; }
} // namespace standin
ATOMIC(atomicAdd, float, standin::flush(standin::flush(old) + standin::flush(v)))
#if __CUDA_ARCH__ >= 600
ATOMIC(atomicAdd, double, old + v)
#endif

// Bits.

#define REINTERPRET(name, To, From) BUILTIN To name(From x) { return __builtin_bit_cast(To, x); }
REINTERPRET(__float_as_uint, unsigned, float)
REINTERPRET(__uint_as_float, float, unsigned)
REINTERPRET(__float_as_int, int, float)
REINTERPRET(__int_as_float, float, int)
REINTERPRET(__double_as_longlong, long long, double)
REINTERPRET(__longlong_as_double, double, long long)

BUILTIN int __clz(int x) { return x ? __builtin_clz(x) : 32; }
BUILTIN int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
BUILTIN int __popcll(unsigned long long x) { int n = 0; for (; x; x &= x - 1) n++; return n; }
BUILTIN int __popc(unsigned x) { return __popcll(x); }
BUILTIN unsigned long long __brevll(unsigned long long x) { unsigned long long r = 0; for (int i = 0; i < 64; i++) r = r << 1 | (x >> i & 1); return r; }
BUILTIN unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
BUILTIN unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
BUILTIN unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return (unsigned __int128)x * y >> 64; }

// Floats.

#define MATH(name, parameters, ...)                                                                 \
	BUILTIN float name##f(parameters(float)) { return __builtin_##name##f(__VA_ARGS__); }           \
	BUILTIN float name(parameters(float)) { return __builtin_##name##f(__VA_ARGS__); }              \
	BUILTIN double name(parameters(double)) { return __builtin_##name(__VA_ARGS__); }
#define ONE(T) T x
#define TWO(T) T x, T y
#define THREE(T) T x, T y, T z
MATH(sqrt, ONE, x) MATH(fabs, ONE, x) MATH(floor, ONE, x) MATH(ceil, ONE, x) MATH(trunc, ONE, x) MATH(rint, ONE, x) MATH(round, ONE, x)
MATH(copysign, TWO, x, y) MATH(fmin, TWO, x, y) MATH(fmax, TWO, x, y) MATH(fma, THREE, x, y, z)

// The entry.

namespace standin {
template <class T> constexpr bool is_pointer = false;
template <class T> constexpr bool is_pointer<T *> = true;

template <class> struct Entry;
template <class... T> struct Entry<void(T...)> {
	static constexpr Parameter parameters[] = {{sizeof(T), is_pointer<T>}..., {}};
	static constexpr Signature signature = {sizeof...(T), parameters};
	template <void (*kernel)(T...), int... i> static void call(void *const *arguments) { kernel(*(T *)arguments[i]...); }
	template <void (*kernel)(T...)> static constexpr auto caller = call<kernel, __integer_pack(sizeof...(T))...>;
};
} // namespace standin

#define STANDIN_ENTRY(kernel)                                                                       \
	extern "C" __attribute__((visibility("default"))) const Signature standin_signature = standin::Entry<decltype(kernel)>::signature; \
	STANDIN_EXPORT(standin::Entry<decltype(kernel)>::caller<kernel>)

#undef BUILTIN
#undef SHUFFLES
#undef ATOMIC
#undef ATOMICS
#undef ORDERED_ATOMICS
#undef REINTERPRET
#undef MATH
#undef ONE
#undef TWO
#undef THREE
