/* Finds wrong keys. A popular wrong option is not enough, since a misconception is popular too. But
 * a misconception draws the weaker students, and the right answer draws the stronger.
 *
 * Suppose that option j is the right one. With x the student's standardised marks on the rest of
 * the test, they choose it with the chance
 *
 *     p(x) = LUCK + (1 - LUCK) * sigmoid(slope * x + ease)
 *
 * and otherwise choose among the other options, whatever their x, in shares that have a flat
 * Dirichlet prior. The evidence for j is the likelihood of all the choices, averaged over a grid of
 * slopes and eases. The key is called wrong when another option's evidence is ODDS times its own.
 */
#include "base/numeric.h"
#include "insight/class/options.h"

/* Perhaps one key in fifty is wrong, and each has three rivals. At these odds a key that is named
 * has one chance in four or more of being wrong, which is worth the minute that checking takes. */
static const double ODDS = 50;

/* Below the chance of a blind guess, since a good distractor leads students away. */
static const double LUCK = 0.1;

/* They span the questions of ordinary tests. The eases have a normal prior. */
static const double SLOPES[] = {0.3, 0.8, 1.4};
static const double USUAL_EASE = 0.3, EASE_SPREAD = 1.4;
enum { EASE_STEPS = 7 }; /* either way, each of half the spread */

enum { FEWEST_ANSWERS = 10, USUAL_OPTIONS = 4, BINS = 25, BINS_IN_A_DEVIATION = 4 };

/* Students by their x, in bins, so that the grid costs the same for any number of them. */
typedef struct {
    int count, bins[BINS];
} Choosers;

typedef struct {
    double mean, deviation;
} RestSpread;

static bool earns_marks(const AnswerGroup *group) {
    for (int i = 0; i < group->count; i++)
        if (group->answers[i].points > 0)
            return true;
    return false;
}

static RestSpread spread_of_rest(const QuestionAnswers *question) {
    double count = 0, sum = 0, squares = 0;
    for (int g = 0; g < question->group_count; g++)
        for (int i = 0; i < question->groups[g].count; i++) {
            double rest = question->groups[g].answers[i].rest;
            if (isnan(rest))
                continue;
            count++;
            sum += rest;
            squares += rest * rest;
        }
    return (RestSpread){sum / count, sqrt(squares / count - sum * sum / count / count)};
}

static void add_choosers(Choosers *choosers, const AnswerGroup *group, RestSpread spread) {
    for (int i = 0; i < group->count; i++) {
        double x = (group->answers[i].rest - spread.mean) / spread.deviation;
        long bin = BINS / 2 + (isfinite(x) ? lround(x * BINS_IN_A_DEVIATION) : 0);
        choosers->bins[CLAMP(bin, 0, BINS - 1)]++;
    }
    choosers->count += group->count;
}

static double log_factorial(int n) {
    double sum = 0;
    while (n > 1)
        sum += log(n--);
    return sum;
}

/* The logarithm of the evidence, less terms that are the same for every option. */
static double evidence(const Choosers *right, const Choosers *all, int options) {
    double total = -INFINITY;
    for (int s = 0; s < COUNT_OF(SLOPES); s++)
        for (int step = -EASE_STEPS; step <= EASE_STEPS; step++) {
            double ease = USUAL_EASE + EASE_SPREAD * step / 2, sum = -step * step / 8.0;
            for (int bin = 0; bin < BINS; bin++) {
                double x = (bin - (BINS - 1) / 2.0) / BINS_IN_A_DEVIATION;
                double p = LUCK + (1 - LUCK) / (1 + exp(-SLOPES[s] * x - ease));
                sum += right->bins[bin] * log(p) + (all->bins[bin] - right->bins[bin]) * log(1 - p);
            }
            total = fmax(total, sum) + log1p(exp(-fabs(total - sum)));
        }
    /* The others' counts n have the likelihood prod(n!) / (sum(n) + options - 2)!, up to a factor.
     */
    return total - log_factorial(right->count) -
           log_factorial(all->count - right->count + options - 2);
}

static int likely_key(const QuestionAnswers *question) {
    RestSpread spread = spread_of_rest(question);
    Choosers all = {0}, keyed = {0};
    int options = 1;
    for (const AnswerGroup *g = question->groups; g < question->groups + question->group_count; g++)
        if (options_is_choice(g)) {
            add_choosers(&all, g, spread);
            if (earns_marks(g))
                add_choosers(&keyed, g, spread);
            else
                options++;
        }
    if (all.count < FEWEST_ANSWERS || 2 * keyed.count >= all.count)
        return -1;
    options = MAX(options, USUAL_OPTIONS);
    double best = evidence(&keyed, &all, options) + log(ODDS);
    int likely = -1;
    for (int g = 0; g < question->group_count; g++) {
        const AnswerGroup *group = &question->groups[g];
        if (!options_is_choice(group) || group->count < LUCK * all.count || earns_marks(group))
            continue;
        Choosers rival = {0};
        add_choosers(&rival, group, spread);
        double its = evidence(&rival, &all, options);
        if (its > best) {
            best = its;
            likely = group->answers->choice;
        }
    }
    return likely;
}

int *keys_check(const Log *log, Arena *arena) {
    int *keys = ARENA_NEW(arena, int, log->questions.count);
    Arena scratch = {0};
    const QuestionAnswers *questions = log->choice ? options_gather(log, NULL, &scratch) : NULL;
    for (int q = 0; keys && q < log->questions.count; q++)
        keys[q] = questions && questions[q].group_count ? likely_key(&questions[q]) : -1;
    arena->failed |= scratch.failed;
    arena_free(&scratch);
    return arena->failed ? NULL : keys;
}
