/* A student's answers as parallel lists, as pyKT's files and the line formats hold them. */
#include "base/i18n.h"
#include "formats/layouts/layout.h"

#include <string.h>

static bool check_lengths(Intake *intake, const Sequence *sequence) {
    const Row *lists[] = {&sequence->questions, &sequence->concepts, &sequence->times,
                          &sequence->repeats,   &sequence->masks,    &sequence->durations};
    for (int i = 0; i < COUNT_OF(lists); i++)
        if (lists[i]->count && lists[i]->count != sequence->marks.count)
            return error_set(intake->error,
                             _("this student has %d marks and a list of %d beside them; make the "
                               "lists equally long, or copy the file again if it was cut short"),
                             sequence->marks.count, lists[i]->count);
    return sequence->questions.count || sequence->concepts.count || !sequence->marks.count ||
           error_set(intake->error, _("this student's marks have neither questions nor concepts; "
                                      "list one or the other"));
}

/* A name without pyKT's escapes; a list of `concepts` becomes a native one. */
static const char *unescaped(Intake *intake, const char *text, bool concepts) {
    if (!strpbrk(text, concepts ? "_#@" : "#@"))
        return text;
    Buffer *out = &intake->scratch;
    buffer_truncate(out, 0);
    for (; *text; text++) {
        bool escape = !strncmp(text, "####", 4) || !strncmp(text, "@@@@", 4);
        buffer_add(out, "\\", concepts && *text == ';');
        buffer_add(out,
                   escape                     ? (*text == '#' ? "_" : ",")
                   : concepts && *text == '_' ? ";"
                                              : text,
                   1);
        text += escape ? 3 : 0;
    }
    return buffer_text(out);
}

static bool read_answer(Intake *intake, int student, const Sequence *sequence, int i) {
    const char *concepts = row_cell(&sequence->concepts, i),
               *repeat = row_cell(&sequence->repeats, i);
    const char *question = row_cell(&sequence->questions, i);
    bool numbered = !concepts[strspn(concepts, "0123456789_-")], escaped = sequence->escaped;
    const char *separators = numbered ? "_" : CONCEPTS_NATIVE;
    Answer answer = answer_blank();
    answer.student = student;
    answer.repeat = !*repeat ? REPEAT_MAYBE : *repeat == '1' ? REPEAT_YES : REPEAT_NO;
    if (sequence->questions.count)
        answer.question =
            intake_question(intake, NULL, escaped ? unescaped(intake, question, false) : question);
    concepts = escaped && !numbered ? unescaped(intake, concepts, true) : concepts;
    if (!sequence->questions.count)
        answer.question = intake_question_of_concepts(intake, concepts, separators);
    double milliseconds;
    if (sequence->durations.count && number_read(sequence->durations.cell[i], &milliseconds) &&
        milliseconds >= 0)
        answer.duration = milliseconds / 1000;
    intake->report->rows++;
    return answer.question >= 0 && buffer_ok(&intake->scratch, intake->error) &&
           intake_concepts(intake, answer.question, concepts, separators) &&
           mark_read(sequence->marks.cell[i], &answer.mark, intake->error) &&
           (!sequence->times.count || intake_time(intake, sequence->times.cell[i], &answer.time)) &&
           intake_answer(intake, &answer);
}

bool sequence_read(Intake *intake, int student, const Sequence *sequence, bool continued) {
    bool ok = student >= 0 && check_lengths(intake, sequence);
    for (int i = 0; ok && i < sequence->marks.count; i++) {
        bool padding = !strcmp(sequence->marks.cell[i], "-1");
        bool context = continued && !strcmp(row_cell(&sequence->masks, i), "-1"); /* of a window */
        ok = padding || context || read_answer(intake, student, sequence, i);
    }
    return ok;
}
