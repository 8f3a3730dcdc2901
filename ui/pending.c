/* Weak stand-ins that let the workbench link until the trainer and the demo are written. */
#include "insight/demo.h"
#include "trace/settings.h"
#include "trace/tracer.h"
#include "trace/train.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))
#define MISSING error_set(error, "this part of ktlab is not written yet")

// clang-format off
WEAK bool demo_create(Workspace *w, Progress *p, Error *error) { return MISSING; }
WEAK const ModelInfo *model_info(int index) { return NULL; }
WEAK bool run_create(Workspace *w, const RunRequest *q, Arena *a, Run *r, Error *error) { return MISSING; }
WEAK bool run_train(Workspace *w, const char *n, const Log *l, const RunWatcher *v, Progress *p, Error *error) { return MISSING; }
WEAK bool run_is_trustworthy(const Run *run) { return false; }
WEAK const char *run_state_name(RunState state) { return ""; }
WEAK bool runs_find(Workspace *w, const char *n, Arena *a, Run *r, Error *error) { return MISSING; }
WEAK bool runs_list(Workspace *w, Arena *a, Run **r, int *count, Error *error) { *count = 0; return true; }
WEAK Tracer *tracer_open(Workspace *w, const char *r, const Log *l, Error *error) { (void)MISSING; return NULL; }
WEAK void tracer_close(Tracer *tracer) {}
