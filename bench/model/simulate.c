/* The pipeline simulators, which simulation.py loads. Every access is assumed to hit the L1 cache.
 * Each takes `count` executed instructions as indices into `costs`, with the address of each one's
 * first access (or 0). For each it stores the cycles by which it advanced the clock in `delays`,
 * and the reason in `causes`. It returns the total cycles, or -1 if allocation fails. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* Registers are numbered from 1, and 0 ends a list: x0-x30 and sp, then v0-v31, then the flags. */
enum { FIRST_VECTOR = 33, FLAGS = 65, REGISTER_COUNT = 66, MAX_OPERANDS = 8, MAX_OPERATIONS = 64 };
enum { INTEGER, MULTIPLY, DIVIDE, VECTOR, LOAD, STORE, BRANCH, UNIT_COUNT };
enum { NO_STALL, OPERAND, PAIRING, BUSY_UNIT, MULTI_CYCLE, ALIGNMENT, STORE_FORWARDING };

/* The same layout as Cost in simulation.py. */
typedef struct cost {
    uint8_t reads[MAX_OPERANDS], address_reads[MAX_OPERANDS], writes[MAX_OPERANDS];
    int accumulator, base_writeback, access_bytes;
    int unit, latency, accumulator_latency;
    int issue_cycles, is_half_width, needs_slot_0; /* in-order cores */
    int dispatch_half_slots;                       /* out-of-order cores */
    uint16_t operations[MAX_OPERATIONS];           /* port masks; 0 ends the list */
} cost;

typedef long simulator(const cost *costs, const uint32_t *indices, const uint32_t *addresses,
                       long count, bool is_older_core, int32_t *delays, uint8_t *causes);
simulator simulate_in_order, simulate_out_of_order;

static long get_max(long a, long b)
{
    return a > b ? a : b;
}

/* True if an access of `size` bytes touches more aligned blocks than its size requires. */
static bool crosses_boundary(uint32_t address, int size, int boundary)
{
    return size && ((int)(address % boundary) + size - 1) / boundary > (size - 1) / boundary;
}

/* Cortex-A53 and A55 */

typedef struct in_order_state {
    long ready[REGISTER_COUNT], accumulator_ready[REGISTER_COUNT];
    bool is_loaded[REGISTER_COUNT]; /* an integer register whose last writer was a load */
} in_order_state;

static bool blocks_on_a53(const cost *load, const cost *other)
{
    return load->unit == LOAD &&
           (other->unit == STORE || (other->unit == VECTOR && load->writes[0] >= FIRST_VECTOR));
}

static bool can_pair(const cost *first, const cost *second, bool is_a53)
{
    if (second->needs_slot_0)
        return false;
    if (first->unit == second->unit)
        return first->is_half_width && second->is_half_width;
    return !is_a53 || !(blocks_on_a53(first, second) || blocks_on_a53(second, first));
}

static long get_operand_cycle(const in_order_state *state, const cost *current, bool is_a53)
{
    long cycle = state->accumulator_ready[current->accumulator];
    for (const uint8_t *operand = current->address_reads; *operand; operand++)
        cycle = get_max(cycle, state->ready[*operand] - (state->is_loaded[*operand] && !is_a53));
    /* Store data is needed one cycle late; an ALU receives a load's result one cycle early. */
    bool is_simple = current->unit == INTEGER && current->latency == 1;
    for (const uint8_t *operand = current->reads; *operand; operand++) {
        bool is_early = current->unit == STORE || (is_simple && state->is_loaded[*operand]);
        cycle = get_max(cycle, state->ready[*operand] - is_early);
    }
    return cycle;
}

