/* Decides what a new layer learns, and which terms of the layer below it continues. */
#pragma once

#include "tag/examples.h"
#include "tag/model.h"

/* `base` may be NULL. The origins go in the arena. */
bool wiring_plan(Wiring *wiring, const Examples *examples, const Tagger *base, Arena *arena,
                 Error *error);

/* Whether the layer below lacks this very term. */
bool wiring_is_new(const Wiring *wiring, int term);

/* Whether any of the kind's terms has an origin. */
bool wiring_continues(const Wiring *wiring, TermKind kind);
