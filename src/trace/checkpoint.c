/* A checkpoint holds all that training needs to go on as if it had never stopped. */
#include "base/numeric.h"
#include "trace/format_1.h"

enum { VERSION = 2 };
static const char KIND[] = "checkpoint";

/* Saving takes at most a twentieth of the time. */
static const double SHORTEST_INTERVAL = 10, INTERVAL_IN_SAVES = 20;

/* One list of the state serves for writing and for reading. */
static void visit_trainer(TensorFile *file, bool writing, Trainer *trainer) {
    const Params *params = &trainer->model.params;
    TrainingState *reached = &trainer->reached;
    Adam *adam = &trainer->adam;
#define FIELD(name, type)                                                                          \
    { #name, type, 1, 1, &reached->name }
    const NamedTensor tensors[] = {
        FIELD(epochs, TENSOR_I32),
        FIELD(steps, TENSOR_I32),
        FIELD(gain_epoch, TENSOR_I32),
        FIELD(last_rounds, TENSOR_I32),
        FIELD(rows, TENSOR_I64),
        FIELD(point_rows, TENSOR_I64),
        FIELD(loss, TENSOR_F64),
        FIELD(point_loss, TENSOR_F64),
        FIELD(train_seconds, TENSOR_F64),
        FIELD(best_score, TENSOR_F64),
        FIELD(gain_score, TENSOR_F64),
        {"adam_steps", TENSOR_I64, 1, 1, &adam->steps},
        {"averaged_at", TENSOR_I64, params->rows, 1, adam->averaged_at},
    };
    for (int i = 0; i < COUNT_OF(tensors); i++)
        if (tensors[i].values)
            (writing ? tensor_file_add : tensor_file_copy)(file, tensors[i]);
    const struct {
        const char *prefix;
        float *block;
    } blocks[] = {{"current.", params->values},
                  {"best.", trainer->best},
                  {"mean.", adam->mean},
                  {"variance.", adam->variance},
                  {"average.", adam->average}};
    for (int i = 0; i < COUNT_OF(blocks); i++) {
        if (blocks[i].block && writing)
            params_write(params, blocks[i].block, blocks[i].prefix, file);
        else if (blocks[i].block)
            params_read(params, blocks[i].block, blocks[i].prefix, file);
    }
}

static const char *carry_name(TensorFile *file, int worker) {
    const char *name = arena_printf(&file->storage, "carry.%d", worker);
    return name ? name : "";
}

static bool make_image(Trainer *trainer, Buffer *image, Error *error) {
    TensorFile file = {0};
    model_write_version(&trainer->model, &file);
    visit_trainer(&file, true, trainer);
    for (int worker = 0; worker < pool_size(trainer->pool); worker++) {
        const Buffer *carry = &trainer->tapes[worker].carry;
        tensor_file_add(&file, (NamedTensor){carry_name(&file, worker), TENSOR_F32,
                                             carry->size / sizeof(float), 1, carry->bytes});
    }
    bool ok = tensor_file_write(&file, KIND, VERSION, image, error);
    tensor_file_free(&file);
    return ok;
}

static bool is_sound(const TensorFile *file, Error *error) {
    return arena_ok(&file->storage, error) &&
           (!file->damaged ||
            error_set(error,
                      _("the checkpoint is damaged or from a newer ktlab; train a new run")));
}

bool checkpoint_read(Trainer *trainer, Checkpoint *checkpoint, Error *error) {
    Buffer *image = &checkpoint->image;
    TensorFile *file = &checkpoint->file;
    if (!runs_get_weights(trainer->workspace, trainer->run.id, WEIGHTS_CHECKPOINT, image, error))
        return false;
    if (!image->size)
        return true;
    if (!tensor_file_recognises(image->bytes, image->size))
        format_1_write_version(file);
    else if (tensor_file_read(file, image->bytes, image->size, KIND, error))
        file->damaged |= file->version != VERSION;
    else
        return false;
    return is_sound(file, error) && model_read_version(&trainer->model, file, error);
}

bool checkpoint_restore(Trainer *trainer, Checkpoint *checkpoint, Error *error) {
    TensorFile *file = &checkpoint->file;
    if (!file->version) {
        file->damaged |= !format_1_restore(trainer, &checkpoint->image);
    } else {
        visit_trainer(file, false, trainer);
        for (int worker = 0; worker < pool_size(trainer->pool); worker++) {
            size_t count;
            const float *carry =
                tensor_file_get_rows(file, carry_name(file, worker), TENSOR_F32, &count, 1);
            if (count)
                buffer_add(&trainer->tapes[worker].carry, carry, count * sizeof *carry);
        }
    }
    for (int worker = 0; worker < POOL_MOST_THREADS; worker++)
        file->storage.failed |= trainer->tapes[worker].carry.failed;
    return is_sound(file, error);
}

void checkpoint_free(Checkpoint *checkpoint) {
    tensor_file_free(&checkpoint->file);
    buffer_free(&checkpoint->image);
}

static bool store(Trainer *trainer, const Buffer *best, const Buffer *image, Error *error) {
    Workspace *workspace = trainer->workspace;
    int64_t id = trainer->run.id;
    return runs_update(workspace, &trainer->run, error) &&
           runs_add_points(workspace, id, trainer->points.items, (int)trainer->points.count,
                           error) &&
           runs_put_weights(workspace, id, WEIGHTS_CHECKPOINT, image->bytes, image->size, error) &&
           runs_put_weights(workspace, id, WEIGHTS_BEST, best->bytes, best->size, error);
}

bool checkpoint_save(Trainer *trainer, RunState state, Error *error) {
    double began = clock_seconds();
    Buffer best = {0}, image = {0};
    trainer->run.state = state;
    trainer->run.epochs = trainer->reached.epochs;
    trainer->run.seconds = began - trainer->started;
    bool ok =
        (!trainer->run.best_epoch || model_save(&trainer->model, trainer->best, &best, error)) &&
        (state == RUN_DONE || state == RUN_FAILED || make_image(trainer, &image, error)) &&
        workspace_begin(trainer->workspace, error) &&
        workspace_end(trainer->workspace, store(trainer, &best, &image, error), error);
    buffer_free(&best);
    buffer_free(&image);
    if (ok)
        trainer->points.count = 0;
    double now = clock_seconds();
    trainer->next_checkpoint = now + MAX(SHORTEST_INTERVAL, INTERVAL_IN_SAVES * (now - began));
    return ok;
}

bool checkpoint_save_if_due(Trainer *trainer, Error *error) {
    if (!trainer->next_checkpoint)
        trainer->next_checkpoint = clock_seconds() + SHORTEST_INTERVAL;
    return clock_seconds() < trainer->next_checkpoint ||
           checkpoint_save(trainer, RUN_RUNNING, error);
}
