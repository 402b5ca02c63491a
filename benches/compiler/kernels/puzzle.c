/* Clears runs of three from an 8x12 board of gems and lets the rest fall, twelve times. */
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

#define WIDTH 8
#define HEIGHT 12
#define MATCHED 0x80

static uint8_t board[WIDTH * HEIGHT];

#define MARK_IF_ALIKE(step)                                                 \
    {                                                                       \
        uint8_t gem = *cell & 0x7F;                                         \
        if (gem == (uint8_t)(cell[step] & 0x7F) &&                          \
            gem == (uint8_t)(cell[2 * step] & 0x7F))                        \
            cell[0] = cell[step] = cell[2 * step] = gem | MATCHED;          \
    }

static void mark_runs(void)
{
    uint8_t x, y, *cell = board;
    for (y = HEIGHT; y; --y, cell += 2)
        for (x = WIDTH - 2; x; --x, ++cell)
            MARK_IF_ALIKE(1)
    for (cell = board, x = WIDTH * (HEIGHT - 2); x; --x, ++cell)
        MARK_IF_ALIKE(WIDTH)
}

static uint8_t collapse_column(uint8_t *column)
{
    uint8_t *from = column + WIDTH * (HEIGHT - 1), *to = from;
    uint8_t n, gaps = 0;
    for (n = HEIGHT; n; --n, from -= WIDTH) {
        uint8_t gem = *from;
        if (gem & MATCHED) {
            ++gaps;
        } else {
            *to = gem;
            to -= WIDTH;
        }
    }
    for (n = gaps; n; --n, column += WIDTH)
        *column = rnd() % (uint8_t)3;
    return gaps;
}

uint16_t run(uint16_t seed)
{
    uint16_t sum = 0;
    uint8_t round, x;

    rng = seed;
    memset(board, MATCHED, sizeof board);
    for (round = 12; round; --round) {
        uint8_t cleared = 0;
        for (x = 0; x != WIDTH; ++x)
            cleared += collapse_column(board + x);
        sum = ((sum << 3) | (sum >> 13)) ^ cleared;
        mark_runs();
    }
    return sum;
}
