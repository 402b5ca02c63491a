/* Twelve guards patrol, chase, strike and rest for 100 frames; each state is a function. */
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

typedef struct Guard {
    void (*update)(struct Guard *);
    uint8_t x;
    int8_t step;
    uint8_t timer;
} Guard;

static Guard guards[12];
static uint8_t hero;
static uint16_t wounds;

static void chase(Guard *g);
static void strike(Guard *g);
static void rest(Guard *g);

#define ENTER(state, duration) (g->update = state, g->timer = duration)

static inline uint8_t distance(uint8_t x)
{
    return x < hero ? hero - x : x - hero;
}

static void patrol(Guard *g)
{
    if (distance(g->x += g->step) < 40) {
        ENTER(chase, 15);
    } else if (!g->timer) {
        g->step = -g->step;
        ENTER(patrol, 12);
    }
}

static void chase(Guard *g)
{
    uint8_t x = g->x;
    int8_t step = x < hero ? 2 : -2;
    g->step = step;
    g->x = x += step;
    if (distance(x) < 6)
        ENTER(strike, 4);
    else if (!g->timer)
        ENTER(rest, 9);
}

static void strike(Guard *g)
{
    wounds += rnd() & 7;
    if (!g->timer)
        ENTER(rest, 9);
}

static void rest(Guard *g)
{
    if (!g->timer)
        ENTER(patrol, 12);
}

uint16_t run(uint16_t seed)
{
    uint16_t sum;
    uint8_t frame, n;
    Guard *g;

    rng = seed;
    hero = 0;
    wounds = 0;
    for (g = guards, n = 12; n; --n, ++g) {
        g->x = rnd();
        g->step = 1;
        ENTER(patrol, 5);
    }
    for (frame = 100; frame; --frame) {
        hero += 3;
        for (g = guards, n = 12; n; --n, ++g) {
            --g->timer;
            g->update(g);
        }
    }
    for (sum = wounds, g = guards, n = 12; n; --n, ++g)
        sum = ((sum << 1) | (sum >> 15)) ^ g->x;
    return sum;
}
