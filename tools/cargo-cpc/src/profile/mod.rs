//! `cargo cpc profile`

mod flame;
mod tables;

use crate::{
    files, memory, project,
    report::Report,
    run::{
        UNATTENDED_FRAMES, keeper,
        load::{Setup, Source},
        unattended_play,
    },
};
use anyhow::{Context, Result, bail};
use rustrad_harness::{Drive, Model, NOPS_PER_FRAME, Pass, Passes};
use serde_json::json;
use std::{cmp::Reverse, path::PathBuf};
use tables::Tables;

/// How long the run goes on after the last change of its script.
const FRAMES_AFTER_SCRIPT: u64 = 50;
const BUSIEST_SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "\
Figures are NOPs in one pass of the game's loop, which runs from the end of one wait for a frame to
the end of the next. Interrupts count; waiting, start-up and loading do not. With no --input, it
taps fire and steers a little.")]
pub struct Args {
    /// A .elf to profile, or a .dsk, .cdt, .sna or .cpr beside its .elf, in place of a package
    #[arg(conflicts_with = "project")]
    file: Option<PathBuf>,
    /// A file of key presses, as `run --record-input` saves
    #[arg(long, value_name = "SCRIPT")]
    input: Option<PathBuf>,
    /// Put this disc in drive A, as `run` does, but keep nothing that the program writes
    #[arg(long, value_name = "FILE.dsk")]
    disc: Option<PathBuf>,
    /// Start to measure at this frame
    #[arg(long, value_name = "FRAME", default_value_t)]
    from: u64,
    /// Stop at this frame [default: just after the script's end, or 400 frames on]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Let a pass run from one `debug::mark(ID)` to the next
    #[arg(long, value_name = "ID")]
    mark: Option<u8>,
    /// Rows in each table
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// In place of the tables, list the instructions of the functions with TEXT in their name
    #[arg(long, value_name = "TEXT")]
    function: Option<String>,
    /// The CPC to emulate
    #[arg(long, value_name = "464|664|6128", default_value_t)]
    model: Model,
    #[command(flatten)]
    memory: memory::Args,
    /// Where NAME.flame.svg and NAME.worst.svg go [default: target/cpc]
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    project: project::Args,
}

pub fn profile(args: &Args) -> Result<Report> {
    let script = files::read_script(args.input.as_deref())?;
    let end = args.frames.unwrap_or_else(|| match &script {
        Some(script) => (script.last_frame().max(args.from)).saturating_add(FRAMES_AFTER_SCRIPT),
        None => args.from.saturating_add(UNATTENDED_FRAMES),
    });
    if end <= args.from {
        bail!("there is nothing to measure\nhelp: make --frames larger than --from");
    }
    let source = match &args.file {
        // A 464 has no drive unless it is given a disc.
        Some(path) if args.model == Model::Cpc464 => Source::read(path)?,
        Some(path) => Source::read(path)?.or_its_disc(),
        None => Source::build(&args.project)?,
    };
    let (mut cpc, _) = source.boot(&Setup {
        model: Some(args.model),
        memory: args.memory,
        ghosting: true,
        ..Setup::default()
    })?;
    memory::require_enough(&cpc)?;
    if let Some(path) = &args.disc {
        let is_foreign = source.foreign_disc().is_some();
        let disc = keeper::with_own_files(path, &files::read(path)?, is_foreign, &cpc)?;
        cpc.insert_disc(Drive::A, disc);
    }
    eprintln!("   Profiling frames {} to {end}", args.from);
    cpc.set_picture(false);
    cpc.play(&script.unwrap_or_else(unattended_play));
    cpc.run_frames(args.from)?;
    let passes = cpc.profile_passes(end - args.from, args.mark)?;
    match (passes.list.len(), args.mark) {
        (0, Some(id)) => bail!(
            "the program did not make mark {id} twice\nhelp: call `debug::mark({id})` in each pass"
        ),
        (0, None) => bail!(
            "the program exited in frame {}, before --from",
            cpc.frames()
        ),
        _ => {}
    }

    let tables = Tables::new(&passes);
    let name = source.name();
    let mut text = summary(&name, &passes);
    text += &match &args.function {
        None => tables.text(args.top),
        Some(pattern) => tables::listing(&passes, &cpc, pattern).with_context(|| {
            format!("no function with `{pattern}` in its name ran\nhelp: leave out --function to see those that did")
        })?,
    };

    let folder = args.out_dir.clone().map_or_else(|| source.out_dir(), Ok)?;
    let count = passes.list.len() as u64;
    let average = format!("{name}: NOPs in the average of {count} passes");
    let worst = format!(
        "{name}: NOPs in the worst pass, at frame {}",
        passes.worst.frame
    );
    let graphs = [
        ("flame", flame::draw(average, &passes.all.stacks(), count)?),
        (
            "worst",
            flame::draw(worst, &passes.worst_profile.stacks(), 1)?,
        ),
    ];
    let graphs = graphs.map(|(kind, svg)| (folder.join(format!("{name}.{kind}.svg")), svg));
    files::write_all(&graphs)?;
    let paths = graphs.map(|(path, _)| path.display().to_string());
    text += &format!("\nFlame graphs: {}\n", paths.join(" and "));

    crate::run::outcome::show_warnings(&cpc);

    let pass = |it: &Pass| {
        json!({
            "frame": it.frame, "nops": it.nops, "work": it.work, "budget": it.budget, "late": it.late,
        })
    };
    let json = json!({
        "average": passes.all.total() as f64 / count as f64,
        "worst": pass(&passes.worst),
        "passes": Vec::from_iter(passes.list.iter().map(pass)),
        "left_out": Vec::from_iter(passes.left_out.iter().map(pass)),
        "functions": tables.functions_json(),
        "lines": tables.lines_json(),
        "files": paths,
    });
    Ok(Report::new(json, text))
}

fn summary(name: &str, passes: &Passes) -> String {
    let mut list = passes.list.clone();
    let (count, late) = (list.len(), list.iter().filter(|pass| pass.late).count());
    list.sort_by_key(|pass| pass.nops);
    let usual = list[count / 2].nops;
    list.sort_by_key(|pass| pass.budget);
    let budget = list[count / 2].budget;
    let asked = match late > 0 && usual > budget + NOPS_PER_FRAME / 2 {
        true => format!(" where the clock allows {budget}"),
        false => String::new(),
    };
    let share =
        |work: u64, budget: u64| format!("{work:>7} NOPs, {:>3}%", 100 * work / budget.max(1));
    let worst_budget = if passes.worst.late {
        passes.worst.budget
    } else {
        budget
    };
    list.sort_by_key(|pass| (Reverse(pass.work), pass.frame));
    let others = list.iter().skip(1).take(BUSIEST_SHOWN - 1);
    let others = String::from_iter(others.map(|it| format!("; {} at {}", it.work, it.frame)));
    let left_out = match passes.left_out.iter().max_by_key(|pass| pass.work) {
        Some(longest) => format!(
            "  left out as loading: {} of over two frames, the longest {} NOPs at frame {}; --mark counts every pass\n",
            passes.left_out.len(),
            longest.work,
            longest.frame,
        ),
        None => String::new(),
    };
    format!(
        "{name}: {count} passes, usually of {usual} NOPs{asked}; {late} late\n  \
         average {}\n  worst   {}, at frame {}{others}\n{left_out}",
        share(passes.all.total() / count as u64, budget),
        share(passes.worst.work, worst_budget),
        passes.worst.frame,
    )
}
