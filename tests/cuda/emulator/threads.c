/* Each thread is a fibre that runs until it meets others. A warp runs all the way to the block's
 * next barrier before another starts, in an order that keeps changing, so that a missing barrier
 * gives different results with different seeds. */
#include "emulator.h"

#include "base/random.h"

#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    WARP = 32,
    MOST_THREADS = 1024,
    MOST_ARGUMENT_BYTES = 4096,
    MOST_SHARED_BYTES = 256 << 10,
    STACK_BYTES = 128 << 10,
};

/* The compiler must assume nothing about what survives a call that switches fibres. */
#if __has_attribute(noipa)
#define OPAQUE static __attribute__((noipa))
#else
#define OPAQUE static __attribute__((noinline))
#endif

typedef enum { AT_END, AT_BLOCK_MEETING, AT_WARP_MEETING } Stop;

typedef struct {
    void *resume[5]; /* for __builtin_longjmp, which sanitizers leave alone and which is quick */
    bool started;
    Stop stop;
    int site;
    uint32_t brought, received;
    unsigned source;
} Fibre;

EmulatedThread emulated;
uint64_t (*emulated_shared)[];

static Fibre fibres[MOST_THREADS];
static void *scheduler[5];
static const EmulatedKernel *running;
static _Alignas(16) char argument_copy[MOST_ARGUMENT_BYTES];
static Random order;

OPAQUE void jump(void **to) {
    __builtin_longjmp(to, 1);
}

OPAQUE void stop_at(Stop stop, int site) {
    Fibre *fibre = &fibres[emulated.thread.x];
    fibre->stop = stop;
    fibre->site = site;
    if (!__builtin_setjmp(fibre->resume))
        jump(scheduler);
}

void emulator_meet_block(int site) {
    stop_at(AT_BLOCK_MEETING, site);
}

uint32_t emulator_meet_warp(int site, uint32_t value, unsigned source) {
    Fibre *fibre = &fibres[emulated.thread.x];
    fibre->brought = value;
    fibre->source = source % WARP;
    stop_at(AT_WARP_MEETING, site);
    return fibre->received;
}

static void serve(void) {
    for (;;) {
        running->run(argument_copy);
        stop_at(AT_END, 0);
    }
}

/* Memory with a page after it and one before it that cannot be touched. */
static char *guarded(size_t bytes) {
    size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, bytes, PROT_READ | PROT_WRITE) != 0)
        emulator_fault("no memory");
    return pages + page;
}

/* Stacks start at different offsets, or their tops would all share a few sets of the cache. */
OPAQUE void start(unsigned thread) {
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = guarded(STACK_BYTES);
    context.uc_stack.ss_size = STACK_BYTES - thread % 64 * 320;
    makecontext(&context, serve, 0);
    fibres[thread].started = true;
    setcontext(&context);
}

OPAQUE void run_thread(unsigned thread) {
    emulated.thread.x = thread;
    if (__builtin_setjmp(scheduler))
        return;
    if (fibres[thread].started)
        jump(fibres[thread].resume);
    start(thread);
}

/* A random order of `count` things: from any of them on, forwards or backwards. */
typedef struct {
    size_t first, stride, count;
} Turns;

static Turns draw_turns(size_t count) {
    uint64_t bits = random_bits(&order);
    return (Turns){(bits >> 1) % count, bits & 1 ? 1 : count - 1, count};
}

static size_t turn(Turns turns, size_t i) {
    return (turns.first + i * turns.stride) % turns.count;
}

static void expect_together(const Fibre *a, const Fibre *b) {
    if (a->stop != b->stop || a->site != b->site)
        emulator_fault("%s: threads %td and %td do not meet: they wait at lines %d and %d",
                       running->name, a - fibres, b - fibres, a->site, b->site);
}

static void run_warp(unsigned first) {
    Fibre *lanes = fibres + first;
    do {
        Turns turns = draw_turns(WARP);
        for (size_t i = 0; i < WARP; i++)
            run_thread(first + (unsigned)((turns.first + i * turns.stride) % WARP));
        for (size_t i = 0; i < WARP; i++) {
            expect_together(lanes, lanes + i);
            lanes[i].received = lanes[lanes[i].source].brought;
        }
    } while (lanes->stop == AT_WARP_MEETING);
}

static void run_block(size_t shared_bytes) {
    size_t warps = emulated.block_size.x / WARP;
    memset(emulated_shared, 0xff, shared_bytes);
    do {
        Turns turns = draw_turns(warps);
        for (size_t i = 0; i < warps; i++)
            run_warp((unsigned)turn(turns, i) * WARP);
        for (size_t i = 1; i < warps; i++)
            expect_together(fibres, fibres + i * WARP);
    } while (fibres->stop != AT_END);
}

static void expect_device_addresses(const EmulatedKernel *kernel) {
    for (size_t at = 0; at + sizeof(uintptr_t) <= kernel->argument_bytes; at += sizeof(uintptr_t)) {
        uintptr_t word;
        memcpy(&word, argument_copy + at, sizeof word);
        if (emulator_is_host_address(word))
            emulator_fault("%s: byte %zu of the argument points to the host", kernel->name, at);
    }
}

bool emulator_launch(const EmulatedKernel *kernel, Index3 grid, Index3 block, size_t shared_bytes,
                     const void *argument, const void *stream) {
    static char *shared_end;
    if (grid.x < 1 || grid.x > INT32_MAX || grid.y < 1 || grid.y > UINT16_MAX || block.x < 1 ||
        block.x > MOST_THREADS || block.x > kernel->most_threads ||
        shared_bytes > MOST_SHARED_BYTES || kernel->argument_bytes > MOST_ARGUMENT_BYTES)
        return false;
    if (grid.z != 1 || block.y != 1 || block.z != 1 || block.x % WARP != 0)
        emulator_fault("%s: only flat grids of whole warps are emulated", kernel->name);
    if (!shared_end) {
        shared_end = guarded(MOST_SHARED_BYTES) + MOST_SHARED_BYTES;
        order = random_seeded(emulator_setting("EMULATED_ORDER", 0), 0);
    }
    emulator_trace("launch %s %u %u %zu\n", kernel->name, grid.x, grid.y, (size_t)stream);
    memcpy(argument_copy, argument, kernel->argument_bytes);
    if (!emulator_setting("EMULATED_UNIFIED", 0))
        expect_device_addresses(kernel);
    running = kernel;
    emulated = (EmulatedThread){.block_size = block, .grid_size = grid};
    emulated_shared = (void *)(shared_end - (shared_bytes + 7) / 8 * 8);
    emulator_expose_memory(true);
    Turns turns = draw_turns((size_t)grid.x * grid.y);
    for (size_t i = 0; i < turns.count; i++) {
        emulated.block.x = (unsigned)(turn(turns, i) % grid.x);
        emulated.block.y = (unsigned)(turn(turns, i) / grid.x);
        run_block(shared_bytes);
    }
    emulator_expose_memory(false);
    return true;
}
