//! Has LLVM inline the calls that the back end chooses, and simplify the result.
//!
//! The LLVM is the one inside `rust-lld`. It reads the bitcode that rustc wrote beside the text.

use crate::cache::{self, Cache};
use crate::{Error, ErrorKind, Ir, Result, alphabets, far, flags, ill_typed, toolchain::Toolchain};
use rustrad_codegen::InlinedCall;
use std::{env, fs, mem, process::Command};

/// The pass that does nothing, after which the module is written down.
const LAST_PASS: &str = "no-op-module";

/// The program after inlining.
pub(crate) fn inline(mut ir: Ir) -> Result<Ir> {
    let (bitcode, has_banks) = (mem::take(&mut ir.bitcode), ir.settings.has_banks());
    let for_back_end = |text: String| match (alphabets::stripped(text), has_banks) {
        // The back end refuses the tags of far data, and so would its chooser.
        (text, true) => far::give_sections(&text),
        (text, false) => text,
    };
    let choices = (format!("{:?}", ir.options().goal), has_banks);
    let inputs = (
        "inline",
        &ir.name,
        &ir.text,
        &bitcode,
        &ir.libraries,
        choices,
    );
    let [text, refusal] = Cache::recall(ir.cache.as_ref(), inputs, || {
        let (calls, refusal) = choose(&ir, &for_back_end(ir.text.clone()));
        let remarks = String::from_iter(calls.iter().map(|it| remark(it, "inlined")));
        let text = run_llvm(&bitcode, &remarks, (flags::PASSES, flags::LLVM), &ir.name)?;
        alphabets::check(&text)?;
        Ok([for_back_end(text), refusal].map(Vec::from))
    })?;
    ir.text = cache::text(text);
    if !refusal.is_empty() {
        warn(&mut ir, &cache::text(refusal));
    }
    Ok(ir)
}

/// The text of `unoptimised`, with the calls inlined that `model` no longer has.
pub(crate) fn inline_alike(unoptimised: &Ir, model: &Ir) -> Result<String> {
    let inputs = ("inline alike", &unoptimised.bitcode, &model.text);
    let [text] = Cache::recall(model.cache.as_ref(), inputs, || {
        let calls = rustrad_codegen::calls_in(&model.text).map_err(|it| model.explain(&it))?;
        let mut remarks = String::new();
        for mut call in calls.made {
            // LLVM comes to the call in each of the functions that it is inlined through.
            while !call.path.is_empty() {
                remarks += &remark(&call, "will not be inlined");
                call.path.pop();
            }
        }
        remarks.extend(calls.inlined.iter().map(|it| remark(it, "inlined")));
        let work = (flags::REFERENCE_PASSES, flags::REFERENCE_LLVM);
        Ok([run_llvm(&unoptimised.bitcode, &remarks, work, &model.name)?.into()])
    })?;
    Ok(cache::text(text))
}

/// The calls to inline, or else none and the reason.
fn choose(ir: &Ir, text: &str) -> (Vec<InlinedCall>, String) {
    match rustrad_codegen::choose_inlining(text, &ir.libraries(), ir.options().goal) {
        Ok(calls) => (calls, String::new()),
        Err(refusal) => (Vec::new(), refusal.to_string()),
    }
}

/// What the chooser refuses, the back end will too, and says so then. But LLVM may yet remove it,
/// and the program would be slower for no reason that the user could see.
fn warn(ir: &mut Ir, refusal: &str) {
    ir.warnings.push(format!(
        "`{}` is slower than it could be: no calls were chosen for inlining, because of \
         something that optimisation then removed\n{}",
        ir.name,
        ir.explain(&refusal)
    ));
}

fn run_llvm(bitcode: &[u8], remarks: &str, work: (&str, &[&str]), name: &str) -> Result<String> {
    run_linker(bitcode, remarks, work, name).or_else(|error| {
        let is_refused = error.kind() == ErrorKind::Toolchain;
        let mended = is_refused.then(|| ill_typed::with_one_address_space(bitcode));
        run_linker(&mended.flatten().ok_or(error)?, remarks, work, name)
    })
}

fn run_linker(
    bitcode: &[u8],
    remarks: &str,
    (passes, llvm): (&str, &[&str]),
    name: &str,
) -> Result<String> {
    let scratch = tempfile::tempdir().map_err(Error::io("write in", &env::temp_dir()))?;
    let folder = scratch.path();
    for (name, bytes) in [("program.bc", bitcode), ("calls.txt", remarks.as_bytes())] {
        let path = folder.join(name);
        fs::write(&path, bytes).map_err(Error::io("write", &path))?;
    }
    let own = [
        "-cgscc-inline-replay=calls.txt",
        "-cgscc-inline-replay-scope=Module",
        "-cgscc-inline-replay-format=LineColumn",
        // Standard error has no buffer, so a file is much quicker.
        "-ir-dump-directory=out",
        &format!("-print-after={LAST_PASS}"),
    ];
    let llvm = llvm.iter().chain(&own);
    let linker = Toolchain::get()?.linker();
    let output = Command::new(&linker)
        .current_dir(folder)
        .args([
            "-flavor",
            "gnu",
            "--threads=1",
            "--relocatable",
            // See `flags::REFERENCE`.
            "--disable-verify",
            "--lto-emit-llvm",
        ])
        .arg(format!("--lto-newpm-passes={passes},{LAST_PASS}"))
        .args(llvm.flat_map(|&flag| ["-mllvm", flag]))
        .args(["program.bc", "-o", "unused.bc"])
        .output()
        .map_err(Error::io("run", &linker))?;
    let dump = fs::read_dir(folder.join("out")).ok();
    let dump = dump.and_then(|mut files| files.next()?.ok());
    let Some(dump) = dump.filter(|_| output.status.success()) else {
        let message = format!(
            "`rust-lld` could not optimise `{name}`, which is a fault in Rustrad; please report it\n{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        return Err(Error::new(ErrorKind::Toolchain, message));
    };
    let text = fs::read_to_string(dump.path()).map_err(Error::io("read", &dump.path()))?;
    // The linker puts this before the program's own assembly.
    Ok(text.replacen("module asm \".lto_discard\"\n", "", 1))
}

/// A line as LLVM would report the inlining, which is the form in which it takes orders.
fn remark(call: &InlinedCall, verdict: &str) -> String {
    let places = call.path.iter();
    let places = places.map(|it| format!("{}:{}:{}", it.function, it.line, it.column));
    format!(
        "call: '{}' {verdict} into '{}' at callsite {};\n",
        call.callee,
        call.path.last().map_or("", |place| &place.function),
        Vec::from_iter(places).join(" @ ")
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_refusal_is_kept_as_a_warning() {
        let mut ir = crate::Ir::from_text("demo", "define nonsense");
        let refusal = ir.compile(&ir.options()).unwrap_err().to_string();
        let (calls, given) = super::choose(&ir, &ir.text);
        assert!(calls.is_empty());
        super::warn(&mut ir, &given);
        assert!(
            ir.warnings[0].contains("no calls were chosen") && ir.warnings[0].contains(&refusal)
        );
    }
}
