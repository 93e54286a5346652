/* A pipeline's plan as text. */
#include "src/pipeline/graph.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    char *text;
    size_t capacity, length;
} text_writer;

__attribute__((format(printf, 2, 3))) static void write_text(text_writer *writer,
                                                             const char *format, ...)
{
    bool fits = writer->text && writer->length < writer->capacity;
    va_list arguments;
    va_start(arguments, format);
    writer->length +=
        (size_t)vsnprintf(fits ? writer->text + writer->length : NULL,
                          fits ? writer->capacity - writer->length : 0, format, arguments);
    va_end(arguments);
}

static void write_op(text_writer *writer, const fvi_graph_op *op)
{
    write_text(writer, "  stage %d: %s (%s)", op->number, op->stage.function,
               fvi_get_instruction_set_name(op->features));
    for (int i = 0; i < op->stage.output_count; i++) {
        const fvi_node *node = op->out[i];
        const fv_image *image = &node->image;
        write_text(writer, "%s %s %dx%dx%d %s", i ? "," : " ->", op->stage.out[i].name,
                   image->width, image->height, image->channels, fv_type_name(image->type));
        if (op->out_buffers[i]->ring_rows)
            write_text(writer, " in a ring of %d rows",
                       fvi_min(op->out_buffers[i]->ring_rows, image->height));
        if (node->is_stored)
            write_text(writer, " %s", fvi_uses_binding(node) ? "to the caller" : "stored in full");
    }
    write_text(writer, "\n");
}

size_t fv_pipeline_describe(const fv_pipeline *pipeline, char *text, size_t capacity)
{
    text_writer writer = {text, capacity, 0};
    if (!pipeline || !pipeline->graph.is_finished) {
        write_text(&writer, "not finished\n");
        return writer.length;
    }
    int number = 0;
    for (const fvi_pass *pass = pipeline->graph.passes; pass; pass = pass->next) {
        write_text(&writer, "pass %d: %d rows in %d band%s\n", ++number, pass->height,
                   pass->bands.count, pass->bands.count == 1 ? "" : "s");
        for (const fvi_graph_op *op = pass->first; op != pass->last->next; op = op->next)
            write_op(&writer, op);
    }
    fv_pipeline_memory memory = fv_pipeline_memory_used(pipeline);
    write_text(&writer, "memory: %lu bytes, %lu for each worker\n",
               (unsigned long)memory.total_bytes, (unsigned long)memory.worker_bytes);
    return writer.length;
}
