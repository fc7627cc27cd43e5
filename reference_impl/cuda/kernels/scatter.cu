// target[o][indices[o][j][i]][i] = source[o][j][i], or 1 with no source: gradients and masks.
// The indices along an axis are distinct, so no two threads write one element.

extern "C" __global__ void __launch_bounds__(32 * WARPS)
scatter(const u64* indices, const Raw* source, u64 count, u64 picked, u64 n, u64 inner, Raw* target) {
    u64 at = u64(blockIdx.x) * blockDim.x + threadIdx.x;
    if (at >= count) return;
    u64 outer = at / (picked * inner), column = inner == 1 ? 0 : at % inner;
    target[(outer * n + indices[at]) * inner + column] = source ? source[at] : Raw(1);
}
