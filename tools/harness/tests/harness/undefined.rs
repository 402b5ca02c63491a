//! Dependence on memory that was never written.

use fastrand::Rng;
use rustrad_harness::{Config, Cpc, FaultKind, Model};
use rustrad_z80::isa::forms;

use crate::support::{ORIGIN, assert_says, fault_of, load};

#[test]
fn a_branch_an_address_or_an_output_may_not_depend_on_noise() {
    let cases = [
        ("ld a,(&9000)\n or a\nbad: jr z,$+2", "a branch"),
        ("ld a,(&9000)\n rra\nbad: ret c", "a branch"),
        ("ld bc,(&8FFF)\nbad: djnz $+2", "a branch"),
        ("ld hl,(&9000)\nbad: jp (hl)", "a branch"),
        ("bad: ret", "a branch"),
        (
            "ld hl,&C000\n ld de,&D000\n ld bc,(&9000)\nbad: ldir",
            "a branch",
        ),
        (
            "ld a,(&9000)\n ld l,a\n ld h,&C0\nbad: ld a,(hl)",
            "an address",
        ),
        ("ld ix,(&9000)\nbad: ld (ix+1),0", "an address"),
        ("ld sp,(&9000)\nbad: push hl", "an address"),
        ("ld bc,(&9000)\n ld b,&FF\nbad: in a,(c)", "an address"),
        (
            "ld hl,&9000\n ld de,&C000\n ldi\n ld a,(&C000)\n ld bc,&FFF0\nbad: out (c),a",
            "an output",
        ),
        (
            "ld hl,(&9000)\n push hl\n exx\n pop de\n ld a,e\n ex af,af'\n exx\n ex af,af'\n ld bc,&FFF1\nbad: out (c),a",
            "an output",
        ),
        (
            "ld a,(&9000)\n ld (spill + 1),a\nspill: ld d,0\n ld bc,&FFF0\nbad: out (c),d",
            "an output",
        ),
    ];
    for (source, usage) in cases {
        let mut cpc = load(&format!("{source}\n exit"));
        let fault = fault_of(cpc.run_to_exit());
        assert_eq!(
            (fault.kind, fault.location.address),
            (FaultKind::UndefinedValue, cpc.address_of("bad").unwrap()),
            "{source}"
        );
        assert_says(
            fault.message,
            &[&format!("{usage} depends on memory that was never written")],
        );
    }
}

#[test]
fn the_fault_says_where_the_noise_came_from() {
    let fault = fault_of(load("fetch: ld a,(&9123)\njudge: cp 5\n jr z,$+2").run_to_exit());
    assert_says(
        fault,
        &["undefined value in judge", "read was &9123, in fetch"],
    );
}

#[test]
fn running_noise_is_a_fault_such_as_a_call_to_the_absent_firmware() {
    let fault = fault_of(load("greet: call &BB5A").run_to_exit());
    assert_says(&fault.message, &["the instruction itself"]);
    assert_eq!(
        (
            fault.location.address,
            fault.backtrace[1].function.as_deref()
        ),
        (0xBB5A, Some("greet"))
    );
}

#[test]
fn noise_that_cannot_matter_is_no_fault() {
    let cases = [
        "xor a",
        "sub a",
        "or a\n sbc a,a",
        "and 0",
        "or &FF",
        "and &0F\n or &50\n and &F0",
        "and &0F\n cp 16\n sbc a,a",
        "and &0F\n add a,&20\n rlca\n rlca\n rlca\n rlca\n and 15",
        "set 3,a\n cp 0\n ld a,1\n jr z,$+2",
        "res 0,a\n bit 0,a\n ld a,1\n jr z,$+2",
        "add a,a\n and 1",
        "srl a\n rla\n ld a,0\n adc a,a",
        "ld h,a\n ld l,1\n inc hl\n add hl,hl\n ld a,l",
        "ld h,a\n ld l,a\n or a\n sbc hl,hl\n ld a,h",
        "ld d,a\n ld e,7\n push de\n pop af\n ld a,0\n jr c,$+2",
        "ld c,a\n ld b,&F5\n in a,(c)",
        "ld c,a\n ld b,a\n ld hl,&C000\n ld de,&9001\n ldi\n ld a,(&9001)",
        // A structure with padding, copied whole.
        "ld a,5\n ld (&9001),a\n ld hl,&9000\n ld de,&9100\n ld bc,4\n ldir\n ld hl,(&9100)\n ld a,h",
    ];
    for source in cases {
        load(&format!("ld a,(&9000)\n {source}\n print\n exit"))
            .run_to_exit()
            .unwrap_or_else(|error| panic!("{source}: {error}"));
    }
}

