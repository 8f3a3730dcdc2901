/* Reading the run files of format 1. */
#pragma once

#include "research/exported_run.h"

bool run_file_1_recognises(const void *bytes, size_t size);

/* False if the bytes are not a whole run file. The caller checks the run's storage and weights for
 * a failed allocation, and `protocol` gets the name of the run's. */
bool run_file_1_decode(const Buffer *bytes, ExportedRun *exported, const char **protocol);
