#include "data/marking.h"

#include "base/i18n.h"

bool marking_passes(double points, double maximum, double pass) {
    return points >= pass * maximum - 1e-9; /* 0.6 * 5 is not quite 3 */
}

static void apply_key(const Marker *marker, const Remarking *remarking, Response *response) {
    const char *choice = marker->choices->text[response->choice];
    if (remarking->old_key && marker->matches(choice, remarking->old_key) != response->correct)
        return;
    bool right = marker->matches(choice, remarking->key);
    if (right != response->correct && !isnan(response->points))
        response->points = right ? response->maximum : 0;
    response->correct = right;
}

bool marking_redo(const Marker *marker, const Remarking *remarking, const char *question,
                  Response *response, Error *error) {
    if (remarking->key && response->choice >= 0 && response->choice < marker->choices->count)
        apply_key(marker, remarking, response);
    double full = remarking->full_marks;
    if (!(full > 0) || full == response->maximum)
        return true;
    if (isnan(response->points))
        response->points = response->correct ? full : 0;
    else if ((remarking->all_or_nothing || (remarking->keyed && response->choice >= 0)) &&
             response->points == response->maximum)
        response->points = full;
    response->maximum = full;
    response->correct = marking_passes(response->points, full, marker->pass);
    return response->points <= full ||
           error_set(
               error,
               _("'%s' has a mark of %g, which is above full marks of %g; correct one of them"),
               question, response->points, full);
}

void marking_move_pass(Response *response, double old_pass, double pass) {
    if (response->maximum > 0 &&
        response->correct == marking_passes(response->points, response->maximum, old_pass))
        response->correct = marking_passes(response->points, response->maximum, pass);
}

bool marking_agrees(const Response *a, const Response *b) {
    if (a->blank != b->blank || (a->choice >= 0 && b->choice >= 0 && a->choice != b->choice))
        return false;
    if (!isnan(a->points) && !isnan(b->points))
        return a->points == b->points && a->maximum == b->maximum;
    return a->correct == b->correct;
}

void marking_add_text(Buffer *out, const Response *response, const char *choice) {
    if (response->blank || (choice && *choice))
        buffer_printf(out, "%s, ", response->blank ? _("blank") : choice);
    if (isnan(response->points))
        buffer_add_text(out, response->correct ? "1" : "0");
    else
        buffer_printf(out, "%g/%g", response->points, response->maximum);
}
