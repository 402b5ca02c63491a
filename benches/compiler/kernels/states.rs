//! Twelve guards patrol, chase, strike and rest for 100 frames; each state is a `dyn` object.

struct Rng(u16);

impl Rng {
    fn next(&mut self) -> u8 {
        self.0 ^= self.0 << 7;
        self.0 ^= self.0 >> 9;
        self.0 ^= self.0 << 8;
        self.0 as u8
    }
}

struct World {
    rng: Rng,
    hero: u8,
    wounds: u16,
}

struct Guard {
    state: &'static dyn State,
    x: u8,
    step: i8,
    timer: u8,
}

impl Guard {
    fn enter(&mut self, state: &'static dyn State) {
        self.state = state;
        self.timer = state.duration();
    }
}

trait State {
    fn duration(&self) -> u8;
    fn update(&self, guard: &mut Guard, world: &mut World);
}

struct Patrol;
struct Chase;
struct Strike;
struct Rest;

impl State for Patrol {
    fn duration(&self) -> u8 {
        12
    }

    fn update(&self, guard: &mut Guard, world: &mut World) {
        guard.x = guard.x.wrapping_add_signed(guard.step);
        if guard.x.abs_diff(world.hero) < 40 {
            guard.enter(&Chase);
        } else if guard.timer == 0 {
            guard.step = -guard.step;
            guard.enter(&Patrol);
        }
    }
}

impl State for Chase {
    fn duration(&self) -> u8 {
        15
    }

    fn update(&self, guard: &mut Guard, world: &mut World) {
        guard.step = if guard.x < world.hero { 2 } else { -2 };
        guard.x = guard.x.wrapping_add_signed(guard.step);
        if guard.x.abs_diff(world.hero) < 6 {
            guard.enter(&Strike);
        } else if guard.timer == 0 {
            guard.enter(&Rest);
        }
    }
}

impl State for Strike {
    fn duration(&self) -> u8 {
        4
    }

    fn update(&self, guard: &mut Guard, world: &mut World) {
        world.wounds += u16::from(world.rng.next() & 7);
        if guard.timer == 0 {
            guard.enter(&Rest);
        }
    }
}

impl State for Rest {
    fn duration(&self) -> u8 {
        9
    }

    fn update(&self, guard: &mut Guard, _: &mut World) {
        if guard.timer == 0 {
            guard.enter(&Patrol);
        }
    }
}

pub fn run(seed: u16) -> u16 {
    let mut world = World {
        rng: Rng(seed),
        hero: 0,
        wounds: 0,
    };
    let mut guards: [Guard; 12] = core::array::from_fn(|_| Guard {
        state: &Patrol,
        x: world.rng.next(),
        step: 1,
        timer: 5,
    });
    for _ in 0..100u8 {
        world.hero = world.hero.wrapping_add(3);
        for guard in &mut guards {
            guard.timer -= 1;
            guard.state.update(guard, &mut world);
        }
    }
    guards.iter().fold(world.wounds, |sum, guard| {
        sum.rotate_left(1) ^ u16::from(guard.x)
    })
}
