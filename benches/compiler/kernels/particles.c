/* A fountain of 32 particles in fixed point, with gravity, drag and a floor, for 48 frames. */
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

#define FLOOR (40 * 64)
#define GRAVITY 14

typedef struct {
    int16_t x, y, dx, dy;
    uint8_t life;
} Particle;

static Particle particles[32];

static void launch(Particle *p)
{
    p->x = 80 * 64;
    p->y = 20 * 64;
    p->dx = (int8_t)rnd() * 2;
    p->dy = rnd() - 160;
    p->life = (rnd() & 31) + 16;
}

/* Returns the pixel: x in the low byte and y in the high. */
static uint16_t step(Particle *p)
{
    int16_t at, speed;
    uint8_t x;

    --p->life;
    speed = p->dx;
    speed -= speed >> 4;
    p->dx = speed;
    at = p->x + speed;
    p->x = at;
    x = (uint16_t)(at << 2) >> 8;
    speed = p->dy + GRAVITY;
    at = p->y + speed;
    if (at >= FLOOR) {
        at = 2 * FLOOR - at;
        speed = -(speed * 3 / 4);
    }
    p->dy = speed;
    p->y = at;
    return (at << 2) & 0xFF00 | x;
}

uint16_t run(uint16_t seed)
{
    uint16_t sum = 0;
    uint8_t frame, n;
    Particle *p;

    rng = seed;
    memset(particles, 0, sizeof particles);
    for (frame = 48; frame; --frame) {
        for (p = particles, n = 32; n; --n, ++p) {
            if (!p->life)
                launch(p);
            sum += step(p);
        }
        sum = (sum << 1) | (sum >> 15);
    }
    return sum;
}
