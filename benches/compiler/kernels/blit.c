/* Draws 100 masked sprites of 4x12 bytes into a 32x48 buffer, clipped at its four edges. */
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

#define WIDTH 32
#define HEIGHT 48

/* The bits to keep, then the ink, for each byte. */
static uint8_t sprite[12 * 4 * 2];
static uint8_t buffer[WIDTH * HEIGHT];

static void draw(int16_t x, int16_t y)
{
    int16_t left = x < 0 ? 0 : x, right = x + 4 > WIDTH ? WIDTH : x + 4;
    int16_t top = y < 0 ? 0 : y, bottom = y + 12 > HEIGHT ? HEIGHT : y + 12;
    const uint8_t *from;
    uint8_t *to, width, height, to_gap, from_gap;

    if (left >= right || top >= bottom)
        return;
    width = right - left;
    height = bottom - top;
    to = buffer + top * WIDTH + left;
    from = sprite + (uint8_t)((top - y) * 8 + (left - x) * 2);
    to_gap = WIDTH - width;
    from_gap = 8 - width * 2;
    do {
        uint8_t n = width;
        do {
            uint8_t kept = *to & *from++;
            *to++ = kept | *from++;
        } while (--n);
        to += to_gap;
        from += from_gap;
    } while (--height);
}

static uint16_t checksum(void)
{
    const uint8_t *p = buffer;
    uint16_t n = sizeof buffer;
    uint8_t a = 0, b = 0;
    do {
        a += *p++;
        b += a;
    } while (--n);
    return a | (uint16_t)b << 8;
}

uint16_t run(uint16_t seed)
{
    uint8_t n, *p = sprite;

    rng = seed;
    for (n = 48; n; --n) {
        uint8_t keep = rnd();
        *p++ = keep;
        *p++ = rnd() & ~keep;
    }
    memset(buffer, 0, sizeof buffer);
    for (n = 100; n; --n) {
        int16_t x = (rnd() & 31) - 2;
        draw(x, (rnd() & 63) - 13);
    }
    return checksum();
}
