// One pass of a segmented radix sort, lowest digit first, for rows of any length.
//
// `table` is from count_parts and scan_parts. A block moves one part of a row, a tile at a time.
// Each tile is sorted first, so that neighbouring threads write to neighbouring places.

static_assert(THREADS == DIGITS, "each thread keeps the next place of one digit");

extern "C" __global__ void __launch_bounds__(THREADS, 3)
distribute(INPUT, u64 parts, u64 span, u64 shift, const u32* table, OUTPUT) {
    __shared__ u32 moves[DIGITS];  // From a place in the sorted tile to one in the row, modulo 2^32.
    Code code(zero_key, infinity);
    Part part(blockIdx.x, n, parts, span);
    Row row(x, origins, n, part.row);
    Answer answer = ANSWER(part.row);
    u32 total, next = scan_block(table[line_of(part.row, parts, parts) + threadIdx.x], total);
    next += table[line_of(part.row, parts, part.number) + threadIdx.x];
    for (u32 start = part.start; start < part.end; start += TILE) {
        Tile tile(row, start, lesser(TILE, part.end - start), ITEMS, answer.has_indices());
        Run run = tile.sort_by(code, shift);
        moves[threadIdx.x] = next - run.start;
        next += run.size;
        __syncthreads();
        for (u32 place = threadIdx.x; place < tile.size; place += THREADS) {
            Key raw = sorted_raws[place];
            u32 rank = place + moves[digit_of(code.key(raw), shift)];
            if (answer.wants(rank)) answer.put(rank, raw, tile.indexed ? sorted_indices[place] : 0);
        }
    }
}
