/* Two background results that the Class and Student panes both start from. */
#pragma once

#include "insight/class/curves.h"
#include "ui/derived.h"

/* The dataset's model, in `head.insight`, with its tests. */
typedef struct {
    DerivedResult head;
    TestResults tests;
    const int *keys; /* see keys_check */
} Measured;

/* Its basis is a Measured. */
typedef struct {
    DerivedResult head;
    Curves curves;
} MeasuredCurves;

extern const DerivedType MEASURED_TYPE, MEASURED_CURVES_TYPE;

/* The Measured that a result rests on, at whatever depth. */
Measured *measured_under(const void *result);
