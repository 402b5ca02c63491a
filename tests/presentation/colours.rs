//! Splits on any line against a plain model, and fades that take splits with them.

use std::sync::LazyLock;

use rustrad_harness::{
    Config, Cpc, CrtcType, Key, Model, NOPS_PER_FRAME, Picture, Program, build_bin, build_example,
};
use rustrad_mame::{Machine, Mame};
use rustrad_media::{Executable, Release};

static PROGRAM: LazyLock<Program> =
    LazyLock::new(|| build_bin("tests/programs", "splits").unwrap());

const STILL: u8 = 0;
const PANEL: u8 = 1;
const AT_WORK: u8 = 4;
const FLIPPING: u8 = 5;
const KEPT: u8 = 0xFF;
/// The top's pens have the colours 0 to 15, and its border this one.
const BORDER: usize = 16;
const TOP_ROW: usize = Picture::STANDARD_TOP;
/// Between a playfield and its panel there is pen 0 or border, which a game gives the same colour.
const ABOVE_PANEL: std::ops::Range<usize> = TOP_ROW + 167..TOP_ROW + 176;
const CRTCS: [CrtcType; 5] = [
    CrtcType::Type0,
    CrtcType::Type1,
    CrtcType::Type2,
    CrtcType::Type3,
    CrtcType::Type4,
];

#[derive(Clone, Copy, Debug)]
struct Split {
    line: u8,
    mode: u8,
    border: u8,
    first_pen: u8,
    pens: u8,
    first_colour: u8,
}

impl Split {
    fn blank(line: u8) -> Self {
        Self {
            line,
            mode: KEPT,
            border: KEPT,
            first_pen: 0,
            pens: 0,
            first_colour: 0,
        }
    }

    fn random(line: u8, random: &mut fastrand::Rng) -> Self {
        let most_pens = if random.u8(..4) == 0 { 16 } else { 2 };
        let pens = random.u8(..=most_pens);
        Self {
            line,
            mode: random.u8(..8),
            border: random.u8(..50),
            first_pen: random.u8(..=16 - pens),
            pens,
            first_colour: random.u8(..=27 - pens),
        }
    }

    /// The colours after the second, which change while the beam is on the picture.
    fn slow_colours(&self) -> u8 {
        (self.pens + u8::from(self.border < 27)).saturating_sub(2)
    }

    fn gap(&self) -> u8 {
        2 + self.slow_colours().div_ceil(2) + u8::from(self.slow_colours() > 0)
    }
}

fn boot(case: u8, top_mode: u8, crtc: CrtcType) -> Cpc {
    let config = Config::new(Model::Cpc464).memory(128).crtc(crtc);
    let mut cpc = Cpc::boot(&PROGRAM, config).unwrap();
    cpc.write("CASE", [case, top_mode]).unwrap();
    cpc
}

/// A machine that has drawn its picture and is about to read the plan.
fn ready(case: u8, top_mode: u8, crtc: CrtcType) -> Cpc {
    let mut cpc = boot(case, top_mode, crtc);
    cpc.set_picture(false).run_until_mark(9).unwrap();
    cpc
}

fn showing(ready: &Cpc, splits: [Split; 5]) -> Cpc {
    let mut cpc = ready.clone();
    let bytes = splits.map(|it| {
        [
            it.line,
            it.mode,
            it.border,
            it.first_pen,
            it.pens,
            it.first_colour,
        ]
    });
    cpc.write_bytes("PLAN", bytes.as_flattened()).unwrap();
    cpc.run_until_mark(0).unwrap();
    let result = cpc.set_picture(true).run_frames(4);
    result.unwrap_or_else(|fault| panic!("{splits:?}: {fault}"));
    cpc
}

