/* The options that describe a run, for the verbs that train. */
#pragma once

#include "cli/verb.h"
#include "trace/train.h"

/* The dataset is the first operand. The request's settings point into `settings`. */
bool cli_read_request(const Call *call, Buffer *settings, RunRequest *request, Error *error);
