//! Loads packs while saved sprites, most of them sparse code in a pack, lie on a still screen. Both buffers have
//! the bare picture at marks 1 and 3, and sprites at mark 2.

use core::hint::black_box;

use rustrad::engine::Random;
use rustrad::gfx::{Mode0, Picture, Renderer, Saved, Screen, Sprite, sprite, sprites};
use rustrad::pack::{Contents, In, Pack, Packs, pack};
use rustrad::{debug, interrupt};

#[derive(Contents)]
struct Cast<'a> {
    foes: &'a [Sprite<Mode0, Saved, In<'a>>],
}

#[derive(Contents)]
struct Rubble<'a> {
    bytes: &'a [u8],
}

#[rustfmt::skip]
const FOES: [Picture; 7] = [
    Picture::from_art(&["........", "...11...", "..2..2..", "3......3", "........", "44......", "..5...5.", ".....6..", "7.7.....", "........"]),
    Picture::from_art(&["1.......", "..2.....", "....3...", "......4.", "....5.5.", "6.6.6.6.", "..7.....", "......8.", "9.......", "..A.A...", "B.......", "......C."]),
    Picture::from_art(&["......", "..1...", "2...2.", "......", "......", "....3.", "4.4...", "......", "..5...", "......", "......", "......"]),
    Picture::from_art(&["....", "1...", "..2.", "3.3.", "....", "....", "....", "...."]),
    Picture::from_art(&["..", "..", "..", "1.", "..", ".2", "..", "..", "..", "..", "..", "..", "..", "..", "..", "..", "..", ".."]),
    Picture::from_art(&["12345678"; 6]),
    Picture::from_art(&["1.2.3.4.5.6."; 5]),
];

static CAST: Pack<Cast> = pack!(cast: Cast = Cast {
    foes: &sprites!(Mode0, compiled, FOES, 7),
});
/// It is all `halt`, and as large as the cast.
static RUBBLE: Pack<Rubble> = pack!(rubble: Rubble = Rubble { bytes: &[0x76; 4000] });
static HERO: Sprite<Mode0, Saved> = sprite!(Mode0, compiled, FOES[1].mirrored());

type Sprites = Renderer<Mode0, Saved, 9>;

pub fn run() -> ! {
    let mut screen = Screen::<Mode0>::double();
    screen.on_both(|canvas| {
        let mut random = Random::new(5);
        for x in 0..160 {
            canvas.fill(x, 0, 1, 200, random.below(16));
        }
        for y in (0..200).step_by(3) {
            canvas.fill(0, y, 160, 1, random.below(16));
        }
    });
    debug::mark(1);
    interrupt::start(|_| {});
    let mut packs = Packs::take();
    let mut renderer = Sprites::new(Saved);
    let mut random = Random::new(7);
    screen.on_both(|canvas| renderer.begin(canvas).draw(&HERO, 50, 50));
    loop {
        // The first load of each round comes within a frame.
        let mut canvas = screen.canvas();
        let mut frame = renderer.begin(&mut canvas);
        frame.draw(&HERO, 40, 40);
        let cast = packs.load(&CAST).unwrap();
        frame.draw(&cast.foes[2], -50, 20);
        frame.draw(&cast.foes[0], 20, 20);
        for _ in 0..1 + random.below(3) {
            screen.flip();
            let mut canvas = screen.canvas();
            let mut frame = renderer.begin(&mut canvas);
            let (x, y) = (
                i16::from(random.below(176)) - 20,
                i16::from(random.below(216)) - 20,
            );
            for foe in cast.foes.iter().chain([&HERO]) {
                frame.draw(
                    foe,
                    x + i16::from(random.below(24)),
                    y + i16::from(random.below(24)),
                );
            }
        }
        renderer = black_box(renderer);
        black_box(packs.load(&RUBBLE).unwrap().bytes);
        debug::mark(2);
        if random.below(2) == 0 {
            screen.on_both(|canvas| _ = renderer.begin(canvas));
            debug::mark(3);
        }
    }
}
