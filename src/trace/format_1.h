/* Reading the models and checkpoints of format 1, whose weights were one nameless block. The block
 * is that of each model's version 1, with the parameters in the order of their declaration. */
#pragma once

#include "trace/trainer.h"

#define FORMAT_1_WEIGHTS "weights of format 1"

/* Gives the file the facts of model_write_version that held for every model then. */
void format_1_write_version(TensorFile *file);

/* Fills an empty file as model_save would, but with the one tensor FORMAT_1_WEIGHTS for all the
 * parameters. Sets `damaged` if the image is not a whole model. */
void format_1_read_model(const Buffer *image, TensorFile *file);

/* False if the image is not a whole checkpoint of this trainer. */
bool format_1_restore(Trainer *trainer, const Buffer *image);
