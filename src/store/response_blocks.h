/* A packed copy of the stored responses, which reads ten times faster than their rows.
 * A block copies BLOCK_RESPONSES rows with consecutive ids. It is written with them, and a trigger
 * drops it when one of them changes, so a block may be missing but is never out of date. */
#pragma once

#include "store/responses.h"

enum { BLOCK_RESPONSES = 4096 };

/* For SQL: the `first` of the block that would hold this response id. */
#define BLOCK_OF(id) id " - ((" id " - 1) & 4095)"

/* Stores the full blocks among responses whose ids run from `first`, which must start a block. */
bool response_blocks_write(Workspace *workspace, int64_t first, const Response *responses,
                           size_t count, Error *error);

/* Fills in BLOCK_RESPONSES responses. False when the bytes are not a block. */
bool response_block_unpack(int64_t first, const void *bytes, size_t size, Response *responses);
