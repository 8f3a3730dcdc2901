/* Checks the tape's gradients against finite differences. */
#pragma once

#include "nn/tape.h"

/* `forward` must add a loss. Checks up to `most` values of each parameter that is not frozen, and
 * fails unless each of those parameters has some gradient. */
void assert_gradients(Params *params, void (*forward)(Tape *, void *), void *context, int most);
