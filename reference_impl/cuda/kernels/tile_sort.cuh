// One stable pass of a radix sort, over a tile that a block holds in registers.
//
// Elements travel as their own bits, and keys are worked out again for each pass. So zeros keep
// their signs and NaNs their payloads, with nothing to gather at the end.

constexpr u32 THREADS = 32 * WARPS;
constexpr u32 TILE = THREADS * ITEMS;
constexpr u32 OWN_DIGITS = DIGITS / THREADS;

__shared__ __align__(16) u16 tallies[WARPS][DIGITS];
__shared__ Raw sorted_raws[TILE];
__shared__ u32 sorted_indices[TILE];

// The lanes that hold the same digit as this one.
__device__ __forceinline__ u32 peers_of(u32 digit) {
    u32 peers = ALL_LANES;
#pragma unroll
    for (u32 bit = 1; bit < DIGITS; bit *= 2) {
        bool set = digit & bit;
        u32 lanes = __ballot_sync(ALL_LANES, set);
        peers &= set ? lanes : ~lanes;
    }
    return peers;
}

// Where a thread's own digits start in the sorted tile, and how many elements have them.
struct Run {
    u32 start, size;
};

// Turn each warp's count of each digit into the place of the first of them.
__device__ __forceinline__ Run scan_tallies() {
    u32 first = threadIdx.x * OWN_DIGITS, size = 0, total;
#pragma unroll
    for (u32 i = 0; i < OWN_DIGITS * WARPS; i++) size += tallies[i % WARPS][first + i / WARPS];
    u32 start = scan_block(size, total), place = start;
#pragma unroll
    for (u32 i = 0; i < OWN_DIGITS * WARPS; i++) {
        u16& tally = tallies[i % WARPS][first + i / WARPS];
        u32 own = tally;
        tally = place;
        place += own;
    }
    return {start, size};
}

// Each warp holds a run of `32 * rounds` neighbours, 32 to a round.
struct Tile {
    Key raws[ITEMS];
    u32 indices[ITEMS];
    u32 size, rounds;
    bool indexed;

    __device__ __forceinline__ u32 place(int i) const { return (warp() * rounds + i) * 32 + lane(); }

    __device__ __forceinline__ Tile(Row row, u32 start, u32 size, u32 rounds, bool indexed)
        : size(size), rounds(rounds), indexed(indexed) {
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            bool real = i < rounds && place(i) < size;
            raws[i] = real ? row.elements[start + place(i)] : 0;
            indices[i] = real && row.origin ? row.origin[start + place(i)] : start + place(i);
        }
    }

    // Leave the tile in `sorted_raws` and `sorted_indices`, to be read after a barrier.
    // Places past `size` get the last digit, so they stay at the end.
    __device__ __forceinline__ Run sort_by(const Code& code, int shift) const {
        u16* own = tallies[warp()];
        u32 marks[ITEMS];  // The digit, above the rank among this warp's elements that have it.
        for (u32 digit = lane(); digit < DIGITS; digit += 32) own[digit] = 0;
        __syncwarp();
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            if (i >= rounds) break;
            u32 digit = place(i) < size ? digit_of(code.key(raws[i]), shift) : DIGITS - 1;
            u32 peers = peers_of(digit), rank = own[digit] + __popc(peers & ((1u << lane()) - 1));
            __syncwarp();  // Every peer has read the tally before the last of them moves it on.
            if (peers >> lane() == 1) own[digit] = rank + 1;
            __syncwarp();
            marks[i] = digit << 16 | rank;
        }
        __syncthreads();  // Past here, no thread is still reading the last sorted tile either.
        Run run = scan_tallies();
        __syncthreads();
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            if (i >= rounds) break;
            u32 to = own[marks[i] >> 16] + (marks[i] & 0xffff);
            sorted_raws[to] = Raw(raws[i]);
            if (indexed) sorted_indices[to] = indices[i];
        }
        return run;
    }

    __device__ __forceinline__ void take_sorted() {
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            if (i >= rounds) break;
            raws[i] = sorted_raws[place(i)];
            if (indexed) indices[i] = sorted_indices[place(i)];
        }
    }
};
