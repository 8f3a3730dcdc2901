/* PEBG's four losses, on sampled pairs: question with concept, question with question, concept
 * with concept, and difficulty. */
#include "base/numeric.h"
#include "nn/adam.h"
#include "store/runs.h"
#include "trace/parts/embeddings.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

enum { BATCH = 512, CONCEPT_PAIRS = 16, FEWEST_STEPS = 10 /* in a pass */ };
static const AdamSettings ADAM = {.rate = 0.01f, .clip = 5};
static const float DIFFICULTY_WEIGHT = 10;
static const float IMAGINED_ANSWERS = 6; /* average ones, which steady a rare question's easiness */

typedef struct {
    const Model *model;
    int size; /* of a worker's batch */
    Tape tapes[POOL_MOST_THREADS];
    atomic_bool out_of_memory;
} Pretraining;

typedef struct {
    int count, *from, *to;
    uint8_t *linked;
} SampledPairs;

static SampledPairs pairs_new(Tape *tape, int room) {
    return (SampledPairs){0, TAPE_NEW(tape, int, room), TAPE_NEW(tape, int, room),
                          TAPE_NEW(tape, uint8_t, room)};
}

static void pairs_add(SampledPairs *pairs, int from, int to, bool linked) {
    pairs->from[pairs->count] = from;
    pairs->to[pairs->count] = to;
    pairs->linked[pairs->count++] = linked;
}

static void pairs_lose(Tape *tape, SampledPairs pairs, const Param *from, const Param *to) {
    Tensor *a = embed(tape, from, (Lookup){pairs.count, .index = pairs.from});
    Tensor *b = embed(tape, to, (Lookup){pairs.count, .index = pairs.to});
    op_logistic_loss(tape, op_row_dot(tape, a, b), pairs.linked, 1 / (float)pairs.count);
}

static int any_of(Tape *tape, Numbers numbers) {
    return numbers.at[random_below(&tape->random, numbers.count)];
}

static bool concepts_meet(const Vocabulary *vocabulary, int concept, int other) {
    Numbers members = vocabulary_members(vocabulary, concept);
    for (int i = 0; i < members.count; i++)
        if (numbers_hold(vocabulary_concepts(vocabulary, members.at[i]), other))
            return true;
    return false;
}

static void add_losses(Tape *tape, void *context) {
    const Pretraining *work = context;
    const Model *model = work->model;
    const Vocabulary *vocabulary = &model->vocabulary;
    const Embeddings *net = model->net;
    Questions questions = {work->size, .item = TAPE_NEW(tape, int, work->size)};
    float *easiness = TAPE_NEW(tape, float, work->size);
    SampledPairs links = pairs_new(tape, 2 * work->size), fellows = pairs_new(tape, 2 * work->size);
    SampledPairs concepts = pairs_new(tape, 2 * CONCEPT_PAIRS);
    for (int i = 0; i < work->size; i++) {
        int item = questions.item[i] = random_below(&tape->random, vocabulary->known);
        Numbers own = vocabulary_concepts(vocabulary, item);
        int concept = any_of(tape, own), any_item = random_below(&tape->random, vocabulary->known);
        int any_concept = random_below(&tape->random, vocabulary->known_concepts);
        easiness[i] = (vocabulary->rights[item] - vocabulary->mean * vocabulary->answers[item]) /
                      (vocabulary->answers[item] + IMAGINED_ANSWERS);
        pairs_add(&links, item, concept, true);
        pairs_add(&links, item, any_concept, numbers_hold(own, any_concept));
        pairs_add(&fellows, item, any_of(tape, vocabulary_members(vocabulary, concept)), true);
        pairs_add(&fellows, item, any_item, vocabulary_share_concept(vocabulary, item, any_item));
        if (i >= CONCEPT_PAIRS)
            continue;
        pairs_add(&concepts, concept, any_of(tape, own), true);
        pairs_add(&concepts, concept, any_concept, concepts_meet(vocabulary, any_concept, concept));
    }
    pairs_lose(tape, links, net->questions, net->concepts);
    pairs_lose(tape, fellows, net->questions, net->questions);
    pairs_lose(tape, concepts, net->concepts, net->concepts);
    Tensor *guess = op_layer(tape, net->difficulty, LINEAR, embeddings_of(model, tape, &questions));
    op_squared_loss(tape, guess, easiness, DIFFICULTY_WEIGHT / (float)work->size);
}

