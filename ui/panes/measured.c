#include "ui/panes/measured.h"

#include "insight/class/options.h"

static bool mark_tests(void *result, Progress *progress UNUSED, Error *error) {
    Measured *measured = result;
    measured->keys = keys_check(measured->head.log, &measured->head.arena);
    return tests_mark(measured->head.log, &measured->head.arena, &measured->tests, error);
}

static bool trace_curves(void *result, Progress *progress, Error *error) {
    MeasuredCurves *traced = result;
    const Measured *measured = measured_under(result);
    return curves_trace(&measured->tests, &measured->head.insight, &traced->head.arena,
                        &traced->curves, progress, error);
}

const DerivedType MEASURED_TYPE = {N_("Reading the class"), DERIVED_FROM_MODEL, sizeof(Measured),
                                   .work = mark_tests};
const DerivedType MEASURED_CURVES_TYPE = {N_("Following the classes"), DERIVED_FROM_BASIS,
                                          sizeof(MeasuredCurves), .work = trace_curves};

Measured *measured_under(const void *result) {
    DerivedResult *basis = ((const DerivedResult *)result)->basis;
    while (basis->basis)
        basis = basis->basis;
    return (Measured *)basis;
}
