#include "base/random.h"

#include <math.h>

Random random_seeded(uint64_t seed, uint64_t stream) {
    Random mixer = {seed};
    mixer.state = random_next(&mixer) ^ stream;
    return (Random){random_next(&mixer)};
}

double random_normal(Random *random) {
    double radius = sqrt(-2 * log(1 - random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}

void random_shuffle(Random *random, int *items, int count) {
    for (int last = count - 1; last > 0; last--) {
        int other = random_below(random, last + 1);
        int item = items[last];
        items[last] = items[other];
        items[other] = item;
    }
}
