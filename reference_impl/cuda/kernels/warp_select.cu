// Selection for k <= 32, in one read and with no shared memory.
//
// A warp streams through one part of a row, and keeps the best entries so far in order, one to a
// lane. The k-th is the bar. A tile in which no key beats the bar costs one vote.

constexpr u32 TILE = 32 * ITEMS;
constexpr u32 STRIDE = 32 * VECTOR;
constexpr int FEW = 8;  // Up to this many entries cost less inserted singly than merged.

struct Entry {
    Key key;
    u32 at;
};

__device__ __forceinline__ Entry no_entry() { return {ONES, ~0u}; }

__device__ __forceinline__ bool before(Entry a, Entry b) {
#if WIDTH == 8
    return a.key < b.key || (a.key == b.key && a.at < b.at);
#else
    return (u64(a.key) << 32 | a.at) < (u64(b.key) << 32 | b.at);
#endif
}

__device__ __forceinline__ Entry of_lane(Entry entry, u32 source) {
    return {__shfl_sync(ALL_LANES, entry.key, source), __shfl_sync(ALL_LANES, entry.at, source)};
}

// The better or the worse of this lane's entry and that of the lane `distance` away.
__device__ __forceinline__ Entry exchange(Entry own, u32 distance, bool better) {
    Entry other = of_lane(own, lane() ^ distance);
    return before(other, own) == better ? other : own;
}

__device__ __forceinline__ Entry insert(Entry kept, Entry entry) {
    Entry above = of_lane(kept, (lane() + 31) % 32);
    if (!before(entry, kept)) return kept;
    return lane() && before(entry, above) ? above : entry;
}

// The best 32 of `kept`, which is in order, and `offer`, which is not: a bitonic sort and merge.
__device__ __forceinline__ Entry merge(Entry kept, Entry offer) {
#pragma unroll
    for (u32 run = 2; run <= 32; run *= 2) {
#pragma unroll
        for (u32 distance = run / 2; distance; distance /= 2) {
            offer = exchange(offer, distance, !(lane() & distance) != !(lane() & run));
        }
    }
    if (before(offer, kept)) kept = offer;  // The offers now run from worst to best.
#pragma unroll
    for (u32 distance = 16; distance; distance /= 2) {
        kept = exchange(kept, distance, !(lane() & distance));
    }
    return kept;
}

// Remove the first of this lane's live items from `live`, and return it.
__device__ __forceinline__ Entry take_best(const Key (&keys)[ITEMS], u32& live, u32 first) {
    Key key = ONES;
    u32 item = 0;
#pragma unroll
    for (int i = ITEMS - 1; i >= 0; i--) {
        if (live >> i & 1 && keys[i] <= key) key = keys[i], item = i;
    }
    Entry best = live ? Entry{key, first + item_offset(item, STRIDE)} : no_entry();
    live &= ~(1u << item);
    return best;
}

// Lanes offer their items best first, so that the bar soon shuts out the rest of the tile.
__device__ __forceinline__ void admit(
    const Key (&keys)[ITEMS], u32 live, u32 first, u32 k, Entry& kept, Entry& bar
) {
    do {
        Entry offer = take_best(keys, live, first);
        if (k == 1) {
#pragma unroll
            for (u32 distance = 16; distance; distance /= 2) offer = exchange(offer, distance, true);
            kept = bar = offer;
            return;
        }
        u32 passing = __ballot_sync(ALL_LANES, before(offer, bar));
        if (__popc(passing) > FEW) {
            kept = merge(kept, offer);
        } else {
            for (; passing; passing &= passing - 1) {
                kept = insert(kept, of_lane(offer, __ffs(passing) - 1));
            }
        }
        bar = of_lane(kept, k - 1);
        if (!before(offer, bar)) live = 0;
    } while (__any_sync(ALL_LANES, live));
}

// Each job writes its own row of the outputs. A last part of fewer than k ends in padding.
extern "C" __global__ void __launch_bounds__(32 * WARPS, WIDTH == 8 ? 4 : 8)
select_in_warps(INPUT, u64 jobs, u64 parts, u64 span, OUTPUT) {
    u32 job = blockIdx.x * WARPS + warp();
    if (job >= jobs) return;
    Code code(zero_key, infinity);
    Part part(job, n, parts, span);
    Row row(x, origins, n, part.row);
    Entry kept = no_entry(), bar = no_entry();
    Items items = row.load(part.start + lane() * VECTOR, STRIDE, code);
    for (u32 tile = part.start; tile < part.end; tile += TILE) {
        u32 first = tile + lane() * VECTOR, live = (1u << ITEMS) - 1;
        Key keys[ITEMS], least = ONES;
#pragma unroll
        for (int i = 0; i < ITEMS; i++) least = lesser(least, keys[i] = code.key(items[i]));
        if (tile + TILE < part.end) items = row.load(first + TILE, STRIDE, code);
        if (tile != part.start) {  // The bar is from an earlier tile, so it wins ties.
            if (!__any_sync(ALL_LANES, least < bar.key)) continue;
            live = 0;
#pragma unroll
            for (int i = 0; i < ITEMS; i++) live |= u32(keys[i] < bar.key) << i;
        }
        admit(keys, live, first, k, kept, bar);
    }
    Answer answer = ANSWER(job);
    if (answer.wants(lane())) answer.put(lane(), row.element(kept.at, code), row.index(kept.at));
}
