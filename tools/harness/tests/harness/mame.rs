//! The same programs on the harness and on MAME.

use rustrad_harness::{Cpc, Model, Picture};
use rustrad_mame::{Machine, Mame};

use crate::snapshot::release;
use crate::video::{SPLIT, numbered_inks};

/// Fills &8000 to &FFFF, but for the stack, with a pattern that does not repeat soon.
const PATTERN: &str = "
    ld sp,&4000
    ld hl,&8000
    ld e,1
1:  ld a,e : add a,a : add a,a : add a,e : add a,h : inc a
    ld e,a
    ld (hl),a
    inc hl
    bit 7,h
    jr nz,1b
    ld hl,&C9FB
    ld (&38),hl";

/// Runs `scenes` one after another, each for as long as the pictures need, and compares them.
/// MAME's interrupt is a line late, so rows where a handler changes something can be left out.
fn compare_pictures(setup: &str, scenes: &[&str], rows_left_out: &[usize]) {
    let Some(mut mame) = Mame::new(Machine::Cpc6128) else {
        return;
    };
    let scene = |(n, scene)| format!("mark {n}\n{scene}\n .rept 16\n vsync\n .endr\n");
    let source = format!(
        "{PATTERN}\n{}\n{setup}\n{} jr $",
        numbered_inks(),
        scenes.iter().enumerate().map(scene).collect::<String>()
    );
    let file = release(&source).snapshot();
    mame = mame.snapshot(&file);
    for n in 0..scenes.len() {
        mame = mame.wait_for_mark(n as u8).wait(8).capture();
    }
    let outcome = mame.run();

    let mut cpc = Cpc::from_snapshot(&file, Model::Cpc6128).unwrap();
    for (n, scene) in scenes.iter().enumerate() {
        cpc.run_until_mark(n as u8).unwrap();
        cpc.run_frames(8).unwrap();
        let theirs = Picture::load_png(outcome.screenshot(n)).unwrap();
        let differ = |y: &usize| {
            !rows_left_out.contains(y)
                && cpc.screen().crop(0, *y, 768, 1) != theirs.crop(0, *y, 768, 1)
        };
        assert_eq!(
            (0..272).filter(differ).collect::<Vec<_>>(),
            [0; 0],
            "these rows differ in: {scene}"
        );
    }
}

#[test]
fn still_pictures_are_the_same() {
    let scenes = [
        "mode 0",
        "mode 1",
        "mode 2",
        "mode 0\n crtc 12, &33\n crtc 13, &F1",
        "crtc 12, &2F",
        "crtc 1, 32\n crtc 2, 42\n crtc 6, 22",
        "crtc 7, 29",
        "crtc 7, 30\n crtc 5, 3",
    ];
    compare_pictures("", &scenes, &[]);
}

#[test]
fn a_vertical_split_is_the_same() {
    compare_pictures("mode 0", &[SPLIT], &[]);
}

#[test]
fn colours_and_modes_from_interrupts_are_the_same_but_for_a_line() {
    let bands = "
        ei
    frame:
        halt
        ld b,&F5
        in a,(c)
        rra
        jr nc,frame
        .rept 5, band
        halt
        ink 0, &52 + band
        mode band % 3
        .endr
        jp frame";
    let edges =
        [34, 86, 138, 190].map(|line| [0, 1].map(|later| Picture::STANDARD_TOP + line + later));
    compare_pictures("", &[bands], &[edges.as_flattened(), &[19, 20]].concat());
}

/// What `source` prints on the harness and on MAME.
fn outputs(source: &str) -> Option<(Vec<u8>, Vec<u8>)> {
    let file = release(&format!("{source}\n di\n exit\n jr $")).snapshot();
    let theirs = Mame::new(Machine::Cpc6128)?
        .snapshot(&file)
        .wait_for_exit()
        .run()
        .output
        .clone();
    let mut cpc = Cpc::from_snapshot(&file, Model::Cpc6128).unwrap();
    cpc.run_to_exit().unwrap();
    Some((cpc.output().to_vec(), theirs))
}

#[test]
fn instructions_take_the_same_time() {
    // Counts the rounds of 16 of each in a frame. One NOP more would cost several rounds.
    let instructions = [
        "nop",
        "ld a,(hl)",
        "inc hl",
        "add hl,bc",
        "push hl\n pop hl",
        "ex (sp),hl",
        "ld a,(ix+1)",
        "ld (ix+1),5",
        "set 1,(iy+2)",
        "bit 1,(ix+2)",
        "inc ixh\n dec ixh",
        "call nothing",
        "xor a\n call nz,nothing",
        "jr $+2",
        "xor a\n jr nz,$+2",
        "sbc hl,bc",
        "ld (&C000),bc",
        "neg",
        "ld a,i",
        "ld hl,&C000\n rld",
        "cpi",
        "ld bc,&FF00\n out (c),c",
        "ld b,2\n djnz $",
    ];
    let timed = instructions.map(|instruction| {
        format!("ld de,0\n vsync\n ld b,200\n djnz $\n1: .rept 16\n{instruction}\n .endr\n inc de\n ld b,&F5\n in a,(c)\n rra\n jp nc,1b\n ld a,e\n print\n")
    });
    let source = format!(
        "jr go\nnothing: ret\ngo: ld ix,&C000\n ld iy,&C000\n ld hl,&8000\n push hl\n{}",
        timed.concat()
    );
    let Some((ours, theirs)) = outputs(&source) else {
        return;
    };
    assert_eq!(ours.len(), instructions.len());
    for ((instruction, ours), theirs) in instructions.iter().zip(ours).zip(theirs) {
        assert!(
            ours.wrapping_sub(theirs).wrapping_add(1) <= 2,
            "{instruction}: {ours} rounds, and {theirs} on MAME"
        );
    }
}

#[test]
fn interrupts_come_as_often_and_see_the_same_vsync() {
    let source = "
        handler tick
        vsync
        vsync
        ld b,0
        djnz $
        send &7F, &9D
        ei
        .rept 7
        halt
        .endr
        ld d,20
    count:
        ld e,0
    1:  inc e
        .rept 28
        nop
        .endr
        jr 1b
    tick:
        ld a,d
        cp 21
        jr nc,return
        pop hl
        ld b,&F5
        in a,(c)
        and 1
        print
        ld a,e
        print
        ei
        dec d
        jr nz,count
        jr done
    return:
        ei
        ret
    done:";
    let Some((ours, theirs)) = outputs(&format!("ld de,&FF00\n{source}")) else {
        return;
    };
    assert_eq!((ours.len(), theirs.len()), (40, 40));
    for (ours, theirs) in ours.chunks(2).zip(theirs.chunks(2)) {
        assert!(
            ours[0] == theirs[0] && ours[1].abs_diff(theirs[1]) <= 1,
            "{ours:?} and {theirs:?}"
        );
    }
    assert_eq!(ours.iter().step_by(2).sum::<u8>(), 3);
}
