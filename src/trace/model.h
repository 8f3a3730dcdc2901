/* The one interface of the tracing models. Each is a ModelKind in models/, and a row in model.c. */
#pragma once

#include "base/i18n.h"
#include "base/pool.h"
#include "nn/ops.h"
#include "trace/settings.h"
#include "trace/student_state.h"

typedef struct ModelKind ModelKind;

/* What the rows of a parameter stand for, so that they can be matched by id to another dataset. */
typedef enum {
    BY_QUESTION = 1,
    BY_FREQUENT_QUESTION, /* only the first Vocabulary.frequent */
    BY_CONCEPT,
    BY_CONCEPT_AND_ANSWER, /* concept c with the answer r is the row 2c + r */
    BY_NODE,               /* the concepts, and then any questions */
} TableRows;

/* The columns, beyond right and wrong, that a model can use. The bits are stored with it. */
enum {
    READS_TIME = 1 << 0, /* when the question in hand is asked */
    READS_DURATION = 1 << 1,
    READS_HINTS = 1 << 2,
    READS_ATTEMPTS = 1 << 3,
    READS_CHOICE = 1 << 4,
    READS_MARKS = 1 << 5,
    READS_ALL = (1 << 6) - 1,
};

typedef struct {
    const ModelKind *kind;
    int version;    /* of the kind when this model was made; see ModelKind.version */
    unsigned reads; /* the READS_ bits of the columns that it was trained with */

    int features; /* of each question; the kind's, unless `declare` adds to them */
    int window;   /* from `declare`: the responses that it attends over; 0 if it reads lanes */
    int attention_maps; /* and how many floats it keeps for each pair of them, in training */
    /* From `declare`, for a model whose features sum up the distant past: training may cut
     * histories into pieces this long and shuffle them, so that a batch holds many students. 0 for
     * never. */
    int piece;
    Settings settings;
    int dim;
    float dropout;
    Vocabulary vocabulary;
    uint64_t division; /* the fingerprint of the split that it was trained on */
    Params params;
    void *net;      /* the kind's own struct */
    Arena measured; /* what `measure` keeps for training; emptied before each call */
    Arena prepared; /* likewise for `prepare` */
} Model;

/* Questions put to students, one a row. */
typedef struct {
    int count;
    int *item;
    float *features; /* count x Model.features, from `describe` */
    int *previous;   /* the answer before: 0 wrong, 1 right, 2 none */
    int *row;        /* for asked questions: the answered row that they come just before */
} Questions;

/* Responses to read, and questions to predict. When every row is to be predicted, as in training,
 * `asked` points to `answered`.
 *
 * A model that reads windows gets `windows` in place of `packing`. Its probes are extra rows of
 * `answered`, its questions have only items, and `asked` has only the rows to predict. */
typedef struct {
    Packing packing;
    Windows windows;
    Questions answered;
    uint8_t *correct; /* by answered row */
    const Questions *asked;
    int work; /* its share of the workload, for progress */
} Batch;

typedef struct {
    Tensor *logits;               /* one for each asked question */
    Tensor *alpha, *theta, *beta; /* for a model with IRT terms */
} Forecast;

/* The students whose answers a model may count. Statistics of answers are cross-fitted: in
 * training, student i has the part i % WHOLE_SAMPLE and sees figures made without that part.
 * Everyone else has the part WHOLE_SAMPLE. */
enum { WHOLE_SAMPLE = 15, PARTS };

typedef struct {
    const Inquiry *students;
    int count;
    int seed;
    Workspace *workspace;
    Pool *pool;
    Progress *progress;
} Sample;

/* Only `declare` and `forward` are required. */
struct ModelKind {
    ModelInfo info;
    size_t net_size;
    /* Goes up when the parameters or their meaning change. Stored models keep the version that they
     * were made with, and `declare` and `forward` must still give its predictions. */
    int version;
    unsigned reads;    /* the columns that it uses where a log has them */
    bool own_concepts; /* see Vocabulary */
    /* For a model that predicts well untrained: with fewer responses than this to learn from, its
     * rate shrinks in proportion. */
    int responses_for_full_rate;
    /* The least gain in the validation score that renews the patience; 0 for the trainer's own. */
    double smallest_gain;

