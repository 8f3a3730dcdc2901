#include "gradients.h"

#include "testing.h"

#include <math.h>
#include <string.h>

static double loss_of(Tape *tape, void (*forward)(Tape *, void *), void *context) {
    buffer_truncate(&tape->carry, 0);
    tape->random = random_seeded(7, 0);
    tape->loss_scale = 1;
    assert_true(tape_run(tape, forward, context));
    return tape->loss;
}

/* In tolerances. Rounding spoils a small step and a ReLU's kink a large one, so the closest of
 * several counts, central or from either side alone. */
static double slope_error(Tape *tape, void (*forward)(Tape *, void *), void *context, float *value,
                          double expected) {
    static const float STEPS[] = {1e-2f, 2e-3f, 4e-4f};
    double least = INFINITY, tolerance = 5e-4 + 5e-3 * fabs(expected), loss[5];
    float middle = *value;
    for (int i = 0; i < COUNT_OF(STEPS) && !(least < 1); i++) {
        for (int at = 0; at < COUNT_OF(loss); at++) {
            *value = middle + (float)(at - 2) * STEPS[i];
            loss[at] = loss_of(tape, forward, context);
        }
        double rises[] = {loss[3] - loss[1], 4 * loss[3] - loss[4] - 3 * loss[2],
                          3 * loss[2] + loss[0] - 4 * loss[1]};
        for (int j = 0; j < COUNT_OF(rises); j++)
            least = fmin(least, fabs(rises[j] / (2 * STEPS[i]) - expected) / tolerance);
    }
    *value = middle;
    return least;
}

void assert_gradients(Params *params, void (*forward)(Tape *, void *), void *context, int most) {
    Tape exact, moved;
    Error error;
    assert_ok(tape_init(&exact, params, true, &error) && tape_init(&moved, params, true, &error),
              &error);
    loss_of(&exact, forward, context);
    for (const Param *param = params->items; param < params->items + params->count; param++) {
        int size = param->rows * param->cols;
        const float *grads = exact.grads + param->offset;
        bool flows = param->frozen || !size;
        for (int i = 0; i < size; i++) {
            flows |= grads[i] != 0;
            if (grads[i] != 0 && !exact.touched[param->first_row + i / param->cols])
                fail_msg("%s[%d] has a gradient that Adam would not see", param->name, i);
        }
        if (!flows)
            fail_msg("%s gets no gradient", param->name);
        for (int i = 0; !param->frozen && i < size; i += 1 + size / most)
            if (!(slope_error(&moved, forward, context, param_row(params, param, 0) + i, grads[i]) <
                  1))
                fail_msg("%s[%d]: %g is not the slope", param->name, i, grads[i]);
    }
    tape_free(&exact);
    tape_free(&moved);
}
