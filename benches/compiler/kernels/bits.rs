//! Reads 400 notes from a stream of bits: a Huffman code, a 3-bit field and a gamma code each.

struct Rng(u16);

impl Rng {
    fn next(&mut self) -> u8 {
        self.0 ^= self.0 << 7;
        self.0 ^= self.0 >> 9;
        self.0 ^= self.0 << 8;
        self.0 as u8
    }
}

/// Each node has its two children. One with the top bit set is a leaf.
static TREE: [[u8; 2]; 7] = [
    [1, 2],
    [0x80, 0x82],
    [3, 4],
    [0x84, 0x85],
    [0x87, 5],
    [0x89, 6],
    [0x8B, 0x8C],
];

struct Reader<'a> {
    bytes: &'a [u8],
    current: u8,
    left: u8,
}

impl Reader<'_> {
    fn bit(&mut self) -> u8 {
        if self.left == 0 {
            self.current = self.bytes[0];
            self.bytes = &self.bytes[1..];
            self.left = 8;
        }
        self.left -= 1;
        let bit = self.current >> 7;
        self.current <<= 1;
        bit
    }

    fn field(&mut self, start: u8, width: u8) -> u8 {
        (0..width).fold(start, |value, _| value << 1 | self.bit())
    }

    fn gamma(&mut self) -> u8 {
        let mut zeros = 0;
        while zeros < 7 && self.bit() == 0 {
            zeros += 1;
        }
        self.field(1, zeros)
    }

    fn symbol(&mut self) -> u8 {
        let mut node = 0;
        while node < 0x80 {
            node = TREE[usize::from(node)][usize::from(self.bit())];
        }
        node & 0x7F
    }
}

pub fn run(seed: u16) -> u16 {
    let mut rng = Rng(seed);
    let mut stream = [0; 512];
    stream.fill_with(|| rng.next());
    let mut reader = Reader {
        bytes: &stream,
        current: 0,
        left: 0,
    };
    let mut sum = 0u16;
    for _ in 0..400u16 {
        let pitch = reader.symbol() + reader.field(0, 3) * 12;
        sum = sum.rotate_left(1) ^ u16::from_le_bytes([pitch, reader.gamma()]);
    }
    sum
}
