/* A Calibration as bytes, to save fitting it again. */
#pragma once

#include "base/buffer.h"
#include "measure/calibration.h"

/* Fills an empty image. */
bool calibration_write(const Calibration *calibration, Buffer *image, Error *error);

/* Fills a zeroed Calibration from an image aligned to 8 bytes, which it goes on using. False when
 * the image is damaged or of another version of the model, or memory ran out. */
bool calibration_read(Calibration *calibration, void *image, size_t size);
