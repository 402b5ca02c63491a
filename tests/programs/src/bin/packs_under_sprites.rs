//! Loads a pack while its sprites are on the screen. At marks 1 to 3 the screen must be all pen 2, and
//! its panel too. It must at mark 4 show a stamp, at mark 5 be blank, and at marks 6 and 7 be pen 2 again.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use rustrad::debug;
use rustrad::gfx::{
    Map, Mode0, Picture, Renderer, Saved, Screen, Scroller, Sprite, Stamped, Tiles, sprite, tiles,
};
use rustrad::pack::{Contents, In, Pack, Packs, pack};

type Video = Mode0<64>;

#[derive(Contents)]
struct Level<'a> {
    foe: Sprite<Video, Saved, In<'a>>,
    stamp: Sprite<Video, Stamped, In<'a>>,
}

static LEVEL: Pack<Level> = pack!(one: Level = Level {
    foe: sprite!(Video, compiled, Picture::from_art(&["1..1", ".33."])),
    stamp: sprite!(Video, stamp, Picture::from_art(&["1..1", ".33."])),
});
static SIGN: Sprite<Video, Saved> = sprite!(Video, masked, Picture::from_art(&["1331"]));
static TILES: Tiles<Video, 2, 8> = tiles!(Video, 2, 8, Picture::from_art(&["2222"; 8]));
static MAP: Map<Video, 2> = Map::new(&TILES, 32, &[0; 32 * 32]);

#[rustrad::entry]
fn main() -> ! {
    let mut packs = Packs::take();
    let mut renderer = Renderer::<Video, Saved, 2>::new(Saved);

    let mut view = Scroller::double_with_panel(MAP, 20, 2);
    let mut on_panel = Renderer::<Video, Saved, 1, 1>::new(Saved);
    view.panel().clear(2);
    on_panel.begin(&mut view.panel()).draw(&SIGN, 8, 8);
    renderer.begin_scrolled(&mut view);
    let level = packs.load(&LEVEL).unwrap();
    on_panel.begin(&mut view.panel());
    for _ in 0..2 {
        renderer.begin_scrolled(&mut view).draw(&level.foe, 8, 8);
        view.flip();
    }
    packs.load(&LEVEL).unwrap();
    for _ in 0..2 {
        renderer.begin_scrolled(&mut view);
        view.flip();
    }
    debug::mark(1);

    // One load and these changes of view once brought a renderer's turn round again.
    let mut screens = [(); 3].map(|()| Screen::<Video>::single());
    let level = packs.load(&LEVEL).unwrap();
    renderer
        .begin(&mut screens[0].canvas())
        .draw(&level.foe, 8, 8);
    packs.load(&LEVEL).unwrap();
    for change in 1..=32_767 {
        screens[change % 3].canvas();
    }
    let mut canvas = screens[32_767 % 3].canvas();
    canvas.clear(2);
    renderer.begin(&mut canvas);
    debug::mark(2);

    let mut stamps = Renderer::<Video, Stamped, 2, 1>::new(Stamped);
    let screen = &mut screens[0];
    let level = packs.load(&LEVEL).unwrap();
    stamps.begin(&mut screen.canvas()).draw(&level.stamp, 8, 8);
    stamps.show();
    screen.canvas().clear(2);
    stamps.forget();
    let level = packs.load(&LEVEL).unwrap();
    debug::mark(3);

    screen.clear(0);
    let mut older = Renderer::<Video, Stamped, 2, 1>::new(Stamped);
    older.begin(&mut screen.canvas());
    stamps.begin(&mut screen.canvas()).draw(&level.stamp, 8, 8);
    stamps.show();
    // Other renderers have no say in these stamps.
    older.forget();
    drop((older, Renderer::<Video, Stamped, 2, 1>::new(Stamped)));
    debug::mark(4);
    packs.load(&LEVEL).unwrap();
    debug::mark(5);

    let level = packs.load(&LEVEL).unwrap();
    {
        let mut stamps = stamps;
        stamps.begin(&mut screen.canvas()).draw(&level.stamp, 8, 8);
        stamps.show();
    }
    screen.canvas().clear(2);
    let level = packs.load(&LEVEL).unwrap();
    debug::mark(6);

    let mut stamps = Renderer::<Video, Stamped, 2, 1>::new(Stamped);
    let mut screen = Screen::<Video>::with_panel(20, 2);
    stamps.begin(&mut screen.canvas()).draw(&level.stamp, 8, 8);
    stamps.show();
    screen.clear(2);
    packs.load(&LEVEL).unwrap();
    debug::mark(7);
    debug::exit(0)
}
