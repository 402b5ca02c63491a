//! Banks and packs in the linked file, on objects of known size.

use fastrand::Rng;
use rustrad_build::{Demands, Error, ErrorKind, Pack, Program, Settings, link_with};
use rustrad_z80::{Block, Blocks, Image, Space};

/// Sections, each with a label of its own name and filled with a byte of its own.
#[derive(Default)]
struct Sketch {
    source: String,
    sections: Vec<(String, u32, u8)>,
    demands: Demands,
}

impl Sketch {
    fn add(&mut self, name: &str, size: u32, align: u32, blocks: Blocks, packs: &[usize]) {
        let fill = if name.starts_with(".bss") {
            0
        } else {
            self.sections.len() as u8 % 255 + 1
        };
        self.source += &format!(
            ".section {name}\n.align {align}\n.object \"at{name}\"\n.space {size},{fill}\n.endobject\n\
             .section .rodata.used\n.word \"at{name}\"\n"
        );
        self.sections.push((name.to_owned(), size, fill));
        if blocks != Blocks::NONE {
            self.demands.blocks.insert(name.to_owned(), blocks);
        }
        for &pack in packs {
            while self.demands.packs.len() <= pack {
                self.demands.packs.push(Pack {
                    name: format!("level::{}", self.demands.packs.len()),
                    ..Pack::default()
                });
            }
            self.demands.packs[pack].sections.insert(name.to_owned());
        }
    }

    fn link(&self, memory: u16, screens: u8, panel: u16) -> Result<Program, Error> {
        let mut settings = Settings::default();
        (settings.memory, settings.screens, settings.panel) = (memory, screens, panel);
        let source = format!(
            ".section .text.start\n.global _start\n_start: ret\n\
             .global __stack_need\n.equ __stack_need,100\n{}",
            self.source
        );
        let object = rustrad_z80::assemble(&source).unwrap().to_elf();
        link_with("demo", &object, &settings, &self.demands)
    }

    /// Loads the program as a loader and the start-up code would, and then each pack over the
    /// last. Every section must then hold its own bytes, in a block that it may be in.
    fn check(&self, program: &Program) {
        let image = program.image();
        let number = |name| usize::from(image.symbol(name).unwrap().address);
        let mut ram = vec![0xEE; 0x2_0000];
        ram[0x40..][..image.bytes().len()].copy_from_slice(image.bytes());
        for bank in image.banks() {
            ram[bank.ram_offset() as usize..][..bank.bytes.len()].copy_from_slice(&bank.bytes);
        }
        ram[number("__bss_start")..number("__bss_end")].fill(0);
        ram[number("__stack_limit")..number("__stack_top")].fill(0xDD);
        ram[0x1_0000 - 0x4000 * number("__screens")..0x1_0000].fill(0xDD);
        assert!(number("__stack_top") - number("__stack_limit") >= 100);
        for spare in image.spare() {
            ram[spare.ram_offset() as usize..][..spare.size as usize].fill(0xDD);
        }
        let panel = usize::from(program.settings().panel / 8);
        for line in 0..8 {
            let strip = &ram[0x100 + line * 0x800..][..panel];
            assert!(strip.iter().all(|&byte| byte == 0));
        }
        let packs = image.packs().iter().zip(&self.demands.packs);
        assert_eq!(image.packs().len(), self.demands.packs.len());
        for pack in [None].into_iter().chain(packs.map(Some)) {
            for segment in pack.iter().flat_map(|it| &it.0.segments) {
                ram[segment.ram_offset() as usize..][..segment.bytes.len()]
                    .copy_from_slice(&segment.bytes);
            }
            assert!(pack.is_none_or(|(linked, asked)| linked.name == asked.name));
            for (name, size, fill) in &self.sections {
                let has = |pack: &Pack| pack.sections.contains(name);
                if self.demands.packs.iter().any(has) && !pack.is_some_and(|it| has(it.1)) {
                    continue;
                }
                let start = image.symbol(&format!("at{name}")).unwrap().start();
                let bytes = &ram[start.ram_offset() as usize..][..*size as usize];
                assert!(bytes.iter().all(|it| it == fill), "{name} at {start}");
                if let Some(blocks) = self.demands.blocks.get(name) {
                    for address in [start, start.plus(*size as u16 - 1)] {
                        let block = match (address.space.map, address.cpu >> 14) {
                            (0xC0, 0 | 2) => Block::Resident,
                            (0xC0, 1) => Block::Home,
                            (0xC1, 3) => Block::Bank7OnTop,
                            (map, 1) => Block::ALL[usize::from(map) - 0xC2],
                            _ => panic!("{name} is at {address}"),
                        };
                        assert!(blocks.contains(block), "{name} is in {block:?}");
                    }
                }
            }
        }
        let size = program.size();
        let used = size.code + size.rodata + size.data + size.bss + size.padding;
        assert_eq!(used + size.stack + size.free, 0x1_0000);
    }
}