    /* Declares the parameters, from the settings and the vocabulary's counts. */
    void (*declare)(Model *model);
    /* Fills frozen parameters from the sample. Runs again when a run resumes. */
    bool (*measure)(Model *model, const Sample *sample, Error *error);
    /* Improves on the random starting weights, once. */
    bool (*pretrain)(Model *model, const Sample *sample, Error *error);
    /* An epoch of a model that is not fitted by gradient steps. Gives the summed log loss. */
    bool (*sweep)(Model *model, const Sample *sample, double *loss, Error *error);
    /* Works out what all predictions share, after the weights or the items have changed. */
    bool (*prepare)(Model *model, Error *error);

    /* Features of a question from the student's records, and then the answer's effect on the
     * records' notes. Gradient steps must not change them: training keeps them between epochs. */
    int features;
    void (*describe)(const Model *model, const Recall *recall, float *features);
    void (*learn)(const Model *model, const Recall *recall, const float *features, bool correct);

    /* May add losses of its own to the tape; the log loss is added for it. */
    Forecast (*forward)(const Model *model, Tape *tape, const Batch *batch);

    /* Optional extras, for a prepared model. */
    IrtScale (*irt_scale)(const Model *model, Tape *tape);
    Tensor *(*item_vectors)(const Model *model, Tape *tape, const Questions *questions);
    Tensor *(*concept_vectors)(const Model *model, Tape *tape, Lookup concepts);
    /* For a model whose parameters for a concept mean something: their names, ended by NULL, their
     * values, and the chance that the student with this record on the concept knows it. */
    const char *const *concept_parameter_names;
    const float *(*concept_parameters)(const Model *model, int concept);
    float (*concept_known)(const Model *model, int concept, const Record *record);
    /* One weight for each of vocabulary_members, or NULL. */
    const float *(*attention)(const Model *model, int concept);
};

// clang-format off
#define SETTING_PATIENCE(epochs) \
    {"patience", SETTING_INTEGER, epochs, 1, 1000, N_("epochs without a gain before stopping"), NULL}
#define SETTINGS_OF_DESCENT(dim, rate, dropout, decay, averaging) \
    SETTINGS_OF_STEPS(dim, rate, dropout, decay, averaging), SETTING_PATIENCE(3)
#define SETTINGS_OF_STEPS(dim, rate, dropout, decay, averaging) \
    {"dim", SETTING_INTEGER, dim, 2, 1024, N_("the width of the network"), NULL}, \
    {"rate", SETTING_REAL, rate, 1e-6, 1e6, N_("Adam's learning rate"), NULL}, \
    {"batch", SETTING_INTEGER, 2048, 32, 65536, N_("responses a step"), NULL}, \
    {"dropout", SETTING_REAL, dropout, 0, 0.9, N_("the share of values dropped in training"), NULL}, \
    {"decay", SETTING_REAL, decay, 0, 10, N_("weight decay"), NULL}, \
    {"clip", SETTING_REAL, 5, 1e-3, 1e6, N_("the largest gradient norm"), NULL}, \
    {"averaging", SETTING_REAL, averaging, 0, 0.9999, \
     N_("how slowly the averaged weights follow; 0 for no average"), NULL}
// clang-format on

/* Sets the kind and the settings. The vocabulary comes next, and then model_declare. */
void model_start(Model *model, const Settings *settings);
bool model_declare(Model *model, Error *error);
bool model_allocate(Model *model, Error *error);
bool model_prepare(Model *model, Error *error);

/* Safe on a zeroed Model. */
void model_free(Model *model);

static inline int model_setting(const Model *model, const char *key) {
    return (int)settings_get(&model->settings, key);
}

/* A self-contained, versioned and checksummed image of the model, with these weights. */
bool model_save(const Model *model, const float *weights, Buffer *image, Error *error);

/* The facts that decide which parameters a model has, besides its settings and vocabulary.
 * Reading them refuses a version that this program does not know. */
void model_write_version(const Model *model, TensorFile *file);
bool model_read_version(Model *model, TensorFile *file, Error *error);

/* Loads the run's best weights, matched to the log and prepared. */
bool model_load(Model *model, Workspace *workspace, const char *run, const Log *log, Error *error);
