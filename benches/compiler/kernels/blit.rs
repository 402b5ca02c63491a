//! Draws 100 masked sprites of 4x12 bytes into a 32x48 buffer, clipped at its four edges.

struct Rng(u16);

impl Rng {
    fn next(&mut self) -> u8 {
        self.0 ^= self.0 << 7;
        self.0 ^= self.0 >> 9;
        self.0 ^= self.0 << 8;
        self.0 as u8
    }
}

const WIDTH: i16 = 32;
const HEIGHT: i16 = 48;

#[derive(Clone, Copy, Default)]
struct Masked {
    keep: u8,
    ink: u8,
}

type Sprite = [[Masked; 4]; 12];
type Buffer = [[u8; WIDTH as usize]; HEIGHT as usize];

fn draw(buffer: &mut Buffer, sprite: &Sprite, x: i16, y: i16) {
    let (left, right) = (x.max(0), (x + 4).min(WIDTH));
    let (top, bottom) = (y.max(0), (y + 12).min(HEIGHT));
    if left >= right || top >= bottom {
        return;
    }
    let lines = &mut buffer[top as usize..bottom as usize];
    for (line, row) in lines.iter_mut().zip(&sprite[(top - y) as usize..]) {
        let bytes = &mut line[left as usize..right as usize];
        for (byte, masked) in bytes.iter_mut().zip(&row[(left - x) as usize..]) {
            *byte = *byte & masked.keep | masked.ink;
        }
    }
}

pub fn run(seed: u16) -> u16 {
    let mut rng = Rng(seed);
    let mut sprite = Sprite::default();
    for masked in sprite.as_flattened_mut() {
        masked.keep = rng.next();
        masked.ink = rng.next() & !masked.keep;
    }
    let mut buffer = [[0; WIDTH as usize]; HEIGHT as usize];
    for _ in 0..100u8 {
        let x = i16::from(rng.next() & 31) - 2;
        let y = i16::from(rng.next() & 63) - 13;
        draw(&mut buffer, &sprite, x, y);
    }
    let (mut a, mut b) = (0u8, 0u8);
    for &byte in buffer.as_flattened() {
        a = a.wrapping_add(byte);
        b = b.wrapping_add(a);
    }
    u16::from_le_bytes([a, b])
}
