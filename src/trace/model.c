#include "trace/model.h"

#include <stdlib.h>

extern const ModelKind EVIDENCE_IRT, GAKT_IRT, QAT, PEBG, DKT, DKVMN, LFKT, TCN, KTM, BKT, IRT, AKT,
    SIMPLEKT, SAKT;

static const ModelKind *const KINDS[] = {&EVIDENCE_IRT, &GAKT_IRT, &QAT, &PEBG,  &AKT,
                                         &SIMPLEKT,     &SAKT,     &DKT, &DKVMN, &LFKT,
                                         &TCN,          &KTM,      &BKT, &IRT};

const ModelInfo *model_info(int index) {
    return index >= 0 && index < COUNT_OF(KINDS) ? &KINDS[index]->info : NULL;
}

void model_start(Model *model, const Settings *settings) {
    *model = (Model){.kind = (const ModelKind *)settings->model,
                     .settings = *settings,
                     .dim = (int)settings_get(settings, "dim"),
                     .dropout = (float)settings_get(settings, "dropout")};
    model->version = model->kind->version;
    model->features = model->kind->features;
    model->vocabulary.own_concepts = model->kind->own_concepts;
}

bool model_declare(Model *model, Error *error) {
    model->net = calloc(1, model->kind->net_size);
    if (!model->net)
        return error_memory(error);
    model->kind->declare(model);
    return true;
}

bool model_allocate(Model *model, Error *error) {
    model->params.values = params_new_block(&model->params);
    return model->params.values || error_memory(error);
}

bool model_prepare(Model *model, Error *error) {
    arena_reset(&model->prepared);
    return !model->kind->prepare || model->kind->prepare(model, error);
}

void model_free(Model *model) {
    vocabulary_free(&model->vocabulary);
    free(model->params.values);
    free(model->net);
    arena_free(&model->measured);
    arena_free(&model->prepared);
    *model = (Model){0};
}
