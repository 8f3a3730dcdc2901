#include "simulate/school.h"

#include "base/arena.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/random.h"

#include <stdlib.h>

enum { STRANDS = 4, DAY = 86400, TERM_DAYS = 120 };
enum { STREAM_BANK, STREAM_CLASS, STREAM_STUDENT, STREAM_APTITUDE, STREAM_KINDS };

static const int64_t TERM_START = 1725235200; /* Monday 2 September 2024 */
static const float MOST_GAIN = 2.2f;          /* logits that practice can add */
static const float LASTING_SHARE = 0.5f;      /* of a gain, which is never forgotten */
static const float SLIP = 0.03f;

typedef struct {
    int concepts[2];
    float difficulty, discrimination, guess;
} SchoolQuestion;

/* One student's hold on one concept, in logits. */
typedef struct {
    int owner; /* the student's number plus 1; anything else means "not met yet" */
    float aptitude, lasting, fading;
    int64_t practised;
} Skill;

typedef struct {
    int number;
    float strand[STRANDS];
    float learning, memory_days;
    float slump; /* the ability lost so far */
    int64_t now;
} Student;

struct School {
    SchoolPlan plan;
    SchoolQuestion *questions;
    int *first, *by_concept; /* the questions, grouped by their first concept */
    Skill *skills;
    Student student;
    SchoolAnswer *answers;
    Arena storage;
};

static Random stream(const School *school, int kind, uint64_t number) {
    return random_seeded(school->plan.seed, number * STREAM_KINDS + kind);
}

static float normal(Random *random, double mean, double spread) {
    return (float)(mean + spread * random_normal(random));
}

static SchoolQuestion invent_question(const SchoolPlan *plan, int number, Random *random) {
    SchoolQuestion question = {.concepts = {number % plan->concepts, -1}};
    if (plan->question_concepts)
        memcpy(question.concepts, plan->question_concepts[number], sizeof question.concepts);
    else if (question.concepts[0] >= STRANDS && random_uniform(random) < 0.15)
        question.concepts[1] = question.concepts[0] - STRANDS; /* the one that it builds on */
    question.difficulty = normal(random, 0, 0.7);
    question.discrimination = expf(normal(random, 0, 0.25));
    question.guess = random_uniform(random) < 0.3 ? 0.25f : 0.02f;
    if (random_uniform(random) < 0.015)
        question.discrimination *= -0.6f; /* misleading, or wrongly keyed */
    return question;
}

static void write_bank(School *school) {
    const SchoolPlan *plan = &school->plan;
    Random random = stream(school, STREAM_BANK, 0);
    for (int q = 0; q < plan->questions; q++) {
        school->questions[q] = invent_question(plan, q, &random);
        school->first[school->questions[q].concepts[0]]++;
    }
    for (int c = 1; c <= plan->concepts; c++)
        school->first[c] += school->first[c - 1];
    for (int q = plan->questions - 1; q >= 0; q--)
        school->by_concept[--school->first[school->questions[q].concepts[0]]] = q;
    for (int c = 0; c < plan->concepts; c++) {
        float difficulty = normal(&random, 0, 0.6);
        for (int i = school->first[c]; i < school->first[c + 1]; i++)
            school->questions[school->by_concept[i]].difficulty += difficulty;
    }
}

School *school_create(const SchoolPlan *plan, Error *error) {
    if (plan->questions < plan->concepts) {
        error_usage(error, _("%d concepts need at least as many questions, not %d"), plan->concepts,
                    plan->questions);
        return NULL;
    }
    School built = {.plan = *plan};
    Arena *arena = &built.storage;
    built.questions = ARENA_NEW(arena, SchoolQuestion, plan->questions);
    built.first = ARENA_NEW(arena, int, plan->concepts + 1);
    built.by_concept = ARENA_NEW(arena, int, plan->questions);
    built.skills = ARENA_NEW(arena, Skill, plan->concepts);
    built.answers = ARENA_NEW(arena, SchoolAnswer, plan->answers);
    School *school = ARENA_NEW(arena, School, 1);
    if (!arena_ok(arena, error)) {
        arena_free(arena);
        return NULL;
    }
    *school = built;
    write_bank(school);
    return school;
}

void school_free(School *school) {
    if (!school)
        return;
    Arena storage = school->storage;
    arena_free(&storage);
}

const int *school_concepts(const School *school, int question) {
    return school->questions[question].concepts;
}

