//! A fountain of 32 particles in fixed point, with gravity, drag and a floor, for 48 frames.

struct Rng(u16);

impl Rng {
    fn next(&mut self) -> u8 {
        self.0 ^= self.0 << 7;
        self.0 ^= self.0 >> 9;
        self.0 ^= self.0 << 8;
        self.0 as u8
    }
}

/// Positions and speeds are in 64ths of a pixel.
const FLOOR: i16 = 40 * 64;
const GRAVITY: i16 = 14;

#[derive(Clone, Copy, Default)]
struct Particle {
    x: i16,
    y: i16,
    dx: i16,
    dy: i16,
    life: u8,
}

impl Particle {
    fn launch(rng: &mut Rng) -> Self {
        Self {
            x: 80 * 64,
            y: 20 * 64,
            dx: i16::from(rng.next() as i8) * 2,
            dy: i16::from(rng.next()) - 160,
            life: (rng.next() & 31) + 16,
        }
    }

    fn step(&mut self) {
        self.life -= 1;
        self.dx -= self.dx >> 4;
        self.dy += GRAVITY;
        self.x += self.dx;
        self.y += self.dy;
        if self.y >= FLOOR {
            self.y = 2 * FLOOR - self.y;
            self.dy = -(self.dy * 3 / 4);
        }
    }

    fn pixel(&self) -> (u8, u8) {
        ((self.x >> 6) as u8, (self.y >> 6) as u8)
    }
}

pub fn run(seed: u16) -> u16 {
    let mut rng = Rng(seed);
    let mut particles = [Particle::default(); 32];
    let mut sum = 0u16;
    for _ in 0..48u8 {
        for particle in &mut particles {
            if particle.life == 0 {
                *particle = Particle::launch(&mut rng);
            }
            particle.step();
            let (x, y) = particle.pixel();
            sum = sum.wrapping_add(u16::from_le_bytes([x, y]));
        }
        sum = sum.rotate_left(1);
    }
    sum
}