/// `inks` has the picture in each mode with no splits, so its colours are the pens' numbers.
fn assert_shows(picture: &Picture, inks: &[Picture; 3], splits: &[Split; 5]) {
    let (mut mode, mut colours) = (0, Vec::from_iter(0..=BORDER as u8));
    let mut unsettled_until = 0;
    for row in 0..Picture::HEIGHT {
        if let Some(split) = splits
            .iter()
            .find(|it| usize::from(it.line) + TOP_ROW == row)
        {
            mode = if split.mode < 3 { split.mode } else { mode };
            if split.border < 27 {
                colours[BORDER] = split.border;
            }
            for nth in 0..split.pens {
                colours[usize::from(split.first_pen + nth)] = split.first_colour + nth;
            }
            if split.slow_colours() > 0 {
                unsettled_until = row + (64 + 24 * usize::from(split.slow_colours())).div_ceil(64);
            }
        }
        let wrong = (0..Picture::WIDTH).find(|&x| {
            let ink = usize::from(inks[usize::from(mode)].colour(x, row));
            let shown = picture.colour(x, row);
            let may_be_border = ink == 0 && ABOVE_PANEL.contains(&row) && shown == colours[BORDER];
            (row >= unsettled_until || ink == BORDER) && shown != colours[ink] && !may_be_border
        });
        assert_eq!(
            wrong,
            None,
            "on line {}: {splits:?}",
            row as i32 - TOP_ROW as i32
        );
    }
}

/// Five splits, of which one is on `line`. Close neighbours are likely.
fn plan_with(line: u8, random: &mut fastrand::Rng) -> [Split; 5] {
    let mut splits = vec![Split::random(line, random)];
    while splits.len() < 5 {
        let near = splits[random.usize(..splits.len())].line;
        let line = match random.bool() {
            true => near.saturating_add_signed(random.i8(-12..12)),
            false => random.u8(..),
        };
        let new = Split::random(line.min(204), random);
        let is_clear =
            |it: &Split| new.line >= it.line + it.gap() || it.line >= new.line + new.gap();
        if splits.iter().all(is_clear) {
            splits.push(new);
        }
    }
    splits.sort_by_key(|it| it.line);
    splits.try_into().unwrap()
}

fn assert_every_line_holds(case: u8, step: usize) {
    let mut random = fastrand::Rng::with_seed(14 + u64::from(case));
    for (nth, crtc) in (0..).zip(CRTCS) {
        let blank = [37, 39, 89, 141, 193].map(Split::blank);
        let cpc = ready(case, 0, crtc);
        let inks = [0, 1, 2].map(|mode| {
            let mut cpc = cpc.clone();
            cpc.write("CASE", [case, mode]).unwrap();
            showing(&cpc, blank).screen().clone()
        });
        for line in (nth..=214).step_by(step) {
            let splits = plan_with(line, &mut random);
            let mut cpc = showing(&cpc, splits);
            cpc.hold(Key::Q);
            for _ in 0..2 {
                assert_shows(cpc.screen(), &inks, &splits);
                cpc.run_frames(1).unwrap();
            }
            let bands = cpc.marks().iter().skip_while(|mark| mark.id != 0);
            let in_turn = (0..6)
                .cycle()
                .zip(bands)
                .all(|(band, mark)| mark.id == band);
            assert!(in_turn, "the handler missed a band: {splits:?}");
            assert_eq!(cpc.late_frames(), 0);
        }
    }
}

#[test]
fn any_lines_hold_on_every_crtc_beside_music() {
    assert_every_line_holds(STILL, 5);
}

#[test]
fn they_hold_over_a_scroller_with_a_panel() {
    assert_every_line_holds(PANEL, 5);
}

