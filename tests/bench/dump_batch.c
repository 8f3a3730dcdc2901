/* dump_batch WORKSPACE DATASET MODEL SETTINGS: runs a small dataset through a model with random
 * weights as one batch, and writes as JSON what another implementation needs to check it. */
#include "trace/inference.h"

#include <stdio.h>

enum { LANES = 5 }; /* fewer than the students, so that one follows another in a lane */

/* For weights that would start at zero, and so hide a term. */
static const float SPREAD = 0.2f;

static void print_floats(const char *key, const float *values, size_t count) {
    printf("\"%s\":[", key);
    for (size_t i = 0; i < count; i++)
        printf("%s%.9e", i ? "," : "", values[i]);
    printf("]");
}

static void print_concepts(const Vocabulary *vocabulary) {
    printf("\"concepts\":[");
    for (int item = 0; item < vocabulary->known; item++) {
        Numbers concepts = vocabulary_concepts(vocabulary, item);
        printf("%s[", item ? "," : "");
        for (int i = 0; i < concepts.count; i++)
            printf("%s%d", i ? "," : "", concepts.at[i]);
        printf("]");
    }
    printf("],\n");
}

static void print_params(const Params *params, const float *grads) {
    printf("\"params\":[");
    for (int i = 0; i < params->count; i++) {
        const Param *param = &params->items[i];
        size_t size = (size_t)param->rows * param->cols;
        printf("%s{\"name\":\"%s\",", i ? ",\n" : "", param->name);
        print_floats("values", params->values + param->offset, size);
        printf(",");
        print_floats("grads", grads + param->offset, size);
        printf("}");
    }
    printf("]");
}

static void run_and_print_rows(Tape *tape, void *context) {
    Batches *batches = context;
    const ModelKind *kind = batches->model->kind;
    Origin *origins;
    Batch *batch = batches_next(batches, 0, (int)batches->work, tape, &origins);
    const Questions *rows = &batch->answered;
    Tensor *logits = kind->forward(batches->model, tape, batch).logits;
    op_logistic_loss(tape, logits, batch->correct, tape->loss_scale);
    printf("\"rows\":[");
    for (int r = 0; r < rows->count; r++) {
        printf("%s{\"student\":%td,\"item\":%d,\"correct\":%d,\"logit\":%.9e,", r ? ",\n" : "",
               origins[r].inquiry - batches->workload.inquiries, rows->item[r], batch->correct[r],
               logits->value[r]);
        print_floats("features", rows->features + (size_t)r * batches->model->features,
                     batches->model->features);
        printf("}");
    }
    printf("],\n");
}

static bool build(Model *model, const Settings *settings, const Log *log, Workload workload,
                  Error *error) {
    model_start(model, settings);
    if (!vocabulary_learn(&model->vocabulary, log, workload.inquiries, workload.count,
                          workload.count, error) ||
        !model_declare(model, error) || !model_allocate(model, error))
        return false;
    for (int i = 0; i < model->params.count; i++)
        if (model->params.items[i].spread == 0)
            model->params.items[i].spread = SPREAD;
    Random random = random_seeded(1, 0);
    params_randomise(&model->params, &random);
    return true;
}

static bool print_batch(const Model *model, Workload workload, Error *error) {
    Batches batches = {0};
    Tape tape = {0};
    Buffer settings = {0};
    settings_format(&model->settings, &settings);
    printf("{\"model\":\"%s\",\"settings\":\"%s\",\n", model->kind->info.name,
           buffer_text(&settings));
    print_concepts(&model->vocabulary);
    bool ok = buffer_ok(&settings, error) &&
              batches_open(&batches, model, workload, 1, LANES, error) &&
              tape_init(&tape, &model->params, true, error);
    tape.loss_scale = 1 / (float)workload_work(&workload);
    tape.random = random_seeded(1, 1);
    ok = ok && (tape_run(&tape, run_and_print_rows, &batches) || error_memory(error));
    if (ok)
        print_params(&model->params, tape.grads);
    printf("}\n");
    buffer_free(&settings);
    tape_free(&tape);
    batches_free(&batches);
    return ok;
}

static bool dump(const Log *log, const Settings *settings, Error *error) {
    Arena arena = {0};
    Model model = {0};
    int count = log->students.count, *students = ARENA_NEW(&arena, int, count);
    for (int i = 0; students && i < count; i++)
        students[i] = i;
    Workload workload = {students ? inquiries_of(log, students, count, &arena) : NULL, count,
                         .every_response = true};
    bool ok = arena_ok(&arena, error) && workload.inquiries &&
              build(&model, settings, log, workload, error) && print_batch(&model, workload, error);
    model_free(&model);
    arena_free(&arena);
    return ok;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fprintf(stderr, "usage: dump_batch WORKSPACE DATASET MODEL SETTINGS\n");
        return 2;
    }
    Error error;
    Settings settings;
    Progress progress = {0};
    Log log = {0};
    Workspace *workspace = workspace_open(argv[1], true, &error);
    bool ok = workspace && settings_parse(&settings, argv[3], argv[4], &error) &&
              log_load(workspace, argv[2], &log, &progress, &error) &&
              dump(&log, &settings, &error);
    if (!ok)
        fprintf(stderr, "dump_batch: %s\n", error.message);
    log_free(&log);
    workspace_close(workspace);
    return !ok || fflush(stdout) || ferror(stdout);
}
