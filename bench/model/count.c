/* QEMU plugin. For each marked region of a single-threaded AArch64 or Armv7 program it writes one
 * line, with address:bytes:instructions:executions for each block of code that ran. A program
 * without marks is one region. */
#include "plugin.h"

int qemu_plugin_version = PLUGIN_API_VERSION;

typedef struct block {
    uint64_t address, executions;
    size_t bytes, instructions;
    struct block *next;
} block;

static FILE *output_file;
static bool is_aarch64, has_marks;
static block *blocks;

static void on_begin(unsigned, void *)
{
    has_marks = true;
    for (block *entry = blocks; entry; entry = entry->next)
        entry->executions = 0;
}

static void on_end(unsigned, void *)
{
    for (const block *entry = blocks; entry; entry = entry->next)
        if (entry->executions)
            fprintf(output_file, " %" PRIu64 ":%zu:%zu:%" PRIu64, entry->address, entry->bytes,
                    entry->instructions, entry->executions);
    fputc('\n', output_file);
    fflush(output_file);
}

static void on_program_exit(void)
{
    if (!has_marks)
        on_end(0, NULL);
}

#if PLUGIN_API_VERSION > 1
static void on_block(unsigned, void *data)
{
    ((block *)data)->executions++;
}
#endif

static void instrument_block(struct qemu_plugin_tb *tb)
{
    block *entry = check_allocation(malloc(sizeof *entry));
    *entry = (block){qemu_plugin_tb_vaddr(tb), 0, 0, qemu_plugin_tb_n_insns(tb), blocks};
    blocks = entry;
    for (size_t i = 0; i < entry->instructions; i++) {
        struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, i);
        entry->bytes += qemu_plugin_insn_size(insn);
        register_mark_callbacks(insn, is_aarch64, on_begin, on_end);
    }
#if PLUGIN_API_VERSION > 1
    qemu_plugin_register_vcpu_tb_exec_cb(tb, on_block, NO_REGISTERS, entry);
#else
    qemu_plugin_register_vcpu_tb_exec_inline(tb, INLINE_ADD, &entry->executions, 1);
#endif
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
    const char *const *target_name = info; /* the first member of qemu_info_t */
    is_aarch64 = strcmp(*target_name, "aarch64") == 0;
    output_file = initialize_plugin(id, argc, argv);
    qemu_plugin_register_atexit_cb(id, on_program_exit, NULL);
    return output_file ? 0 : -1;
}