/// The tracker may call too much undefined, but never too little: whatever it lets through must be
/// the same whatever the noise.
#[test]
fn what_passes_does_not_depend_on_the_noise() {
    // Anything that goes straight on, leaves SP alone and touches no port.
    let is_plain = |text: &str| {
        ![
            "j", "dj", "call", "r", "in ", "ini", "ind", "ot", "out", "halt", "ei", "im", "ld sp",
            "ld r,", "ld a,r",
        ]
        .iter()
        .any(|start| text.starts_with(start))
            || ["rl", "rr", "res"]
                .iter()
                .any(|start| text.starts_with(start))
    };
    let forms: Vec<_> = forms()
        .into_iter()
        .filter(|form| is_plain(&form.disassembly()) && !form.disassembly().ends_with("r"))
        .collect();
    let machines = [1, 2, 3, 4].map(|seed| {
        let mut cpc = Cpc::from_bytes(ORIGIN, &[], Config::new(Model::Cpc464).seed(seed)).unwrap();
        cpc.set_picture(false).enable_interrupts(false);
        cpc
    });
    let (mut random, mut passed, mut refused) = (Rng::with_seed(5), 0, 0);
    for _ in 0..4000 {
        // Each register gets a random mix of noise and known bits, or none.
        let mut source = String::from("ld ix,&9000\n ld iy,&C000\n ld hl,&9100\n ld de,&9200\n");
        for (n, register) in ["b", "c", "d", "e", "l", "h", "ixl", "a"]
            .into_iter()
            .enumerate()
        {
            if register == "a" || random.usize(..3) == 0 {
                source += &format!(
                    "ld a,(&9300 + {n})\n and {}\n xor {}\n ld {register},a\n",
                    random.u8(..) & random.u8(..),
                    random.u8(..)
                );
            }
        }
        source += ["scf\n", "rrca\n", "cp 100\n"][random.usize(..3)];
        for _ in 0..1 + random.usize(..3) {
            // The bit operations would crowd out the rest.
            let pick = |random: &mut Rng| forms[random.usize(..forms.len())].disassembly();
            let is_bit =
                |text: &String| ["bit", "set", "res"].contains(&&text[..3.min(text.len())]);
            let form = (0..4).map(|_| pick(&mut random)).find(|text| !is_bit(text));
            source += &(form.unwrap_or_else(|| pick(&mut random)) + "\n");
        }
        let result = [
            "",
            "ld a,b",
            "ld a,c",
            "ld a,e",
            "ld a,h",
            "ld a,l",
            "ld a,ixh",
            "ld a,(&9100)",
            "push af\n pop bc\n ld a,c",
        ][random.usize(..12).min(8)];
        source += &format!(
            "{result}\n and {}\n ld bc,&FFF2\n out (c),a",
            1 << random.usize(..8)
        );

        let bytes = rustrad_z80::assemble_at(&source, ORIGIN).unwrap().bytes;
        let outcomes = machines.clone().map(|mut cpc| {
            cpc.write_bytes(ORIGIN, &bytes)
                .and_then(|()| cpc.run_nops(500))
                .ok()
                .and(cpc.exit_code())
        });
        let mut codes = outcomes.iter().flatten();
        let first = codes.next();
        assert!(
            codes.all(|code| Some(code) == first),
            "{outcomes:?} from\n{source}"
        );
        *if first.is_some() {
            &mut passed
        } else {
            &mut refused
        } += 1;
    }
    assert!(
        passed > 1000 && refused > 500,
        "{passed} passed and {refused} were refused"
    );
}