fn word(image: &Image, label: &str) -> u16 {
    let at = image.symbol(label).unwrap().start();
    u16::from_le_bytes([at, at.plus(1)].map(|it| image.byte_at(it).unwrap()))
}

#[test]
fn random_programs_load_with_every_section_whole_and_where_it_may_be() {
    let mut random = Rng::with_seed(1);
    for case in 0..16 {
        let mut sketch = Sketch::default();
        let is_banked = case % 4 != 0;
        for number in 0..70 {
            let kind = [".text", ".rodata", ".data", ".bss"][random.usize(..4)];
            let some = Block::ALL.into_iter().filter(|_| random.u8(..3) == 0);
            let blocks = Blocks::from_iter(some) | Block::ALL[random.usize(..7)];
            let blocks = if is_banked { blocks } else { Blocks::NONE };
            let packs = Vec::from_iter((0..4).filter(|_| number % 2 == 0 && random.bool()));
            let size = random.u32(1..if is_banked { 1500 } else { 400 });
            let align = [1, 1, 1, 8, 256][random.usize(..5)];
            sketch.add(&format!("{kind}.{number}"), size, align, blocks, &packs);
        }
        let memory = if is_banked { 128 } else { 64 };
        let program = sketch.link(memory, random.u8(1..=2), [0, 2560][random.usize(..2)]);
        let program = program.unwrap();
        assert_eq!(program.image().is_banked(), is_banked);
        assert!(program.elf().len() < 0x4_0000);
        sketch.check(&program);
    }
}

#[test]
fn far_data_fills_the_banks_nearly_to_the_last_byte() {
    let (mut sketch, mut random) = (Sketch::default(), Rng::with_seed(2));
    let mut left = 6 * 0x4000 - 500;
    while left > 0 {
        let size = random.u32(300..2500).min(left);
        sketch.add(&format!(".rodata.far.{left}"), size, 1, Blocks::NONE, &[]);
        left -= size;
    }
    sketch.check(&sketch.link(128, 2, 0).unwrap());
}

#[test]
fn packs_that_share_things_with_their_neighbours_need_only_the_room_of_the_largest() {
    let mut sketch = Sketch::default();
    // Stacked in the order of the levels, these would take 63 times the room of one.
    for level in 0..63 {
        let name = format!(".rodata.shared.{level}");
        sketch.add(&name, 8000, 1, Block::Bank4.into(), &[level, level + 1]);
    }
    sketch.add(".rodata.first", 8000, 1, Block::Bank4.into(), &[0]);
    sketch.add(".rodata.last", 8000, 1, Block::Bank4.into(), &[63]);
    sketch.check(&sketch.link(128, 2, 0).unwrap());
}

#[test]
fn a_program_that_fits_in_64_kb_stays_there() {
    let mut sketch = Sketch::default();
    sketch.add(".rodata.far.a", 30_000, 1, Blocks::NONE, &[]);
    let [small, large] = [64, 128].map(|memory| sketch.link(memory, 2, 0).unwrap());
    assert_eq!(small.image().bytes(), large.image().bytes());
    assert_eq!([&small, &large].map(|it| it.image().memory()), [64, 128]);
    assert_eq!([&small, &large].map(|it| it.image().spare().len()), [0, 4]);
}

