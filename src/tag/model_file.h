/* What the readers of a model file's formats share. */
#pragma once

#include "tag/model.h"

/* Fills the error, and is false. */
bool model_damaged(Error *error);

/* Whether a layer of this shape is safe to run. */
bool model_shape_is_sane(ModelShape shape);

/* Whether the image starts as a file of format 1 does. */
bool model_is_format_1(const char *image, size_t size);

/* Fills a tagger that has its image, but for the key index. */
bool model_read_format_1(Tagger *tagger, Error *error);
