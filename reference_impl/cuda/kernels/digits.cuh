// Eight-bit digits of keys, and prefix sums. Every thread of the warp or block must call these.

constexpr int DIGITS = 256;

__device__ __forceinline__ u32 digit_of(Key key, int shift) { return u32(key >> shift) % DIGITS; }

// The sum of `value` over the lanes before this one.
__device__ __forceinline__ u32 scan_warp(u32 value, u32& total) {
    u32 sum = value;
#pragma unroll
    for (u32 distance = 1; distance < 32; distance *= 2) {
        u32 earlier = __shfl_up_sync(ALL_LANES, sum, distance);
        if (lane() >= distance) sum += earlier;
    }
    total = __shfl_sync(ALL_LANES, sum, 31);
    return sum - value;
}

__shared__ u32 warp_totals[32];

// The sum of `value` over the threads before this one.
__device__ __forceinline__ u32 scan_block(u32 value, u32& total) {
    u32 sum = scan_warp(value, total);
    if (blockDim.x == 32) return sum;
    if (!lane()) warp_totals[warp()] = total;
    __syncthreads();
    u32 of_warp = lane() < blockDim.x / 32 ? warp_totals[lane()] : 0;
    __syncthreads();  // The next call writes them again.
    return sum + __shfl_sync(ALL_LANES, scan_warp(of_warp, total), warp());
}

// A table of counts is u32[rows][parts + 1][DIGITS]. Once scanned, line p of a row counts each
// digit in the parts before p, so its last line holds the totals.
__device__ __forceinline__ u64 line_of(u64 row, u64 parts, u64 part) {
    return (row * (parts + 1) + part) * DIGITS;
}