/* Two instructions a cycle. A multi-cycle instruction in slot 0 pairs in its last cycle. */
long simulate_in_order(const cost *costs, const uint32_t *indices, const uint32_t *addresses,
                       long count, bool is_a53, int32_t *delays, uint8_t *causes)
{
    in_order_state state = {0};
    const cost *unpaired = NULL;
    long last_issue_cycle = -1, divider_ready = 0;
    for (long i = 0; i < count; i++) {
        const cost *current = &costs[indices[i]];
        int penalty =
            crosses_boundary(addresses[i], current->access_bytes, current->unit == LOAD ? 8 : 16);
        int cycles = current->issue_cycles + penalty;
        bool is_divide = current->unit == DIVIDE;
        long slot_cycle = last_issue_cycle + !(unpaired && can_pair(unpaired, current, is_a53));
        long unit_cycle = get_max(slot_cycle, is_divide ? divider_ready : 0);
        long start = get_max(unit_cycle, get_operand_cycle(&state, current, is_a53));
        long end = is_divide ? start : start + cycles - 1;
        if (is_divide)
            divider_ready = start + cycles;
        delays[i] = (int32_t)(end - last_issue_cycle);
        causes[i] = start > unit_cycle                          ? OPERAND
                    : unit_cycle > slot_cycle                   ? BUSY_UNIT
                    : penalty                                   ? ALIGNMENT
                    : end > start                               ? MULTI_CYCLE
                    : unpaired && slot_cycle > last_issue_cycle ? PAIRING
                                                                : NO_STALL;
        unpaired = end == last_issue_cycle ? NULL : current;
        last_issue_cycle = end;
        for (const uint8_t *operand = current->writes; *operand; operand++) {
            bool is_immediate = *operand == FLAGS && current->unit == INTEGER;
            state.ready[*operand] = start + (is_immediate ? 0 : current->latency + penalty);
            state.accumulator_ready[*operand] = start + current->accumulator_latency + penalty;
            state.is_loaded[*operand] = current->unit == LOAD && *operand < FIRST_VECTOR;
        }
        if (current->base_writeback) {
            state.ready[current->base_writeback] = start + cycles;
            state.is_loaded[current->base_writeback] = false;
        }
    }
    return last_issue_cycle + 1;
}

/* Cortex-A72 and A76 */

enum { WINDOW_SIZE = 128, MAX_VECTOR_QUEUE_SIZE = 32, STORE_TABLE_SIZE = 4096 };
enum { MAX_CYCLES_PER_INSTRUCTION = 256 };
/* Bits of a port mask, as in out_of_order.py. IS_STORE_ADDRESS operations do not wait for data. */
enum { L0 = 1 << 4, L1 = 1 << 5, SA = 1 << 6, S = 1 << 7, IS_STORE_ADDRESS = 1 << 15 };

typedef struct store_record {
    long address, size, data_cycle;
} store_record;

typedef struct out_of_order_state {
    long ready[REGISTER_COUNT], accumulator_ready[REGISTER_COUNT];
    long retire_cycles[WINDOW_SIZE], vector_issue_cycles[MAX_VECTOR_QUEUE_SIZE];
    store_record stores[STORE_TABLE_SIZE]; /* the last store to each 8-byte granule */
    uint16_t busy_ports[];                 /* by cycle */
} out_of_order_state;

/* Returns the first cycle from `cycle` on in which one of `ports` is free, and reserves it. */
static long reserve_port(out_of_order_state *state, unsigned ports, long cycle)
{
    unsigned free_ports;
    while (!(free_ports = ports & ~(unsigned)(IS_STORE_ADDRESS | state->busy_ports[cycle])))
        cycle++;
    state->busy_ports[cycle] |= free_ports & -free_ports;
    return cycle;
}

/* The first cycle in which a load can issue, given the earlier stores that overlap it. */
static long get_forwarding_cycle(const out_of_order_state *state, long address, long size)
{
    long cycle = 0;
    for (long granule = address / 8; granule <= (address + size - 1) / 8; granule++) {
        const store_record *store = &state->stores[granule % STORE_TABLE_SIZE];
        if (store->address >= address + size || address >= store->address + store->size)
            continue;
        bool is_forwarded = (address - store->address) % (size < 8 ? size : 8) == 0 &&
                            store->size * 2 >= (size < 16 ? size : 16);
        cycle = get_max(cycle, store->data_cycle + (is_forwarded ? 2 : 7));
    }
    return cycle;
}

/* Stores the operations that a misaligned access adds in `operations`, which must be zeroed. */
static void list_alignment_operations(const cost *current, uint32_t address, bool is_a72,
                                      uint16_t *operations)
{
    int size = current->access_bytes;
    bool needs_split = size >= 16 && address % 4 && !is_a72;
    if (current->unit == LOAD && (needs_split || crosses_boundary(address, size, 64))) {
        int count = is_a72 || address % 4 == 0 ? 1 : (size + 15) / 16;
        for (int i = 0; i < count; i++)
            operations[i] = is_a72 ? L0 : L0 | L1;
    } else if (current->unit == STORE && crosses_boundary(address, size, 16)) {
        operations[0] = IS_STORE_ADDRESS | (is_a72 ? SA : L0 | L1);
        operations[1] = is_a72 ? 0 : S;
    }
}