static void run_worker(void *context, int worker, int workers) {
    (void)workers;
    Pretraining *work = context;
    if (!tape_run(&work->tapes[worker], add_losses, work))
        work->out_of_memory = true;
}

static bool descend(Model *model, const Sample *sample, Error *error) {
    int workers = pool_size(sample->pool), known = model->vocabulary.known;
    int64_t steps = (int64_t)model_setting(model, "pretraining") * MAX(FEWEST_STEPS, known / BATCH);
    Pretraining work = {model, .size = MAX(1, MIN(BATCH, known) / workers)};
    Adam adam;
    bool ok = adam_init(&adam, &model->params, ADAM, error);
    for (int worker = 0; ok && worker < workers; worker++) {
        ok = tape_init(&work.tapes[worker], &model->params, true, error);
        work.tapes[worker].random = random_seeded(sample->seed, UINT32_MAX - worker);
    }
    progress_begin(sample->progress, _("Pre-training"), steps);
    for (int64_t step = 0; ok && step < steps; step++) {
        pool_run(sample->pool, run_worker, &work);
        ok = (!work.out_of_memory || error_memory(error)) &&
             (adam_step(&adam, work.tapes, sample->pool) ||
              error_set(error, _("the pre-training loss is not finite; try another seed"))) &&
             progress_update(sample->progress, step, error);
    }
    for (int worker = 0; worker < workers; worker++)
        tape_free(&work.tapes[worker]);
    adam_free(&adam);
    return ok;
}

/* The starting weights hold the seed's effect, the widths and the attributes. */
static uint64_t hash_inputs(const Model *model, const Sample *sample, size_t bytes) {
    const Vocabulary *vocabulary = &model->vocabulary;
    size_t by_item = vocabulary->known * sizeof(int);
    int links = vocabulary->concept_first.items[vocabulary->known];
    uint64_t hash =
        model_setting(model, "pretraining") * POOL_MOST_THREADS + pool_size(sample->pool);
    hash = XXH3_64bits_withSeed(model->params.values, bytes, hash);
    hash = XXH3_64bits_withSeed(vocabulary->answers, by_item, hash);
    hash = XXH3_64bits_withSeed(vocabulary->rights, by_item, hash);
    hash = XXH3_64bits_withSeed(vocabulary->concept_first.items, by_item, hash);
    return XXH3_64bits_withSeed(vocabulary->concept.items, links * sizeof(int), hash);
}

bool embeddings_pretrain(Model *model, const Sample *sample, Error *error) {
    const Embeddings *net = model->net;
    size_t bytes = net->hidden.weight->offset * sizeof(float);
    int64_t dataset = model->vocabulary.log->dataset;
    char key[32];
    snprintf(key, sizeof key, "pebg %016" PRIx64, hash_inputs(model, sample, bytes));
    Buffer stored = {0};
    bool ok = runs_get_pretrained(sample->workspace, dataset, key, &stored, error);
    bool reused = ok && stored.size == bytes, frozen = net->questions->frozen;
    if (reused)
        memcpy(model->params.values, stored.bytes, bytes);
    buffer_free(&stored);
    embeddings_freeze(net, false);
    if (ok && !reused)
        ok = descend(model, sample, error) &&
             runs_put_pretrained(sample->workspace, dataset, key, model->params.values, bytes,
                                 error);
    embeddings_freeze(net, frozen);
    return ok;
}