#[test]
fn the_librarys_own_work_moves_no_split() {
    let work = [
        "map", "edge", "tiled", "box", "keys", "sound", "shared", "psg", "fade", "crtc", "banks",
        "pen",
    ];
    let flips = ["flip", "panel's flip", "late flip", "panel's late flip"];
    // Each has its case, its kind, and the kind that shows the same picture at rest.
    let work = (1..).zip(work).map(|(kind, it)| (it, AT_WORK, kind, 0));
    let flips = (0..).zip(flips);
    let all = work.chain(flips.map(|(nth, it)| (it, FLIPPING, 2 * nth + 1, 2 * nth)));
    // Types 3 and 4 ask for the interrupt a NOP later, which is one too many for a byte from a bank.
    let all = all.flat_map(|it| [CrtcType::Type0, CrtcType::Type4].map(|crtc| (it, crtc)));
    let all = all.filter(|(it, crtc)| (it.0, *crtc) != ("banks", CrtcType::Type4));
    let start = |case, kind, crtc| {
        let mut cpc = ready(case, kind, crtc);
        cpc.set_picture(true).run_frames(3).unwrap();
        cpc
    };
    let ragged_frames = all.map(|((name, case, kind, resting), crtc)| {
        let at_rest = start(case, resting, crtc).screen().clone();
        let mut cpc = start(case, kind, crtc);
        let is_ragged = |frame: &usize| {
            match frame % 2 {
                0 => cpc.hold(Key::Q),
                _ => cpc.release(Key::Q),
            };
            cpc.run_frames(1).unwrap();
            *cpc.screen() != at_rest
        };
        let ragged = (0..100).filter(is_ragged).count();
        let bands = cpc.marks().iter().filter(|mark| mark.id < 6);
        assert!(bands.clone().count() >= 6 * 103, "{name}");
        let in_turn = (0..6).cycle().zip(bands).all(|(band, it)| it.id == band);
        assert!(in_turn, "the handler missed a band: {name}");
        ((name, crtc), ragged)
    });
    assert_eq!(Vec::from_iter(ragged_frames.filter(|it| it.1 != 0)), []);
}

#[test]
fn a_flip_at_any_moment_shows_one_whole_picture_and_moves_no_high_split() {
    let program = build_bin("tests/programs", "split_flips").unwrap();
    for (has_panel, crtc) in [0, 1]
        .into_iter()
        .flat_map(|it| CRTCS.map(|crtc| (it, crtc)))
    {
        let start = |frames_between: u8| {
            let mut cpc = Cpc::boot(&program, Config::new(Model::Cpc464).crtc(crtc)).unwrap();
            cpc.write("CASE", [has_panel, frames_between]).unwrap();
            cpc.set_picture(false).run_until_mark(9).unwrap();
            cpc.set_picture(true).run_frames(3).unwrap();
            cpc
        };
        let mut cpc = start(6);
        let at_rest = [0, 1].map(|buffer| {
            cpc.run_until_mark(buffer).unwrap();
            cpc.run_frames(3).unwrap();
            cpc.screen().clone()
        });
        assert!(at_rest[0] != at_rest[1]);
        let next_shown = |cpc: &mut Cpc| {
            cpc.run_frames(1).unwrap();
            let shown = at_rest.iter().position(|it| it == cpc.screen());
            let frame = cpc.frames();
            shown.unwrap_or_else(|| panic!("{crtc:?}, panel {has_panel}, frame {frame}"))
        };

        // One just after VSYNC shows in the picture that follows.
        let mut cpc = start(1);
        for _ in 0..4 {
            let shown = next_shown(&mut cpc);
            assert_eq!(shown, usize::from(cpc.marks().last().unwrap().id));
        }
        let mut cpc = start(0);
        let seconds: usize = (0..80).map(|_| next_shown(&mut cpc)).sum();
        assert!((10..70).contains(&seconds));
    }
}

#[test]
fn a_split_loses_no_write_of_the_start() {
    /// The program reads each start back, and marks 0 if it differs, or else 1.
    const SETTING_STARTS: u8 = 6;
    let mut cpc = ready(SETTING_STARTS, 0, CrtcType::Type0);
    cpc.run_frames(400).unwrap();
    let count = |id| cpc.marks().iter().filter(|mark| mark.id == id).count();
    let (lost, kept) = (count(0), count(1));
    assert!(lost == 0 && kept > 5000, "{lost} lost, {kept} kept");
}

