//! Text in and text out for each pass. A file of `cases/` is named after its pass; in each case
//! the input comes before a line of `---` and the output after it, and `===` ends the case.
//! `BLESS=1` rewrites the outputs.

use std::path::Path;

use super::*;

/// The first function is the program's entry.
fn parse(text: &str) -> Module {
    let mut module = Module::parse(text);
    module.global_asm.push(AsmText {
        pieces: vec![AsmPiece::Address(Symbol::Function(FunctionId(0)), 0)],
        file: None,
    });
    module.verify().unwrap();
    module
}

/// The functions after a pass. A case counts as called often, unless a comment says "once".
fn output(input: &str, pass: impl Fn(&mut Pipeline)) -> String {
    let mut module = parse(input);
    let mut graph = CallGraph::new(&module).unwrap();
    graph.info[0].frequency = if input.contains("once") { 1.0 } else { 100.0 };
    pass(&mut Pipeline {
        module: &mut module,
        goal: Goal::Speed,
        graph: Some(&graph),
        watch: &mut |_, module| module.verify().unwrap(),
    });
    module.functions.iter().map(Function::to_string).collect()
}

fn check(name: &str, pass: impl Fn(&mut Pipeline)) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/opt/cases");
    let path = folder.join(name.replace(' ', "-")).with_extension("txt");
    let text = std::fs::read_to_string(&path).unwrap_or_else(|_| panic!("`{name}` has no cases"));
    let mut blessed = String::new();
    for case in text.replace('\r', "").split_terminator("===\n") {
        let (input, expected) = case.split_once("---\n").unwrap_or((case, ""));
        let found = output(input, &pass);
        blessed += &format!("{input}---\n{found}===\n");
        let is_blessing = std::env::var_os("BLESS").is_some();
        assert!(
            is_blessing || found == expected,
            "`{name}` made\n{found}\nof\n{input}"
        );
    }
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, blessed).unwrap();
    }
}

#[test]
fn each_pass_makes_the_text_of_its_cases() {
    for pass in [PREPARING, IMPROVING, FINISHING].concat() {
        check(pass.0, |pipeline| {
            pipeline.each_function(&[pass], clean::run)
        });
    }
    for &pass in PLACING {
        check(pass.0, |pipeline| {
            pipeline.each_function(&[pass], clean::tidy)
        });
    }
    for pass in [CALL_RANGES, SIGNATURES] {
        check(pass.0, |pipeline| pipeline.whole_program(pass));
    }
    check("clean", |pipeline| {
        pipeline.module.functions.iter_mut().for_each(clean::run)
    });
}
