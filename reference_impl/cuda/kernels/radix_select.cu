// Radix select: fix the k-th key a digit at a time, then copy out the first k in index order.
//
// Candidates are counted, never buffered, so any number may share a digit. Slots come from prefix
// sums, and atomics only count, so the answer does not depend on timing.

// What is known of the k-th key.
struct Cut {
    Key prefix, mask;
    u32 need;  // How many of the keys that match the prefix are among the first k.
    u32 size;  // How many match it.
};

// Add to `cut` the digit in which the `need`-th counted key falls. Each warp does so for itself.
__device__ __forceinline__ u32 narrow_cut(Cut& cut, const u32* counts, int shift) {
    constexpr int OWN = DIGITS / 32;
    u32 own[OWN], sum = 0, total;
#pragma unroll
    for (int i = 0; i < OWN; i++) sum += own[i] = counts[lane() * OWN + i];
    u32 passed = scan_warp(sum, total), digit = 0, need = 0, size = 0;
    u32 holder = 31 - __clz(__ballot_sync(ALL_LANES, passed < cut.need));
#pragma unroll
    for (int i = 0; i < OWN; i++) {
        if (passed < cut.need) digit = lane() * OWN + i, need = cut.need - passed, size = own[i];
        passed += own[i];
    }
    digit = __shfl_sync(ALL_LANES, digit, holder);
    cut.need = __shfl_sync(ALL_LANES, need, holder);
    cut.size = __shfl_sync(ALL_LANES, size, holder);
    cut.prefix |= Key(digit) << shift;
    cut.mask |= Key(DIGITS - 1) << shift;
    return digit;
}

__shared__ __align__(16) u32 bins[DIGITS];

// Count in `bins` one digit of the part's keys that match the cut.
__device__ __forceinline__ void count(Row row, Part part, const Code& code, Cut cut, int shift) {
    for (u32 digit = threadIdx.x; digit < DIGITS; digit += blockDim.x) bins[digit] = 0;
    __syncthreads();
    for (u32 tile = part.start + warp() * 32 * ITEMS; tile < part.end; tile += blockDim.x * ITEMS) {
        u32 first = tile + lane() * VECTOR, left = part.end - lesser(first, part.end);
        Items items = row.load(first, 32 * VECTOR, code);
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            Key key = code.key(items[i]);
            if ((key & cut.mask) == cut.prefix && item_offset(i, 32 * VECTOR) < left) {
                atomicAdd(&bins[digit_of(key, shift)], 1u);
            }
        }
    }
    __syncthreads();
}

// Write the part's share of the first k, given how many keys below the cut and at it came before.
// If one rank is picked, write only the k-th, for which the cut must be a whole key.
__device__ __forceinline__ void collect(
    Row row, Part part, const Code& code, Cut cut, u32 below_before, u32 tied_before, Answer answer
) {
    bool only_kth = answer.picked < answer.k;
    for (u32 tile = part.start; tile < part.end; tile += blockDim.x * ITEMS) {
        u32 first = tile + threadIdx.x * ITEMS, below = 0, tied = 0, total;
        Items items = row.load(first, VECTOR, code);
#pragma unroll
        for (int i = 0; i < ITEMS; i++) {
            Key key = code.key(items[i]) & cut.mask;
            below |= u32(key < cut.prefix) << i;
            tied |= u32(key == cut.prefix) << i;
        }
        u32 sums = scan_block(__popc(below) | __popc(tied) << 16, total);  // A tile is under 2^16.
        u32 ties = tied_before + (sums >> 16);
        u32 slot = below_before + (sums & 0xffff) + lesser(ties, cut.need);
        below_before += total & 0xffff;
        tied_before += total >> 16;
        if (ties >= cut.need || (only_kth && ties + __popc(tied) < cut.need)) tied = 0;
        for (u32 rest = only_kth ? tied : below | tied; rest; rest &= rest - 1) {
            u32 i = __ffs(rest) - 1;
            if (tied >> i & 1 && ++ties > cut.need) continue;
            if (only_kth && ties < cut.need) continue;
            answer.put(only_kth ? answer.k - 1 : slot++, row.elements[first + i], row.index(first + i));
        }
    }
}

