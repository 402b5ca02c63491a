//! `cargo cpc build`

use crate::{
    files,
    media::{self, Format},
    project,
    report::Report,
};
use anyhow::{Context, Result};
use rustrad_build::{ErrorKind, Program};
use serde_json::json;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

const DEFAULT_FORMATS: [Format; 3] = [Format::Dsk, Format::Sna, Format::Bin];

#[derive(clap::Args)]
#[command(after_help = "It always writes NAME.elf, NAME.map and NAME.sym as well.")]
pub struct Args {
    /// The media to make, with commas between them [default: dsk,sna,bin]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    format: Vec<Format>,
    /// Where the files go [default: target/cpc]
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
    /// Further files to write
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    emit: Vec<Emit>,
    #[command(flatten)]
    project: project::Args,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Emit {
    /// NAME.ll: what rustc gives to the Z80 back end
    LlvmIr,
    /// NAME.asm: the Z80 code, with the Rust lines and each instruction's NOPs
    Asm,
    /// NAME.stages: each function after each pass of the back end that changed it
    Stages,
    /// NAME.mame: a script that shows the symbols in MAME's debugger
    Mame,
}

pub fn build(args: &Args) -> Result<Report> {
    let build = args
        .project
        .to_build()?
        .listing(args.emit.contains(&Emit::Asm));
    let ir = project::ir(&build)?;
    let folder = args
        .out_dir
        .clone()
        .map_or_else(|| build.find_target_dir(), Ok)?;
    let folder = std::path::absolute(folder).context("cannot find the folder for the files")?;
    let path = |extension| folder.join(format!("{}.{extension}", ir.name()));
    let mut options = ir.options();
    options.stages = args.emit.contains(&Emit::Stages);
    let program = ir.compile(&options).inspect_err(|error| {
        // The IR is whole, and it is what a report of the back end's refusal needs.
        if error.kind() == ErrorKind::Codegen
            && args.emit.contains(&Emit::LlvmIr)
            && files::write_all(&[(path("ll"), ir.text().into())]).is_ok()
        {
            eprintln!("Saved {}", path("ll").display());
        }
    })?;
    project::show_warnings(&program);

    let mut contents = vec![
        ("elf", program.elf().to_vec()),
        ("map", program.map().into()),
        ("sym", program.symbols().into()),
    ];
    let release = media::release(&program)?;
    let is_default = args.format.is_empty();
    let formats = if is_default {
        &DEFAULT_FORMATS[..]
    } else {
        &args.format
    };
    let mut outdated = Vec::new();
    let run = format!("RUN\"{}", release.name().stem());
    let mut remarks = BTreeMap::from([(path("dsk"), run)]);
    for &format in BTreeSet::from_iter(formats) {
        let name = format!("{}.{}", program.name(), format.extension());
        eprintln!("      Making {name}");
        let extension = format.extension();
        // What nobody asked for gets no warning.
        let ask = format!("`--format {extension}` says why");
        match format.write(&release, &program, &args.project.folder()?) {
            Err(_) if is_default && format != Format::Dsk => {
                eprintln!("note: there is no {name}; {ask}");
                outdated.push(path(extension));
            }
            file => {
                let file = file.with_context(|| format!("cannot make {name}"))?;
                contents.push((extension, file));
                for warning in format.warnings(&release, &program) {
                    if is_default {
                        remarks.insert(path(extension), format!("may not work everywhere; {ask}"));
                    } else {
                        eprintln!("warning: {name}: {warning}");
                    }
                }
            }
        }
    }
    if args.emit.contains(&Emit::LlvmIr) {
        contents.push(("ll", ir.text().into()));
    }
    if args.emit.contains(&Emit::Asm) {
        contents.push(("asm", program.assembly().into()));
    }
    if options.stages {
        contents.push(("stages", program.stages().into()));
    }
    if args.emit.contains(&Emit::Mame) {
        contents.push(("mame", program.mame_comments().into()));
    }

    let outputs: Vec<_> = contents
        .into_iter()
        .map(|(e, bytes)| (path(e), bytes))
        .collect();
    files::write_all(&outputs)?;
    // An earlier build's would pass for this one's.
    for path in &outdated {
        files::remove_outdated(path)?;
    }
    let paths = Vec::from_iter(outputs.into_iter().map(|(path, _)| path));
    Ok(report(&program, &paths, &remarks))
}

fn report(program: &Program, paths: &[PathBuf], remarks: &BTreeMap<PathBuf, String>) -> Report {
    let size = program.size();
    let mut text = format!("{}: {size}\n", program.name());
    for path in paths {
        let remark = remarks.get(path).map(|remark| format!("  ({remark})"));
        text += &format!("  {}{}\n", path.display(), remark.unwrap_or_default());
    }
    let paths = Vec::from_iter(paths.iter().map(|path| path.to_string_lossy()));
    let json = json!({ "files": paths, "size": crate::size::to_json(size) });
    Report::new(json, text)
}
