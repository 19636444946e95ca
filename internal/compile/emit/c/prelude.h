typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;
typedef char *ptr;

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif
#define INTERNAL static __attribute__((noinline))
#define ALIGNED __attribute__((aligned(16)))

#define VECTOR(T, lanes) typedef T T##x##lanes __attribute__((vector_size(sizeof(T) * lanes)))
#define AT(T, p) ((struct __attribute__((packed)) { T at; } *)(p))->at
#define BYTES(p, n) (*(char(*)[n])(p))
#define CAST(To, From, x) (union { From from; To to; }){x}.to
#define CONVERT(T, x) __builtin_convertvector(x, T)
// The compiler must not take the lanes from the register instead.
#define SPILL(p, T, x) AT(T, p) = x; __asm__("" : "+m"(BYTES(p, sizeof(T))))
#define CAS(T, p, old, new) ({ T r_ = old; __atomic_compare_exchange_n((T *)p, &r_, new, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED); r_; })
#ifdef __clang__
#define IF_CLANG(then, otherwise) then
#define SHUFFLE(I, x, y, ...) __builtin_shufflevector(x, y, __VA_ARGS__)
#else
#define IF_CLANG(then, otherwise) otherwise
#define SHUFFLE(I, x, y, ...) __builtin_shuffle(x, y, (I){__VA_ARGS__})
#endif

// Where compilers do not find the one instruction that does a job, it is named in
// assembly, which unlike their builtins is the same for all of them.
#define ASM(T, text, out, ...) ({ T r_; __asm__(text : out(r_) : __VA_ARGS__); r_; })
#define ASM_VOLATILE(T, text, out, ...) ({ T r_; __asm__ volatile(text : out(r_) : __VA_ARGS__); r_; })
