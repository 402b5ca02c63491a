/* Wraps a story to eight widths, in capitals, with numbers put in, on a 32x16 text screen. */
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

#define COLUMNS 32
static const char STORY[] = "You bring # coins and # gems out of the mine. The ferryman wants # for "
                            "the crossing, and the troll under the far bank has # teeth.";

static char cells[16 * COLUMNS], digits[5];
static uint8_t row, column, width, a, b;

static void write_word(uint8_t length, const char *word)
{
    char *cell;
    if ((uint8_t)(column + length) > width) {
        ++row;
        column = 0;
    }
    cell = cells + row * COLUMNS + column;
    column += length + 1;
    for (; length; --length) {
        char letter = *word++;
        if ((uint8_t)(letter - 'a') < 26)
            letter -= 32;
        *cell++ = letter;
    }
}

static void write_decimal(uint16_t number)
{
    char *digit = digits + 5;
    uint8_t length = 0;
    do {
        uint16_t tens = number / 10;
        *--digit = '0' + (uint8_t)number - (uint8_t)tens * 10;
        ++length;
        number = tens;
    } while (number);
    write_word(length, digit);
}

static void write_story(void)
{
    const char *next = STORY;
    char letter;
    do {
        const char *word = next;
        uint8_t length = 0;
        while ((letter = *next++) && letter != ' ')
            ++length;
        if (length == 1 && *word == '#') {
            rnd();
            write_decimal(rng);
        } else {
            write_word(length, word);
        }
    } while (letter);
}

static void checksum(void)
{
    const char *cell = cells;
    uint16_t n = (uint8_t)(row + 1) * COLUMNS;
    uint8_t low = a, high = b;
    do {
        low += *cell++;
        high += low;
    } while (--n);
    a = low;
    b = high;
}

uint16_t run(uint16_t seed)
{
    rng = seed;
    a = b = 0;
    for (width = 18; width != 26; ++width) {
        memset(cells, ' ', sizeof cells);
        row = column = 0;
        write_story();
        checksum();
    }
    return a | (uint16_t)b << 8;
}
