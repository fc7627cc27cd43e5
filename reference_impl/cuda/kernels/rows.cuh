// Elements, their order keys, and how rows are read and answers written.
//
// A module is compiled for one WIDTH, the bytes in an element, with ITEMS elements to a thread.
// Nothing here is floating point, so CuPy's flush-to-zero cannot touch it.
//
// Every kernel parameter is a pointer or a u64. A position within a row is a u32: rows are short
// enough that a tile past the end still fits. An offset from one row to another is always a u64.

typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

#if WIDTH == 1
typedef unsigned char Raw;
#elif WIDTH == 2
typedef u16 Raw;
#elif WIDTH == 4
typedef u32 Raw;
#else
typedef u64 Raw;
#endif

#if WIDTH == 8
typedef u64 Key;
#else
typedef u32 Key;  // Also holds the bits of one element, or of several narrow ones.
#endif

constexpr int BITS = 8 * WIDTH;
constexpr int PER_WORD = sizeof(Key) / WIDTH;
constexpr Key ONES = Raw(~Raw(0));
constexpr Key SIGN = ONES / 2 + 1;
constexpr u32 ALL_LANES = 0xffffffffu;

__device__ __forceinline__ u32 lane() { return threadIdx.x % 32; }
__device__ __forceinline__ u32 warp() { return threadIdx.x / 32; }

template <typename T>
__device__ __forceinline__ T lesser(T a, T b) { return b < a ? b : a; }

// The keys of keys.py, from two of its facts: the key of zero, and the bits of +inf (0 for integers).
struct Code {
    static constexpr int DROP_SIGN = 8 * sizeof(Key) - BITS + 1;
    Key zero, positive, slope, base, infinite, nan;
    Key last;  // An element that none comes after. Past the end of a row, it loses ties too.

    __device__ __forceinline__ Code(u64 zero_key, u64 infinity) {
        bool descending = zero_key & 1;
        zero = Key(zero_key);
        positive = infinity ? SIGN - 1 : ONES;
        slope = descending ? Key(1) : ~Key(0);
        base = descending ? ~Key(0) : Key(ONES + 1);
        infinite = infinity ? Key(infinity) << DROP_SIGN : ~Key(0);
        nan = descending ? 0 : ONES;
        last = infinity && descending ? SIGN | Key(infinity) : zero ^ ONES;
    }

    __device__ __forceinline__ Key key(Key raw) const {
        Key number = raw > positive ? raw * slope + base : raw ^ zero;
        return Key(raw << DROP_SIGN) > infinite ? nan : number;
    }
};

constexpr int VECTOR = ITEMS * WIDTH < 16 ? ITEMS : 16 / WIDTH;  // Elements in one load.
constexpr int VECTORS = ITEMS / VECTOR;

struct alignas(VECTOR * WIDTH) Vector {
    Key words[VECTOR / PER_WORD];
};

// A thread's elements, still packed, so that nothing waits for a load before it must.
struct Items {
    Vector vectors[VECTORS];

    __device__ __forceinline__ Key operator[](int i) const {
        return vectors[i / VECTOR].words[i % VECTOR / PER_WORD] >> (i % PER_WORD * BITS) & ONES;
    }
};

// How far item `i` lies from the thread's first, if its vectors are `stride` apart.
__device__ __forceinline__ u32 item_offset(u32 i, u32 stride) {
    return i / VECTOR * stride + i % VECTOR;
}

struct Row {
    const Raw* elements;
    const u32* origin;  // Each element's index in the input, or null if that is its position.
    u32 n;

    __device__ __forceinline__ Row(const Raw* x, const u32* origins, u64 length, u64 row)
        : elements(x + row * length), origin(origins ? origins + row * length : nullptr), n(length) {}

    __device__ __forceinline__ u32 index(u32 at) const { return origin && at < n ? origin[at] : at; }

    __device__ __forceinline__ Key element(u32 at, const Code& code) const {
        return at < n ? Key(elements[at]) : code.last;
    }

    // `first` and `stride` are multiples of VECTOR. Past the end, items are `code.last`.
    __device__ __forceinline__ Items load(u32 first, u32 stride, const Code& code) const {
        Items items;
        bool whole = n % VECTOR == 0 || first + item_offset(ITEMS - 1, stride) < n;
        if (whole && u64(elements) % sizeof(Vector) == 0) {
            Vector padding;
#pragma unroll
            for (Key& word : padding.words) word = code.last * (~Key(0) / ONES);
#pragma unroll
            for (int v = 0; v < VECTORS; v++) {
                u32 at = first + v * stride;
                items.vectors[v] = padding;
                if (at < n) items.vectors[v] = *reinterpret_cast<const Vector*>(elements + at);
            }
        } else {
#pragma unroll
            for (int i = 0; i < ITEMS; i++) {
                Key& word = items.vectors[i / VECTOR].words[i % VECTOR / PER_WORD];
                Key raw = element(first + item_offset(i, stride), code);
                word = i % PER_WORD ? word | raw << (i % PER_WORD * BITS) : raw;
            }
        }
        return items;
    }
};

// One job of a launch in which each row is cut into `parts` of `span` elements, whole tiles.
struct Part {
    u32 row, number, start, end;

    __device__ __forceinline__ Part(u32 job, u64 n, u64 parts, u64 span)
        : row(job / u32(parts)), number(job % u32(parts)), start(number * span),
          end(lesser(n, start + span)) {}
};

// One row of the outputs: ranks `k - picked` to `k - 1`. Any of the three arrays may be null.
struct Answer {
    Raw* values;
    u32* narrow;
    u64* wide;
    u64 row;
    u32 k, picked;

    __device__ __forceinline__ bool has_indices() const { return narrow || wide; }
    __device__ __forceinline__ u32 first() const { return k - picked; }
    __device__ __forceinline__ bool wants(u32 rank) const { return rank - first() < picked; }

    __device__ __forceinline__ void put(u32 rank, Key raw, u32 index) const {
        u64 slot = row * picked + (rank - first());
        if (values) values[slot] = Raw(raw);
        if (narrow) narrow[slot] = index;
        if (wide) wide[slot] = index;
    }
};

// The parameters that most kernels start and end with.
#define INPUT const Raw* x, const u32* origins, u64 n, u64 zero_key, u64 infinity
#define OUTPUT u64 k, u64 picked, Raw* values, u32* narrow, u64* wide
#define ANSWER(row) Answer{values, narrow, wide, row, u32(k), u32(picked)}
