// CUDA's blocks and threads on one host thread. Each CUDA thread has a stack of its own, and runs until it
// reaches a barrier or a shuffle. What would be undefined on a card is a fault, which ends the launch.

#include <setjmp.h>
#include <ucontext.h>

using u32 = unsigned int;

struct Index {
    u32 x, y;
};
Index threadIdx, blockIdx, blockDim, gridDim;

namespace threads {

constexpr u32 LANES = 32, MOST = 512;

enum State { READY, AT_SHUFFLE, AT_BARRIER, DONE };

struct Thread {
    State state;
    float offered, received;
    u32 partner;
    // Jumps, since swapping contexts costs a system call.
    jmp_buf start, paused;
    bool has_stack;
    alignas(16) char stack[32 << 10];
};

Thread all[MOST];
jmp_buf scheduler;
void (*kernel)();
const char* fault;
// Counts barriers and blocks. Accesses within one phase have no order.
unsigned long phase, first_phase_of_block;

// Only for a CUDA thread.
[[noreturn]] void fail(const char* message) {
    fault = message;
    _longjmp(scheduler, 1);
}

void pause(State state) {
    all[threadIdx.x].state = state;
    if (!_setjmp(all[threadIdx.x].paused)) _longjmp(scheduler, 1);
}

void thread_main() {
    _setjmp(all[threadIdx.x].start);
    kernel();
    all[threadIdx.x].state = DONE;
    _longjmp(scheduler, 1);
}

[[gnu::noinline]] void resume(u32 index) {
    Thread& thread = all[threadIdx.x = index];
    if (_setjmp(scheduler)) return;
    if (thread.has_stack) _longjmp(thread.state == READY ? thread.start : thread.paused, 1);
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = thread.stack;
    context.uc_stack.ss_size = sizeof thread.stack;
    makecontext(&context, thread_main, 0);
    thread.has_stack = true;
    setcontext(&context);
}

u32 count(State state, u32 first, u32 among) {
    u32 found = 0;
    for (u32 index = first; index < first + among; index++) found += all[index].state == state;
    return found;
}

// Up to the next barrier.
void run_warp(u32 first) {
    while (!fault) {
        for (u32 lane = 0; lane < LANES && !fault; lane++) resume(first + lane);
        u32 shuffling = count(AT_SHUFFLE, first, LANES);
        if (fault || shuffling == 0) return;
        if (shuffling < LANES) fault = "only some lanes of a warp reached a shuffle";
        for (u32 at = first; at < first + LANES; at++) all[at].received = all[first + all[at].partner].offered;
    }
}

void run_block() {
    for (u32 index = 0; index < blockDim.x; index++) all[index].state = READY;
    for (first_phase_of_block = ++phase; !fault; phase++) {
        for (u32 first = 0; first < blockDim.x; first += LANES) run_warp(first);
        u32 waiting = count(AT_BARRIER, 0, blockDim.x);
        if (fault || waiting == 0) return;
        if (waiting < blockDim.x) fault = "only some threads of a block reached a barrier";
    }
}

// The fault, if there was one.
const char* run_grid(void (*work)(), Index grid, u32 threads) {
    if (threads == 0 || threads > MOST || threads % LANES) return "a block must be 1 to 16 whole warps";
    if (grid.x == 0 || grid.x >> 31 || grid.y == 0 || grid.y >> 16) return "the grid is outside CUDA's limits";
    kernel = work, fault = nullptr, gridDim = grid, blockDim = {threads, 1};
    for (blockIdx.y = 0; blockIdx.y < grid.y; blockIdx.y++) {
        for (blockIdx.x = 0; blockIdx.x < grid.x && !fault; blockIdx.x++) run_block();
    }
    return fault;
}

} // namespace threads

void __syncthreads() { threads::pause(threads::AT_BARRIER); }

float __shfl_xor_sync(u32 lanes, float value, u32 other) {
    if (lanes != ~0u) threads::fail("only whole warps may shuffle");
    threads::Thread& thread = threads::all[threadIdx.x];
    thread.offered = value;
    thread.partner = (threadIdx.x ^ other) % threads::LANES;
    threads::pause(threads::AT_SHUFFLE);
    return thread.received;
}
