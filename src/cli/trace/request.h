/* The options that describe a run, for the verbs that train. */
#pragma once

#include "cli/verb.h"
#include "trace/train.h"

// clang-format off
#define OPTIONS_REQUEST \
    {"model", "MODEL", N_("one that 'ktlab models' lists (evidence-irt)")}, \
    {"protocol", "NAME", N_("strict, or the leaky paper (strict)")}, \
    {"seed", "N", N_("the same seed and threads give the same weights (1)")}, \
    {"epochs", "N", N_("run exactly N epochs (stop when validation gains end)")}, \
    {"set", "KEY=VALUE", N_("change a setting of the model; may be repeated")}
#define OPTIONS_START \
    {"from", "RUN", N_("start from this run's weights, with its model and settings")}, \
    {"freeze", "PARTS", \
     N_("with --from, keep these as they are: embeddings, network, or layers' names")}
// clang-format on

/* The dataset is the first operand. The request's settings point into `settings`. */
bool cli_read_request(const Call *call, Buffer *settings, RunRequest *request, Error *error);
