// Runs a grid on one host thread: a fiber for each CUDA thread, and one block after another.
//
// Kernels are compiled with the compiler's sanitizer hooks, and those are answered here. So every
// access to memory is checked against the launch's arrays, and against the barriers since the last.

#include <setjmp.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <vector>

#include "cuda.h"

namespace {

constexpr unsigned MOST_THREADS = 1024, STACK = 1 << 15, MANY = 0xffff;

struct Fiber {
    jmp_buf resume;
    bool started;
    Meeting meeting;
    int line;
    Word value;
} fibers[MOST_THREADS];

alignas(64) char stacks[MOST_THREADS][STACK];
jmp_buf scheduler, failure;
char message[200];
unsigned dimensions[4], &thread = dimensions[0], &block = dimensions[1], &threads = dimensions[2];
void (*body)(const Word*);
const Word* arguments;
Word posted[32];
unsigned votes;

[[noreturn]] void fail(const char* what) {
    snprintf(message, sizeof message, "%s (block %u, thread %u)", what, block, thread);
    for (Fiber& fiber : fibers) fiber.started = false;
    _longjmp(failure, 1);
}

// ---- Memory

struct Array {
    Word start, size;
    Word* owners;  // For each element of an output, the one thread of the grid that may touch it.
    int itemsize;
};
std::vector<Array> arrays;

Word* zeros(Word count) {  // Only the pages that are touched take memory.
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    return (Word*)mmap(nullptr, count * sizeof(Word), PROT_READ | PROT_WRITE, flags, -1, 0);
}

struct Access {
    Word time;
    unsigned short thread, warp;
};
enum Use { READ, WRITE, ATOMIC };
struct Byte {
    Access last[3];
} shared_bytes[48 << 10];
Word shared_start, shared_size, now = 1, block_started, block_met, warp_met[32];

// Only barriers order memory. CUDA promises no such thing of a shuffle or a vote.
bool is_behind(Access access) {
    return access.time < block_met || access.thread == thread ||
           (access.warp == thread / 32 && access.time < warp_met[thread / 32]);
}

void touch_shared(Byte& byte, Use use) {
    if (use != WRITE && byte.last[WRITE].time < block_started) fail("read of unwritten shared memory");
    for (Use other : {READ, WRITE, ATOMIC}) {
        if ((other != use || use == WRITE) && !is_behind(byte.last[other])) fail("race in shared memory");
    }
    Access &last = byte.last[use], own = {now, (unsigned short)thread, (unsigned short)(thread / 32)};
    if (!is_behind(last)) own.thread = MANY, own.warp = last.warp == own.warp ? own.warp : MANY;
    last = own;
}

void touch(const void* pointer, Word size, Use use) {
    Word address = Word(pointer);
    if (address - Word(stacks[thread]) < STACK) return;
    if (address - shared_start < shared_size) {
        for (Word i = 0; i < size; i++) touch_shared(shared_bytes[address - shared_start + i], use);
        return;
    }
    for (Array& array : arrays) {
        Word offset = address - array.start;
        if (offset >= array.size || offset + size > array.size) continue;
        if (!array.owners) return use == READ ? void() : fail("write to an input");
        Word &owner = array.owners[offset / array.itemsize], own = Word(block) * threads + thread + 1;
        if (owner && owner != own) fail("race in global memory");
        owner = own;
        return;
    }
    fail("access out of bounds");
}

// ---- Threads

void live() {
    for (;;) {
        body(arguments);
        host_meet(EXIT, 0, ~0u, 0, 0);
    }
}

__attribute__((noinline)) void step() {
    if (_setjmp(scheduler)) return;
    Fiber& fiber = fibers[thread];
    if (fiber.started) _longjmp(fiber.resume, 1);
    fiber.started = true;
    ucontext_t context;  // Only to start: switching contexts makes a system call, and jumps do not.
    getcontext(&context);
    context.uc_stack.ss_sp = stacks[thread];
    context.uc_stack.ss_size = STACK;
    makecontext(&context, live, 0);
    setcontext(&context);
}

bool together(const Fiber& a, const Fiber& b) { return a.meeting == b.meeting && a.line == b.line; }

// Run a warp until it exits or waits for its block.
void run_warp(unsigned warp) {
    for (Fiber* lanes = fibers + 32 * warp;;) {
        for (thread = 32 * warp; thread < 32 * warp + 32; thread++) step();
        votes = 0;
        for (unsigned lane = 0; lane < 32; lane++) {
            thread = 32 * warp + lane;
            if (!together(lanes[lane], lanes[0])) fail("the lanes of a warp do not meet");
            posted[lane] = lanes[lane].value;
            votes |= unsigned(posted[lane] & 1) << lane;
        }
        if (lanes->meeting == EXIT || lanes->meeting == BLOCK_BARRIER) return;
        if (lanes->meeting == WARP_BARRIER) warp_met[warp] = ++now;
    }
}

void run_block() {
    block_started = ++now;
    do {
        block_met = ++now;
        for (unsigned warp = 0; warp < threads / 32; warp++) {
            run_warp(warp);
            if (!together(fibers[32 * warp], fibers[0])) fail("the warps of a block do not meet");
        }
    } while (fibers[0].meeting != EXIT);
}

}  // namespace

