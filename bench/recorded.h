/* The modelled figures of results.tsv, which are built into the program. */
#ifndef FOVEA_BENCH_RECORDED_H
#define FOVEA_BENCH_RECORDED_H

/* The modelled cycles per pixel of a case on `board`, or 0 if none are recorded or it is null. */
double bench_get_modelled_cycles(const char *case_name, const char *board);

#endif