#[test]
fn maps_packs_lines_and_pointers_are_told_apart_by_space() {
    let mut sketch = Sketch::default();
    sketch.add(".rodata.far.a", 10, 1, Block::Bank5.into(), &[]);
    sketch.add(".rodata.one", 10, 1, Block::Home.into(), &[0]);
    sketch.add(".rodata.two", 20, 1, Block::Home.into(), &[1]);
    sketch.source += ".section .rodata.used\n\
        map: .word __map.far.a\ntop: .word __map.f7\nnumber: .word __pack.two\nlink: .word f4,f6,f7\n\
        .file 1 \"a.rs\"\n";
    for (bank, block) in [(4, Block::Bank4), (6, Block::Bank6), (7, Block::Bank7OnTop)] {
        sketch.source += &format!(
            ".section .text.f{bank}\n.func f{bank}\n.place {bank} \"f{bank}\" 1 {bank} 1\n.loc {bank}\n\
             .remark \"in {bank}\"\nret\n.endfunc\n"
        );
        (sketch.demands.blocks).insert(format!(".text.f{bank}"), block.into());
    }
    let program = sketch.link(128, 2, 0).unwrap();
    let image = program.image();
    let words = ["map", "top", "number", "link", "__stack_top"];
    assert_eq!(
        words[..4]
            .iter()
            .map(|it| word(image, it))
            .collect::<Vec<_>>(),
        [0x7FC5, 0x7FC1, 1, 0x4000]
    );
    assert_eq!(image.symbol(words[4]).unwrap().address, 0x4000);
    for (bank, map, cpu) in [(4, 0xC4, 0x4000), (6, 0xC6, 0x4000), (7, 0xC1, 0xC000)] {
        let address = Space::of_map(map).at(cpu);
        assert_eq!(image.function_at(address).unwrap().name, format!("f{bank}"));
        assert_eq!(image.frames_at(address)[0].line, bank);
        assert_eq!(image.remark_at(address).unwrap(), format!("in {bank}"));
        assert!(image.function_at(cpu).is_none() && image.frames_at(cpu).is_empty());
    }
    let link = image.symbol("link").unwrap().start();
    let from_link = image.pointers().iter().find(|it| it.at == link.plus(3));
    assert_eq!(from_link.unwrap().to, Space::of_map(0xC6).at(0x4000));
    let [one, two] = ["at.rodata.one", "at.rodata.two"].map(|it| image.symbol(it).unwrap());
    assert_eq!((one.address, one.space.pack), (two.address, Some(0)));
    assert_eq!(image.arenas()[0].size, 20);

    let symbols = program.symbols();
    for line in [
        "f4__bank4 #4000",
        "f7__bank7 #C000",
        "at_rodata_two__level__1 #4000",
    ] {
        assert!(symbols.lines().any(|it| it == line), "{symbols}");
    }
    assert!(!program.mame_comments().contains("f4"));
    assert!(program.map().contains("\n  02  level::1\n"));
    let is_f6 = |line: &str| line.trim_start().starts_with("64000 ") && line.ends_with(" f6");
    assert!(program.map().lines().any(is_f6), "{}", program.map());
}

#[test]
fn a_block_that_is_too_full_is_named() {
    let mut sketch = Sketch::default();
    sketch.add(".rodata.table", 17_000, 1, Block::Bank5.into(), &[]);
    sketch.add(".rodata.small", 100, 1, Block::Home.into(), &[0]);
    sketch.add(".rodata.large", 9000, 1, Block::Home.into(), &[1]);
    sketch.add(".bss.cells", 8000, 1, Block::Home.into(), &[]);
    let error = sketch.link(128, 2, 0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooBig);
    for phrase in [
        "too big for memory by 1232 bytes",
        "`bank 5` is too full by 616 bytes",
        "split `at.rodata.table`",
        "9000  room for packs, of which `level::1` needs the most",
        "bank 4 16384",
    ] {
        assert!(error.to_string().contains(phrase), "no `{phrase}`: {error}");
    }
}

#[test]
fn a_table_among_code_counts_as_constants() {
    let sketch = Sketch {
        source: ".object table\n.space 9,1\n.endobject\n".to_owned(),
        ..Sketch::default()
    };
    let size = sketch.link(64, 1, 0).unwrap().size();
    assert_eq!((size.code, size.rodata), (1, 9));
}