// One block, of any number of warps, does all for one row. Later reads come from the cache.
extern "C" __global__ void __launch_bounds__(1024) select_in_blocks(INPUT, OUTPUT) {
    Code code(zero_key, infinity);
    Part part(blockIdx.x, n, 1, n);
    Row row(x, origins, n, part.row);
    Cut cut = {0, 0, u32(k), u32(n)};
    for (int shift = BITS - 8; shift >= 0 && (picked < k || cut.need < cut.size); shift -= 8) {
        count(row, part, code, cut, shift);
        narrow_cut(cut, bins, shift);
        __syncthreads();  // The next count clears the bins.
    }
    collect(row, part, code, cut, 0, 0, ANSWER(part.row));
}

// A row that is split among blocks has a table of counts for each digit, the highest first. Every
// block works the cut out again from the tables so far, so blocks never wait for each other.
__device__ __forceinline__ Cut replay(
    const u32* tables, int known, Part part, u64 parts, u32 k, u32& below_before, u32& tied_before
) {
    Cut cut = {0, 0, k, 0};
    u32 below = 0;
    for (int pass = 0; pass < known; pass++, tables += line_of(gridDim.x / u32(parts), parts, 0)) {
        const u32* earlier = tables + line_of(part.row, parts, part.number);
        u32 digit = narrow_cut(cut, tables + line_of(part.row, parts, parts), BITS - 8 - 8 * pass);
        for (u32 lower = lane(); lower < digit; lower += 32) below += earlier[lower];
        tied_before = earlier[digit];
    }
    scan_warp(below, below_before);
    return cut;
}

// Fill each part's line of `table`. The radix sort uses this too, with no digit known.
extern "C" __global__ void __launch_bounds__(DIGITS)
count_parts(INPUT, u64 parts, u64 span, u64 k, const u32* tables, u64 known, u64 shift, u32* table) {
    Part part(blockIdx.x, n, parts, span);
    u32 below, tied;
    Cut cut = replay(tables, known, part, parts, k, below, tied);
    count(Row(x, origins, n, part.row), part, Code(zero_key, infinity), cut, shift);
    table[line_of(part.row, parts, part.number) + threadIdx.x] = bins[threadIdx.x];
}

// Scan a table down its parts. A block takes 32 digits of a row, and each warp a run of parts.
extern "C" __global__ void __launch_bounds__(1024) scan_parts(u32* table, u64 parts) {
    __shared__ u32 run_totals[32][32];
    constexpr u32 BLOCKS = DIGITS / 32;
    u32* column = table + line_of(blockIdx.x / BLOCKS, parts, 0) + blockIdx.x % BLOCKS * 32 + lane();
    u32 warps = blockDim.x / 32, run = (u32(parts) + warps - 1) / warps, sum = 0;
    u32 start = warp() * run, end = lesser(start + run, u32(parts));
    for (u32 part = start; part < end; part++) sum += column[part * DIGITS];
    run_totals[warp()][lane()] = sum;
    __syncthreads();
    sum = 0;
    for (u32 earlier = 0; earlier < warp(); earlier++) sum += run_totals[earlier][lane()];
    for (u32 part = start; part < end; part++) {
        u32 own = column[part * DIGITS];
        column[part * DIGITS] = sum;
        sum += own;
    }
    if (warp() == warps - 1) column[parts * DIGITS] = sum;
}

extern "C" __global__ void __launch_bounds__(DIGITS)
collect_parts(INPUT, u64 parts, u64 span, const u32* tables, OUTPUT) {
    Part part(blockIdx.x, n, parts, span);
    u32 below, tied = 0;
    Cut cut = replay(tables, WIDTH, part, parts, k, below, tied);
    Row row(x, origins, n, part.row);
    collect(row, part, Code(zero_key, infinity), cut, below, tied, ANSWER(part.row));
}
