/* The requests and replies of `ktlab serve`, each one JSON object; see docs/serve.md. */
#pragma once

#include "app/live_dataset.h"
#include "bank/files/lines.h"

/* Appends a line to `out` for each line, once their answers are stored. False only when memory for
 * the replies has run out, and then nothing is stored: any other failure is a reply. */
bool serve_lines(LiveDataset *live, const RawLine *lines, size_t count, Buffer *out, Error *error);
