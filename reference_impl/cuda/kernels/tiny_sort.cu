// Rows too short to fill a warp. Each thread counts the elements that come before its own.

extern "C" __global__ void __launch_bounds__(32 * WARPS) rank_in_threads(INPUT, u64 rows, OUTPUT) {
    u32 rows_in_block = blockDim.x / u32(n), nth_row = threadIdx.x / u32(n), at = threadIdx.x % u32(n);
    u64 number = u64(blockIdx.x) * rows_in_block + nth_row;
    if (nth_row >= rows_in_block || number >= rows) return;
    Code code(zero_key, infinity);
    Row row(x, origins, n, number);
    Key raw = row.elements[at], own = code.key(raw);
    u32 rank = 0;
    for (u32 other = 0; other < row.n; other++) {
        Key key = code.key(row.elements[other]);
        rank += other < at ? key <= own : key < own;
    }
    Answer answer = ANSWER(number);
    if (answer.wants(rank)) answer.put(rank, raw, row.index(at));
}
