/* Finds the way across a 32x20 maze by a breadth-first search, from four places. */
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
#define HEIGHT 20
#define WALL 255
#define UNSEEN 254

static uint8_t maze[WIDTH * HEIGHT];
static uint8_t *queue[64];

#define VISIT(next)             \
    if (*(next) == UNSEEN) {    \
        *(next) = distance;     \
        queue[tail] = (next);   \
        tail = (tail + 1) & 63; \
    }

static void forget(void)
{
    uint8_t *cell = maze;
    uint16_t n = sizeof maze;
    do {
        if (*cell != WALL)
            *cell = UNSEEN;
        ++cell;
    } while (--n);
}

static uint16_t flood(uint8_t *start)
{
    uint8_t head = 0, tail = 1;
    uint16_t reached = 0;

    forget();
    queue[0] = start;
    *start = 0;
    while (head != tail) {
        uint8_t *cell = queue[head];
        uint8_t distance = *cell + 1;
        head = (head + 1) & 63;
        ++reached;
        VISIT(cell - 1)
        VISIT(cell + 1)
        VISIT(cell - WIDTH)
        VISIT(cell + WIDTH)
    }
    return reached;
}

static uint16_t walk_back(void)
{
    const uint8_t *cell = maze + (HEIGHT - 2) * WIDTH + WIDTH - 2;
    uint16_t sum = 0;
    for (;;) {
        uint8_t here = *cell;
        if (cell[-1] < here)
            --cell;
        else if (cell[1] < here)
            ++cell;
        else if (cell[-WIDTH] < here)
            cell -= WIDTH;
        else if (cell[WIDTH] < here)
            cell += WIDTH;
        else
            return sum;
        sum += cell - maze;
    }
}

uint16_t run(uint16_t seed)
{
    uint16_t sum = 0;
    uint8_t x, y, *cell = maze + WIDTH + 1;

    rng = seed;
    memset(maze, WALL, sizeof maze);
    for (y = HEIGHT - 2; y; --y, cell += 2)
        for (x = WIDTH - 2; x; --x, ++cell)
            if (rnd() >= 56)
                *cell = UNSEEN;
    for (cell = maze + 2 * WIDTH + 3, y = 4; y; --y, cell += 4 * WIDTH) {
        sum = ((sum << 1) | (sum >> 15)) ^ flood(cell);
        sum += walk_back();
    }
    return sum;
}