/* The skill as it stands now, after forgetting. */
static Skill recall(const School *school, int concept) {
    const Student *student = &school->student;
    Skill skill = school->skills[concept];
    if (skill.owner != student->number + 1) {
        uint64_t pair = (uint64_t)student->number * school->plan.concepts + concept;
        Random random = stream(school, STREAM_APTITUDE, pair);
        skill = (Skill){.owner = student->number + 1,
                        .aptitude = normal(&random, student->strand[concept % STRANDS], 0.5)};
    }
    float days = (float)(student->now - skill.practised) / DAY;
    skill.fading *= fast_exp(-days / student->memory_days);
    skill.practised = student->now;
    return skill;
}

static float ability(const School *school, int concept) {
    Skill skill = recall(school, concept);
    return skill.aptitude + skill.lasting + skill.fading - school->student.slump;
}

static float chance(const School *school, const SchoolQuestion *question) {
    float level = ability(school, question->concepts[0]);
    if (question->concepts[1] >= 0) { /* the weaker skill counts for more */
        float other = ability(school, question->concepts[1]);
        level = 0.7f * MIN(level, other) + 0.3f * MAX(level, other);
    }
    float knows = sigmoid(question->discrimination * (level - question->difficulty));
    return question->guess + (1 - SLIP - question->guess) * knows;
}

static void practise(School *school, int concept, float effort) {
    Skill skill = recall(school, concept);
    float gain = effort * school->student.learning * (MOST_GAIN - skill.lasting - skill.fading);
    skill.lasting += LASTING_SHARE * gain;
    skill.fading += (1 - LASTING_SHARE) * gain;
    school->skills[concept] = skill;
}

static SchoolAnswer answer(School *school, int number, Random *random) {
    const SchoolQuestion *question = &school->questions[number];
    school->student.now += 20 + random_below(random, 160);
    bool correct = random_uniform(random) < chance(school, question);
    practise(school, question->concepts[0], correct ? 1 : 0.7f);
    if (question->concepts[1] >= 0)
        practise(school, question->concepts[1], 0.4f);
    return (SchoolAnswer){number, correct, school->student.now};
}

/* A few neighbouring questions of one concept; its early pages are used the most. */
static int do_homework(School *school, int concept, int done, Random *random) {
    int first = school->first[concept], size = school->first[concept + 1] - first;
    double place = random_uniform(random);
    int page = (int)(place * place * size), length = 3 + random_below(random, 6);
    for (int i = 0; i < MIN(length, size) && done < school->plan.answers; i++)
        school->answers[done++] =
            answer(school, school->by_concept[first + (page + i) % size], random);
    return done;
}

static Student enrol(int number, float class_level, Random *random) {
    Student student = {.number = number, .now = TERM_START};
    float general = normal(random, class_level, 0.8);
    for (int strand = 0; strand < STRANDS; strand++)
        student.strand[strand] = normal(random, general, 0.5);
    student.learning = MIN(0.5f, 0.08f * expf(normal(random, 0, 0.5)));
    student.memory_days = 25 * expf(normal(random, 0, 0.5));
    return student;
}

const SchoolAnswer *school_attend(School *school, int number) {
    const SchoolPlan *plan = &school->plan;
    Random class = stream(school, STREAM_CLASS, number / CLASS_SIZE);
    Random random = stream(school, STREAM_STUDENT, number);
    /* A term covers about one concept for every ten answers; classes start at different ones. */
    int taught = CLAMP(plan->answers / 10, 1, plan->concepts);
    int start = taught < plan->concepts ? random_below(&class, plan->concepts) : 0;
    Student *student = &school->student;
    if (student->number == number)
        memset(school->skills, 0, plan->concepts * sizeof *school->skills);
    *student = enrol(number, normal(&class, -0.1, 0.25), &random);
    double loses_heart = random_uniform(&random) < 0.08 ? 0.4 + 0.5 * random_uniform(&random) : 1;
    for (int done = 0; done < plan->answers;) {
        double term = (double)done / plan->answers;
        int64_t evening = TERM_START + (int64_t)(term * TERM_DAYS) * DAY + 16 * 3600;
        student->now = MAX(student->now, evening) + random_below(&random, 3600);
        student->slump = (float)CLAMP(8 * (term - loses_heart), 0, 1.2);
        int set = (int)(term * taught);
        if (random_uniform(&random) < 0.3)
            set = random_below(&random, set + 1); /* revision */
        done = do_homework(school, (start + set) % plan->concepts, done, &random);
    }
    return school->answers;
}

double school_true_mastery(const School *school, int concept) {
    double sum = 0;
    for (int i = school->first[concept]; i < school->first[concept + 1]; i++)
        sum += chance(school, &school->questions[school->by_concept[i]]);
    return sum / (school->first[concept + 1] - school->first[concept]);
}