#[test]
fn a_program_with_splits_keeps_its_restarts() {
    const JP: u8 = 0xC3;
    assert!(PROGRAM.image().symbol("__set_restarts").is_some());
    assert_eq!(ready(STILL, 0, CrtcType::Type0).ram()[8], JP);
}

#[test]
fn the_stated_cost_is_what_they_take_and_the_tune_plays_the_same() {
    let cpc = ready(STILL, 0, CrtcType::Type0);
    let mut tunes = Vec::new();
    for lines in [[37, 39, 89, 141, 193], [0, 33, 85, 136, 200]] {
        let mut cpc = showing(&cpc, lines.map(Split::blank));
        let stated: u64 = cpc.output_text().parse().unwrap();
        cpc.watch_psg().start_profile().run_frames(10).unwrap();
        let functions = cpc.take_profile().by_function();
        let own = functions.iter().filter(|it| it.0.contains("line_splits"));
        let taken = own.map(|it| it.1).sum::<u64>() / 10;
        assert!(stated.abs_diff(taken) < 50, "{stated}, not {taken}");
        cpc.run_frames(20).unwrap();
        let writes = cpc.take_psg_writes().into_iter();
        tunes.push(Vec::from_iter(writes.map(|it| (it.register, it.value))));
        assert_eq!(cpc.last_vsync() % NOPS_PER_FRAME, 0);
    }
    // One may be a frame ahead.
    let middle = &tunes[0][12..tunes[0].len() - 12];
    assert!(middle.len() > 10 && tunes[1].windows(middle.len()).any(|it| it == middle));
}

#[test]
fn a_fade_takes_both_kinds_of_split_with_it() {
    const RED: u8 = 3;
    const PASTEL_CYAN: u8 = 23;
    let top_and_bottom = |cpc: &Cpc| [20, 180].map(|line| cpc.screen().colour(300, TOP_ROW + line));
    for case in [2, 3] {
        let mut cpc = boot(case, 0, CrtcType::Type0);
        let mut at_mark = |id| {
            cpc.run_until_mark(id).unwrap();
            top_and_bottom(&cpc)
        };
        assert_eq!(at_mark(10), [RED, PASTEL_CYAN]);
        assert_eq!(at_mark(11), [0, 0], "faded out");
        assert_eq!(at_mark(12), [RED, PASTEL_CYAN], "faded in");
        assert_eq!(at_mark(13), [4, 26], "one level nearer to white");
        assert_eq!(at_mark(14), [26, 26]);
        assert_eq!(at_mark(15), [RED, PASTEL_CYAN], "after `set_palette`");
        assert_eq!(at_mark(16), [RED, PASTEL_CYAN], "started after the fade");
    }
}

#[test]
fn the_example_is_the_same_on_mame_a_line_lower() {
    const AT_REST: u8 = 2;
    let program = build_example("sunset").unwrap();
    let mut cpc = Cpc::boot(&program, Model::Cpc464).unwrap();
    cpc.run_until_mark(AT_REST).unwrap();
    cpc.run_frames(4).unwrap();
    cpc.assert_screen("tests/presentation/frames/sunset.png");
    assert_eq!((cpc.late_frames(), cpc.warnings()), (0, &[][..]));

    let Some(mame) = Mame::new(Machine::Cpc6128) else {
        return;
    };
    let image = program.image();
    let executable = Executable::new(image.load_address(), image.entry(), image.bytes()).unwrap();
    let snapshot = Release::new("sunset", executable).unwrap().snapshot();
    let mame = mame.snapshot(&snapshot).wait_for_mark(AT_REST);
    let outcome = mame.wait(8).capture().run();
    let theirs = Picture::load_png(outcome.screenshot(0)).unwrap();
    let differs = |&row: &usize| {
        (0..Picture::WIDTH).any(|x| theirs.colour(x, row) != cpc.screen().colour(x, row))
    };
    let lines = (0..Picture::HEIGHT)
        .filter(differs)
        .map(|row| row - TOP_ROW);
    // MAME's interrupts come a line late.
    assert_eq!(Vec::from_iter(lines), [44, 92, 141]);
}
