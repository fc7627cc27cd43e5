// A row of up to TILE elements, sorted by one block with one read and one write.

extern "C" __global__ void __launch_bounds__(THREADS, 3) sort_in_blocks(INPUT, OUTPUT) {
    Code code(zero_key, infinity);
    Answer answer = ANSWER(blockIdx.x);
    u32 rounds = (u32(n) + THREADS - 1) / THREADS;
    Tile tile(Row(x, origins, n, blockIdx.x), 0, n, rounds, answer.has_indices());
#pragma unroll 1
    for (int shift = 0; shift < BITS; shift += 8) {
        if (shift) tile.take_sorted();
        tile.sort_by(code, shift);
        __syncthreads();
    }
    for (u32 rank = answer.first() + threadIdx.x; rank < answer.k; rank += THREADS) {
        answer.put(rank, sorted_raws[rank], tile.indexed ? sorted_indices[rank] : 0);
    }
}
