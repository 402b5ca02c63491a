//! Whole programs, from middle IR to their listings.

use crate::{Options, cases, compile_module};

#[test]
fn programs_make_the_text_of_their_cases() {
    let options = Options {
        listing: true,
        ..Options::default()
    };
    cases::check("emit", "listing", |input| {
        let assembly = compile_module(cases::program(input), &options)
            .unwrap()
            .assembly;
        let start = assembly.find(".func").unwrap();
        format!(
            "{}.endfunc\n",
            &assembly[start..assembly.rfind(".endfunc").unwrap()]
        )
    });
}
