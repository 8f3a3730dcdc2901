/* A checkpoint is a header, and then the trainer's memory as `spans_of` lists it. */
#include "base/numeric.h"
#include "trace/trainer.h"

#include <xxhash.h>

enum { VERSION = 1, MOST_SPANS = 8 };

/* Saving takes at most a twentieth of the time. */
static const double SHORTEST_INTERVAL = 10, INTERVAL_IN_SAVES = 20;

typedef struct {
    uint64_t checksum; /* XXH3 of all that follows it */
    uint64_t version;
    uint64_t carried[POOL_MOST_THREADS]; /* bytes of each tape's carry, which come last */
} CheckpointHeader;

typedef struct {
    void *bytes;
    size_t size;
} ByteRange;

static int spans_of(Trainer *trainer, ByteRange spans[static MOST_SPANS]) {
    const Params *params = &trainer->model.params;
    Adam *adam = &trainer->adam;
    size_t block = params->size * sizeof(float);
    ByteRange all[MOST_SPANS] = {{&trainer->reached, sizeof trainer->reached},
                                 {params->values, block},
                                 {trainer->best, block},
                                 {&adam->steps, sizeof adam->steps},
                                 {adam->mean, block},
                                 {adam->variance, block},
                                 {adam->average, block},
                                 {adam->averaged_at, params->rows * sizeof *adam->averaged_at}};
    int count = 0;
    for (int i = 0; i < MOST_SPANS; i++)
        if (all[i].bytes)
            spans[count++] = all[i];
    return count;
}

static uint64_t checksum_of(const Buffer *image) {
    return XXH3_64bits(image->bytes + sizeof(uint64_t), image->size - sizeof(uint64_t));
}

static bool make_image(Trainer *trainer, Buffer *image, Error *error) {
    CheckpointHeader header = {.version = VERSION};
    for (int worker = 0; worker < POOL_MOST_THREADS; worker++)
        header.carried[worker] = trainer->tapes[worker].carry.size;
    buffer_add(image, &header, sizeof header);
    ByteRange spans[MOST_SPANS];
    for (int i = 0, count = spans_of(trainer, spans); i < count; i++)
        buffer_add(image, spans[i].bytes, spans[i].size);
    for (int worker = 0; worker < POOL_MOST_THREADS; worker++)
        buffer_add(image, buffer_text(&trainer->tapes[worker].carry), header.carried[worker]);
    if (!buffer_ok(image, error))
        return false;
    ((CheckpointHeader *)image->bytes)->checksum = checksum_of(image);
    return true;
}

bool checkpoint_restore(Trainer *trainer, const Buffer *image, Error *error) {
    const CheckpointHeader *header = (const CheckpointHeader *)image->bytes;
    ByteRange spans[MOST_SPANS];
    int count = spans_of(trainer, spans);
    size_t size = sizeof *header;
    bool sound =
        image->size >= size && header->checksum == checksum_of(image) && header->version == VERSION;
    for (int i = 0; i < count; i++)
        size += spans[i].size;
    for (int worker = 0; sound && worker < POOL_MOST_THREADS; worker++)
        size += MIN(header->carried[worker], image->size);
    if (!sound || size != image->size)
        return error_set(error,
                         _("the checkpoint is damaged or from a newer ktlab; train a new run"));
    const char *at = image->bytes + sizeof *header;
    for (int i = 0; i < count; at += spans[i++].size)
        memcpy(spans[i].bytes, at, spans[i].size);
    for (int worker = 0; worker < POOL_MOST_THREADS; at += header->carried[worker++]) {
        buffer_add(&trainer->tapes[worker].carry, at, header->carried[worker]);
        if (!buffer_ok(&trainer->tapes[worker].carry, error))
            return false;
    }
    return true;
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
