// As much of CUDA C++ as the kernels use, for a host compiler. scheduler.cpp runs the threads.

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))

typedef unsigned long long Word;
enum Meeting { EXIT, SHUFFLE, VOTE, WARP_BARRIER, BLOCK_BARRIER };
struct Dim {
    unsigned x;
};

extern "C" {
__attribute__((const)) Dim host_dimension(int which);
// Wait for the warp or the block. Returns lane `source`'s value, or the warp's votes.
Word host_meet(Meeting meeting, int line, unsigned mask, Word value, unsigned source);
void host_atomic_add(unsigned* address, unsigned value);
}

#define threadIdx host_dimension(0)
#define blockIdx host_dimension(1)
#define blockDim host_dimension(2)
#define gridDim host_dimension(3)

#define __syncthreads() host_meet(BLOCK_BARRIER, __LINE__, ~0u, 0, 0)
#define __syncwarp() host_meet(WARP_BARRIER, __LINE__, ~0u, 0, 0)
#define __ballot_sync(mask, vote) unsigned(host_meet(VOTE, __LINE__, mask, bool(vote), 0))
#define __any_sync(mask, vote) (__ballot_sync(mask, vote) != 0)
#define __shfl_sync(mask, value, lane) decltype(+(value))(host_meet(SHUFFLE, __LINE__, mask, value, lane))
#define __shfl_up_sync(mask, value, by) \
    __shfl_sync(mask, value, threadIdx.x % 32 - (threadIdx.x % 32 < (by) ? 0 : (by)))
#define atomicAdd host_atomic_add

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __clz(int bits) { return bits ? __builtin_clz(bits) : 32; }

// A parameter's kind: 0 for a number, else the size of what it points to, negated if it is const.
template <typename T> struct Kind;
template <> struct Kind<Word> { static constexpr int value = 0; };
template <typename T> struct Kind<T*> { static constexpr int value = sizeof(T); };
template <typename T> struct Kind<const T*> { static constexpr int value = -int(sizeof(T)); };

template <auto kernel> struct Launcher;
template <typename... Parameters, void (*kernel)(Parameters...)>
struct Launcher<kernel> {
    __attribute__((no_sanitize("thread"))) static int describe(int* kinds) {
        ((*kinds++ = Kind<Parameters>::value), ...);
        return sizeof...(Parameters);
    }
    struct Call {  // Braces evaluate their arguments in order.
        Call(Parameters... arguments) { kernel(arguments...); }
    };
    __attribute__((no_sanitize("thread"))) static void run(const Word* words) {
        Call{Parameters(*words++)...};
    }
};

// A module's only variables are its shared memory. The linker marks where they lie.
extern "C" __attribute__((visibility("hidden"))) char __bss_start[], _end[];

#define EXPORT(kernel)                                                                     \
    extern "C" int describe_##kernel(int* kinds) { return Launcher<kernel>::describe(kinds); } \
    extern "C" void run_##kernel(const Word* words) { Launcher<kernel>::run(words); }
#define EXPORT_SHARED extern "C" char* shared_bound(int upper) { return upper ? _end : __bss_start; }
