/* Shared by both QEMU plugins. Debian 12 ships QEMU's plugin interface without its header, so it is
 * declared here for PLUGIN_API_VERSION 1 (before QEMU 9), 2 (until 11.0) or 7 (from 11.1). */
#ifndef FOVEA_MODEL_PLUGIN_H
#define FOVEA_MODEL_PLUGIN_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef PLUGIN_API_VERSION
#define PLUGIN_API_VERSION 1
#endif

struct qemu_plugin_tb;
struct qemu_plugin_insn;
typedef void execution_callback(unsigned cpu, void *data);
typedef void memory_callback(unsigned cpu, uint32_t info, uint64_t address, void *data);
enum { NO_REGISTERS = 0, INLINE_ADD = 0, READS_AND_WRITES = 3 };

void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *tb, execution_callback *callback,
                                          int flags, void *data);
void qemu_plugin_register_vcpu_tb_exec_inline(struct qemu_plugin_tb *tb, int operation,
                                              void *counter, uint64_t amount);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_plugin_insn *insn,
                                            execution_callback *callback, int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_plugin_insn *insn, memory_callback *callback,
                                      int flags, int accesses, void *data);
/* The callback's arguments depend on the version, and are not used. */
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(void), void *data);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *tb);
uint64_t qemu_plugin_tb_vaddr(const struct qemu_plugin_tb *tb);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *tb, size_t index);
size_t qemu_plugin_insn_size(const struct qemu_plugin_insn *insn);
void *qemu_plugin_insn_haddr(const struct qemu_plugin_insn *insn);
bool qemu_plugin_mem_is_store(uint32_t info);

/* Each plugin defines this. It is called for each block that QEMU translates. */
static void instrument_block(struct qemu_plugin_tb *tb);

static uint64_t plugin_id;

/* reset_plugin() discards all translated code before the next block runs. */
#if PLUGIN_API_VERSION >= 7
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id,
                                           void (*callback)(struct qemu_plugin_tb *, void *),
                                           void *data);
void qemu_plugin_reset(uint64_t id, void (*callback)(void *), void *data);

static void on_translate(struct qemu_plugin_tb *tb, void *)
{
    instrument_block(tb);
}

static void on_reset(void *)
{
    qemu_plugin_register_vcpu_tb_trans_cb(plugin_id, on_translate, NULL);
}

static inline void reset_plugin(void)
{
    qemu_plugin_reset(plugin_id, on_reset, NULL);
}
#else
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id,
                                           void (*callback)(uint64_t, struct qemu_plugin_tb *));
void qemu_plugin_reset(uint64_t id, void (*callback)(uint64_t));

static void on_translate(uint64_t, struct qemu_plugin_tb *tb)
{
    instrument_block(tb);
}

static void on_reset(uint64_t)
{
    qemu_plugin_register_vcpu_tb_trans_cb(plugin_id, on_translate);
}

static inline void reset_plugin(void)
{
    qemu_plugin_reset(plugin_id, on_reset);
}
#endif

/* The symbols that QEMU requires of a plugin. */
extern int qemu_plugin_version;
int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);

/* An instruction's bytes, as a little-endian number. */
static inline uint32_t get_word(const struct qemu_plugin_insn *insn)
{
    uint32_t word = 0;
    memcpy(&word, qemu_plugin_insn_haddr(insn), qemu_plugin_insn_size(insn) == 2 ? 2 : 4);
    return word;
}

/* Registers `begin` or `end` if the instruction is one of marks.h, in A64, Thumb or A32. */
static inline void register_mark_callbacks(struct qemu_plugin_insn *insn, bool is_aarch64,
                                           execution_callback *begin, execution_callback *end)
{
    uint32_t word = get_word(insn);
    if (is_aarch64 ? word == 0xd5032fdf : word == 0x807ef3af || word == 0xe320f07e)
        qemu_plugin_register_vcpu_insn_exec_cb(insn, begin, NO_REGISTERS, NULL);
    if (is_aarch64 ? word == 0xd5032fff : word == 0x807ff3af || word == 0xe320f07f)
        qemu_plugin_register_vcpu_insn_exec_cb(insn, end, NO_REGISTERS, NULL);
}

/* Returns the file that the only argument, out=PATH, names; or null on failure. */
static inline FILE *initialize_plugin(uint64_t id, int argc, char **argv)
{
    plugin_id = id;
    on_reset(0);
    return argc == 1 && strncmp(argv[0], "out=", 4) == 0 ? fopen(argv[0] + 4, "w") : NULL;
}

static inline void *check_allocation(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

#endif