extern "C" {

Dim host_dimension(int which) { return {dimensions[which]}; }

Word host_meet(Meeting meeting, int line, unsigned mask, Word value, unsigned source) {
    if (mask != ~0u || source >= 32) fail("only whole warps can meet");
    Fiber& fiber = fibers[thread];
    fiber.meeting = meeting, fiber.line = line, fiber.value = value;
    if (!_setjmp(fiber.resume)) _longjmp(scheduler, 1);
    return meeting == VOTE ? votes : posted[source];
}

void host_atomic_add(unsigned* address, unsigned value) {
    touch(address, sizeof value, ATOMIC);
    *address += value;
}

// Run blocks `first` and up. Returns null, or what went wrong.
const char* host_launch(
    void (*run)(const Word*), char* (*shared_bound)(int), unsigned first, unsigned blocks,
    unsigned block_size, int count, const Word* words, const Word* sizes, const int* kinds
) {
    body = run, arguments = words, threads = block_size, dimensions[3] = blocks;
    shared_start = Word(shared_bound(0)), shared_size = shared_bound(1) - shared_bound(0);
    if (shared_size > sizeof shared_bytes / sizeof(Byte)) return "over 48 KiB of shared memory";
    for (Array& array : arrays) {
        if (array.owners) munmap(array.owners, array.size / array.itemsize * sizeof(Word));
    }
    arrays.clear();
    for (int writable = 1; writable >= 0; writable--) {  // An output may lie inside an input.
        for (int i = 0; i < count; i++) {
            if (!sizes[i] || (kinds[i] > 0) != writable) continue;
            Word* owners = writable ? zeros(sizes[i] / kinds[i]) : nullptr;
            if (owners == MAP_FAILED) return "the host is out of memory";
            arrays.push_back({words[i], sizes[i], owners, kinds[i]});
        }
    }
    if (_setjmp(failure)) return message;
    for (block = first; block < blocks; block++) run_block();
    return nullptr;
}

#define HOOKS(size)                                                      \
    void __tsan_read##size(void* address) { touch(address, size, READ); } \
    void __tsan_write##size(void* address) { touch(address, size, WRITE); }
HOOKS(1) HOOKS(2) HOOKS(4) HOOKS(8) HOOKS(16)
void __tsan_read_range(void* address, Word size) { touch(address, size, READ); }
void __tsan_write_range(void* address, Word size) { touch(address, size, WRITE); }
void __tsan_init() {}
void __ubsan_handle_out_of_bounds(void*, void*) { fail("index out of bounds"); }
void __ubsan_handle_shift_out_of_bounds(void*, void*, void*) { fail("shift out of range"); }
void __ubsan_handle_type_mismatch_v1(void*, void*) { fail("misaligned access"); }
}
