/* Reads 400 notes from a stream of bits: a Huffman code, a 3-bit field and a gamma code each. */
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

static const uint8_t TREE[14] = {1, 2, 0x80, 0x82, 3, 4, 0x84, 0x85, 0x87, 5, 0x89, 6, 0x8B, 0x8C};

static uint8_t stream[512];
static const uint8_t *next;
static uint8_t current, left;

static uint8_t bit(void)
{
    uint8_t byte;
    if (!left) {
        current = *next++;
        left = 8;
    }
    --left;
    byte = current;
    current = byte << 1;
    return byte >> 7;
}

static uint8_t field(uint8_t value, uint8_t width)
{
    for (; width; --width)
        value = value << 1 | bit();
    return value;
}

static uint8_t gamma(void)
{
    uint8_t zeros = 0;
    while (zeros < 7 && !bit())
        ++zeros;
    return field(1, zeros);
}

static uint8_t symbol(void)
{
    uint8_t node = 0;
    do
        node = TREE[(uint8_t)(node * 2 + bit())];
    while (!(node & 0x80));
    return node & 0x7F;
}

uint16_t run(uint16_t seed)
{
    uint16_t sum = 0, n;
    uint8_t *byte = stream;

    rng = seed;
    for (n = sizeof stream; n; --n)
        *byte++ = rnd();
    next = stream;
    left = 0;
    for (n = 400; n; --n) {
        uint8_t pitch = symbol();
        pitch += field(0, 3) * 12;
        sum = ((sum << 1) | (sum >> 15)) ^ (pitch | (uint16_t)gamma() << 8);
    }
    return sum;
}
