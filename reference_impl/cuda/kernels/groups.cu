// A shortlist for long rows, from one read that costs the same on any data.
//
// Cut a row into groups of neighbours, and order the groups stably by their least keys. The first
// k elements of the row all lie in the first k groups.

// `1 << log_lanes` neighbouring lanes read one group, ITEMS elements each.
extern "C" __global__ void __launch_bounds__(32 * WARPS)
group_minima(INPUT, u64 parts, u64 log_lanes, u64 groups, Raw* minima) {
    Code code(zero_key, infinity);
    Part part(blockIdx.x, n, parts, 32 * WARPS * ITEMS);
    u32 lanes = 1u << log_lanes, member = threadIdx.x & (lanes - 1);
    u32 start = part.start + (threadIdx.x - member) * ITEMS;
    Items items = Row(x, origins, n, part.row).load(start + member * VECTOR, lanes * VECTOR, code);
    Key least = ONES;
#pragma unroll
    for (int i = 0; i < ITEMS; i++) least = lesser(least, code.key(items[i]));
    for (u32 distance = 1; distance < lanes; distance *= 2) {
        least = lesser(least, __shfl_sync(ALL_LANES, least, lane() ^ distance));
    }
    if (!member && start < n) minima[part.row * groups + (start / ITEMS >> log_lanes)] = Raw(least);
}

// Copy out each row's `chosen` groups, which are in index order. A short last group is padded.
extern "C" __global__ void __launch_bounds__(32 * WARPS)
gather_groups(INPUT, u64 parts, u64 log_size, const u32* chosen, OUTPUT) {
    Code code(zero_key, infinity);
    Part part(blockIdx.x, k, parts, 32 * WARPS);
    Row row(x, origins, n, part.row);
    u32 slot = part.start + threadIdx.x;
    if (slot >= part.end) return;
    u32 group = chosen[part.row * (k >> log_size) + (slot >> log_size)];
    u32 at = group << log_size | (slot & ((1u << log_size) - 1));
    ANSWER(part.row).put(slot, row.element(at, code), row.index(at));
}
