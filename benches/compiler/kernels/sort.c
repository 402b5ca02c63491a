/* Keeps 24 sprites in order of depth for 24 frames, and sorts 96 scores with a heap. */
#include <stdint.h>
#include <string.h>

static uint16_t rng;

static uint8_t rnd(void)
{
    uint16_t x = rng;
    x ^= x << 7;
    x ^= x >> 9;
    x ^= x << 8;
    rng = x;
    return (uint8_t)x;
}

typedef struct {
    uint8_t depth, sprite;
} Entry;

static Entry entries[24];
static uint16_t scores[96];

static void insertion_sort(void)
{
    Entry *next;
    for (next = entries + 1; next != entries + 24; ++next) {
        uint8_t depth = next->depth, sprite = next->sprite;
        Entry *gap = next;
        while (gap != entries && gap[-1].depth > depth) {
            gap->depth = gap[-1].depth;
            gap->sprite = gap[-1].sprite;
            --gap;
        }
        gap->depth = depth;
        gap->sprite = sprite;
    }
}

static void sift_down(uint8_t length, uint8_t parent)
{
    for (;;) {
        uint8_t child = parent * 2 + 1;
        uint16_t *p, *c, old;
        if (child >= length)
            return;
        c = scores + child;
        if ((uint8_t)(child + 1) < length && c[0] < c[1]) {
            ++child;
            ++c;
        }
        p = scores + parent;
        old = *p;
        if (old >= *c)
            return;
        *p = *c;
        *c = old;
        parent = child;
    }
}

static void heap_sort(void)
{
    uint8_t n = 48;
    do
        sift_down(96, --n);
    while (n);
    for (n = 95; n; --n) {
        uint16_t top = scores[0];
        scores[0] = scores[n];
        scores[n] = top;
        sift_down(n, 0);
    }
}

uint16_t run(uint16_t seed)
{
    uint16_t sum = 0, *score;
    uint8_t frame, n;
    Entry *e;

    rng = seed;
    for (e = entries, n = 0; n != 24; ++n, ++e) {
        e->depth = rnd();
        e->sprite = n;
    }
    for (frame = 24; frame; --frame) {
        for (e = entries, n = 24; n; --n, ++e)
            e->depth += e->sprite;
        insertion_sort();
        sum = ((sum << 1) | (sum >> 15)) ^ entries[0].sprite;
    }
    for (score = scores, n = 96; n; --n) {
        rnd();
        *score++ = rng;
    }
    heap_sort();
    for (score = scores, n = 96; n; --n)
        sum = ((sum << 1) | (sum >> 15)) ^ *score++;
    return sum;
}
