// What AVX2 and AVX-512 share. Where compilers do not find the one instruction that does
// a job, it is named in assembly, which unlike their builtins is the same for all of them.

#define X86
// Instructions that AVX-512 dropped reach only the 16 registers of "x".
#ifdef __AVX512VL__
#define AVX512
#define REG "v"
#define ROUND "vrndscale"
#else
#define REG "x"
#define ROUND "vround"
#endif
#define ASM1_IN(R, T, text, a) ({ T r_; __asm__(text " %1, %0" : "=" R(r_) : R(a)); r_; })
#define ASM1(T, text, a) ASM1_IN(REG, T, text, a)
#define ASM2(T, text, a, b) ({ T r_; __asm__(text " %2, %1, %0" : "=" REG(r_) : REG(a), REG(b)); r_; })
#define ASM_LOAD(text, p, bytes) ({ vi32 r_; __asm__(text " %1, %0" : "=" REG(r_) : "m"(BYTES_AT(p, bytes))); r_; })

#define FLOAT_INSTRUCTIONS(F, P) \
	INLINE v##F lesser_##F(v##F a, v##F b) { return ASM2(v##F, "vmin" P, a, b); } \
	INLINE v##F greater_##F(v##F a, v##F b) { return ASM2(v##F, "vmax" P, a, b); } \
	INLINE v##F vfma_##F(v##F a, v##F b, v##F c) { __asm__("vfmadd231" P " %2, %1, %0" : "+" REG(c) : REG(a), REG(b)); return c; } \
	INLINE v##F vsqrt_##F(v##F a) { return ASM1(v##F, "vsqrt" P, a); } \
	INLINE v##F vroundeven_##F(v##F a) { return ASM1(v##F, ROUND P " $8,", a); } \
	INLINE v##F vfloor_##F(v##F a) { return ASM1(v##F, ROUND P " $9,", a); } \
	INLINE v##F vceil_##F(v##F a) { return ASM1(v##F, ROUND P " $10,", a); } \
	INLINE v##F vtrunc_##F(v##F a) { return ASM1(v##F, ROUND P " $11,", a); }
FLOAT_INSTRUCTIONS(f32, "ps")
FLOAT_INSTRUCTIONS(f64, "pd")

// A shift by whole bytes, as a shuffle: those have a unit of their own. An index from 128 up gives a zero.
#define DROPPED(j, n) (i32)((0x8080808003020100 + j % 4 * 0x04040404) >> 8 * n)
#define drop_bytes(a, n) ASM2(vi32, "vpshufb", a, ((vi32){EACH_i32(DROPPED, n)}))
INLINE vi64 sext(hi32 a) { return ASM1(vi64, "vpmovsxdq", a); }
INLINE vi64 zext(hi32 a) { return ASM1(vi64, "vpmovzxdq", a); }
INLINE vf64 fext(hi32 a) { return ASM1(vf64, "vcvtps2pd", a); }
INLINE vf64 stof_i32_f64(hi32 a) { return ASM1(vf64, "vcvtdq2pd", a); }
INLINE hi32 fround_half(vf64 a) { return ASM1(hi32, "vcvtpd2ps", a); }
INLINE hi32 ftos_half(vf64 a) { return ASM1(hi32, "vcvttpd2dq", a); }
INLINE vi32 ftos_f32_i32(vf32 a) { return ASM1(vi32, "vcvttps2dq", a); }

INLINE vi32 vmins_i32(vi32 a, vi32 b) { return ASM2(vi32, "vpminsd", a, b); }
INLINE vi32 vmaxs_i32(vi32 a, vi32 b) { return ASM2(vi32, "vpmaxsd", a, b); }
INLINE vi32 vminu_i32(vi32 a, vi32 b) { return ASM2(vi32, "vpminud", a, b); }
INLINE vi32 vmaxu_i32(vi32 a, vi32 b) { return ASM2(vi32, "vpmaxud", a, b); }
INLINE vi32 mul_low16(vi32 a, vi32 b) { return ASM2(vi32, "vpmullw", a, b); }
INLINE vi32 mul_short(vi32 a, vi32 b) { return ASM2(vi32, "vpmaddwd", a, b); }
INLINE vi64 mul_u32(vi64 a, vi64 b) { return ASM2(vi64, "vpmuludq", a, b); }
INLINE vi64 mul_i32(vi64 a, vi64 b) { return ASM2(vi64, "vpmuldq", a, b); }
#define OF_HALVES(name, instruction, V, ORDER) INLINE vi32 name##_halves(vi32 a, vi32 b) { return ASM2(vi32, instruction, a, b); }
INLINE vi32 sext_short(hi32 a) { return ASM1(vi32, "vpmovsxwd", a); }
INLINE vi32 zext_short(hi32 a) { return ASM1(vi32, "vpmovzxwd", a); }

INLINE vi32 load_u8(const char *p) { return ASM_LOAD("vpmovzxbd", p, LANES); }
INLINE vi32 load_i8(const char *p) { return ASM_LOAD("vpmovsxbd", p, LANES); }
INLINE vi32 load_u16(const char *p) { return ASM_LOAD("vpmovzxwd", p, 2 * LANES); }
INLINE vi32 load_i16(const char *p) { return ASM_LOAD("vpmovsxwd", p, 2 * LANES); }
INLINE vi32 load_short_u8(const char *p) { return ASM_LOAD("vpmovzxbw", p, 2 * LANES); }
INLINE vi32 load_short_i8(const char *p) { return ASM_LOAD("vpmovsxbw", p, 2 * LANES); }

// A store that goes round the cache, and so does not first read what it replaces. p is aligned.
#define STREAM(p, v) __asm__("vmovntdq %1, %0" : "=m"(BYTES_AT(p, sizeof(vi32))) : REG(v))
#define END_STREAMS() __asm__ volatile("sfence" ::: "memory")

// Two or four vectors of narrow elements, as one store. Packing works within each 16 bytes.
#define PACK_HALVES(a, b, mask) ASM2(vi32, "vpackusdw", a & mask, b & mask)
#define DEALT(j, n, hands) j % (n / hands) * hands + j / (n / hands)
INLINE void store_packed_2(char *p, vi32 a, vi32 b) {
	const vi64 all = (vi64)PACK_HALVES(a, b, 0xffff);
	store_i64(p, SHUFFLE(vi64, all, all, EACH_i64(DEALT, LANES / 2, 2)));
}
INLINE void store_packed_4(char *p, vi32 a, vi32 b, vi32 c, vi32 d) {
	const vi32 all = ASM2(vi32, "vpackuswb", PACK_HALVES(a, b, 0xff), PACK_HALVES(c, d, 0xff));
	store_i32(p, SHUFFLE(vi32, all, all, EACH_i32(DEALT, LANES, 4)));
}
