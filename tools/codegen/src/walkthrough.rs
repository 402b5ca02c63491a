//! Holds the listings of `docs/architecture.md` to what the stages make of its LLVM IR.

use std::path::Path;

use crate::machine::Weights;
use crate::select::{Settings, select};
use crate::{Goal, Options, bytes, compile_module, lower, opt};

fn listings(llvm: &str) -> [String; 5] {
    let lowered = lower::tests::lowered(llvm);
    let mut reshaped = lowered.clone();
    opt::run(&mut reshaped, Goal::Speed, &mut |_, _| {});
    let mut split = bytes::tests::first_function(&reshaped.to_string(), false);
    bytes::prepare(&mut split, &mut |_, _| {});
    let settings = Settings {
        weights: Weights {
            nop: 1.0,
            byte: crate::compile::BYTE_WORTH,
        },
        budget: Options::default().search_budget as usize,
        may_patch: true,
        call_sites: 1,
        prices: [0.0; 11],
        stashes: Default::default(),
    };
    let chosen = select(&split, settings).function;
    let options = Options {
        listing: true,
        ..Options::default()
    };
    let assembly = compile_module(lowered.clone(), &options).unwrap().assembly;
    let function = &assembly[assembly.find(".func").unwrap()..assembly.find(".endfunc").unwrap()];
    [
        lowered.to_string(),
        reshaped.to_string(),
        split.to_string(),
        chosen.to_string(),
        function.to_owned(),
    ]
}

#[test]
fn the_architecture_page_shows_what_each_stage_makes() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/architecture.md");
    let page = std::fs::read_to_string(&path).unwrap().replace('\r', "");
    let mut pieces: Vec<String> = page.split("```").map(String::from).collect();
    let llvm = pieces.iter().find_map(|piece| piece.strip_prefix("llvm\n"));
    let mut listings = listings(llvm.unwrap()).into_iter();
    for piece in pieces
        .iter_mut()
        .filter(|piece| piece.starts_with("text\n"))
    {
        *piece = format!("text\n{}", listings.next().unwrap());
    }
    assert_eq!(listings.next(), None);
    let wanted = pieces.join("```");
    if std::env::var_os("RUSTRAD_RECORD").is_some_and(|it| it == "1") {
        std::fs::write(path, wanted).unwrap();
    } else {
        assert!(page == wanted, "the page should be:\n{wanted}");
    }
}