/* In-order dispatch into a finite window, then the earliest free cycle of an eligible port. */
long simulate_out_of_order(const cost *costs, const uint32_t *indices, const uint32_t *addresses,
                           long count, bool is_a72, int32_t *delays, uint8_t *causes)
{
    out_of_order_state *state =
        calloc(1, sizeof *state + (count + 1) * MAX_CYCLES_PER_INSTRUCTION * sizeof(uint16_t));
    if (!state)
        return -1;
    const long half_slots_per_cycle = is_a72 ? 6 : 8, vector_queue_size = is_a72 ? 16 : 32;
    long dispatch = 0 /* in half slots */, last_retire = 0, vector_count = 0;
    for (long i = 0; i < count; i++) {
        const cost *current = &costs[indices[i]];
        long address = addresses[i], size = current->access_bytes;
        long *retire_cycle = &state->retire_cycles[i % WINDOW_SIZE];
        long *queue_cycle = &state->vector_issue_cycles[vector_count % vector_queue_size];
        long entry_cycle = get_max(*retire_cycle, current->unit == VECTOR ? *queue_cycle : 0);
        dispatch =
            get_max(dispatch + current->dispatch_half_slots, entry_cycle * half_slots_per_cycle);
        long dispatch_cycle = dispatch / half_slots_per_cycle, address_cycle = dispatch_cycle;
        for (const uint8_t *operand = current->address_reads; *operand; operand++)
            address_cycle = get_max(address_cycle, state->ready[*operand]);
        long operand_cycle = get_max(address_cycle, state->accumulator_ready[current->accumulator]);
        /* A lane load needs its destination only for the final merge. */
        int slack = current->unit == LOAD ? current->latency - 2 - is_a72 : 0;
        for (const uint8_t *operand = current->reads; *operand; operand++)
            operand_cycle = get_max(operand_cycle, state->ready[*operand] - slack);
        long start = operand_cycle;
        if (address && current->unit == LOAD)
            start = get_max(start, get_forwarding_cycle(state, address, size));

        uint16_t alignment_operations[MAX_OPERANDS] = {0};
        list_alignment_operations(current, addresses[i], is_a72, alignment_operations);
        const uint16_t *lists[] = {current->operations, alignment_operations};
        long first = -1, last = start;
        for (int list = 0; list < 2; list++) {
            for (const uint16_t *ports = lists[list]; *ports; ports++) {
                long cycle =
                    reserve_port(state, *ports, *ports & IS_STORE_ADDRESS ? address_cycle : start);
                first = first < 0 ? cycle : first;
                last = get_max(last, cycle);
            }
        }
        int latency = current->latency + (current->unit == LOAD && alignment_operations[0]);
        long finish = get_max(first + latency, last + 1);
        if (current->unit == VECTOR) {
            *queue_cycle = last;
            vector_count++;
        }
        for (const uint8_t *operand = current->writes; *operand; operand++) {
            state->ready[*operand] = finish;
            state->accumulator_ready[*operand] = finish - (latency - current->accumulator_latency);
        }
        if (current->base_writeback)
            state->ready[current->base_writeback] = address_cycle + 1;
        if (address && current->unit == STORE)
            for (long granule = address / 8; granule <= (address + size - 1) / 8; granule++)
                state->stores[granule % STORE_TABLE_SIZE] = (store_record){address, size, start};

        delays[i] = (int32_t)get_max(finish - last_retire, 0);
        causes[i] = start > operand_cycle     ? STORE_FORWARDING
                    : alignment_operations[0] ? ALIGNMENT
                    : !delays[i]              ? NO_STALL
                    : first > start           ? BUSY_UNIT
                    : start > dispatch_cycle  ? OPERAND
                                              : NO_STALL;
        *retire_cycle = last_retire = get_max(last_retire, finish);
    }
    free(state);
    return last_retire;
}
