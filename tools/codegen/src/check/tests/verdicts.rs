//! Right code passes, and spoiled code is refused.

use fastrand::Rng;
use rustrad_z80::isa::{Byte, Instruction, Pair, Plain, Reg};

use crate::check::check;
use crate::compile::{Context, Program, compile_functions};
use crate::emit::{Base, Item, Label, Listing, Listings, Operand, list};
use crate::ir::{AsmPiece, FunctionId, Module, Op, Symbol};
use crate::lower::tests::global_asm;
use crate::opt::testing::generate;
use crate::program::CallGraph;
use crate::registers::{REGISTERS, RegSet};
use crate::stages::Stages;
use crate::{Goal, Options, cases, compile, compile_module};

/// Adds up a table through a pointer, with more values than registers, and keeps them over calls.
const BUSY: &str = "
fn f(v0:2, v1:1, v2:4) -> 4
b0:
  jump b1
b1:
  v3:2 = phi b0 v0, b3 v6
  v4:1 = phi b0 v1, b3 v7
  v5:4 = phi b0 v2, b3 v14
  v8:4 = load [v3 +1]
  v9:4 = add v5, v8
  v10:1 = slt v9, v2
  branch v10, b2, b3
b2:
  v12:4 = call f1(v9, v8)
  v13:4 = xor v12, v5
  jump b3
b3:
  v14:4 = phi b1 v9, b2 v13
  v6:2 = add v3, 5:2
  v7:1 = add v4, 255:1
  v11:1 = ne v7, 0:1
  branch v11, b1, b4
b4:
  v15:4 = sub v14, v2
  return v15
fn g(v0:4, v1:4) -> 4
b0:
  v2:4 = call __mul32(v0, 200:2)
  v3:4 = add v2, v0
  v4:4 = xor v3, v1
  return v4
";

/// Keeps values over calls of a function that needs every pair, and branches on its result.
const KEEPING: &str = "
fn f(v0:2, v1:2, v2:1)
b0:
  jump b1
b1:
  v3:1 = phi b0 v2, b3 v6
  v4:1 = call f1()
  v5:1 = eq v4, 0:1
  branch v5, b3, b2
b2:
  store.volatile [v0], v4
  store.volatile [v1], v4
  jump b3
b3:
  v6:1 = add v3, 255:1
  v7:1 = ne v6, 0:1
  branch v7, b1, b4
b4:
  return
fn g() -> 1
b0:
  asm \"nop\"()
  v0:1 = load.volatile [100:2]
  v1:1 = and v0, 6:1
  return v1
";

/// [`KEEPING`], with assembly that destroys every register.
fn keeping() -> Built {
    let mut module = cases::program(KEEPING);
    if let Op::Asm(asm) = &mut module.functions[1].blocks[0].instructions[0].op {
        asm.clobbers = REGISTERS.to_vec();
    }
    Built::new(module, 24)
}

/// Changes `b'` or `a'`, and nothing else.
fn spoiling(swap: Plain) -> [Item; 3] {
    let reg = if swap == Plain::Exx { Reg::B } else { Reg::A };
    let load = Instruction::Ld(Byte::Reg(reg), Byte::Imm(Operand::Number(1)));
    [Instruction::Plain(swap), load, Instruction::Plain(swap)].map(Item::Instruction)
}

struct Built {
    module: Module,
    graph: CallGraph,
    program: Program,
}

impl Built {
    fn new(module: Module, search_budget: u32) -> Self {
        let graph = CallGraph::new(&module).unwrap();
        let options = Options {
            search_budget,
            ..Options::default()
        };
        let stages = &mut Stages::default();
        let program = compile_functions(&module, &graph, &options, &[], stages).unwrap();
        let built = Self {
            module,
            graph,
            program,
        };
        assert_eq!(built.refusals(|_| {}), []);
        built
    }

    fn refusals(&self, spoil: impl FnOnce(&mut Listings)) -> Vec<(FunctionId, String)> {
        let mut listings = list(&self.module, &self.program);
        spoil(&mut listings);
        check(&self.module, &self.graph, &self.program, &listings)
    }

    /// Changes each item that `spoil` has a change for, one at a time, and counts them.
    fn refuses_each(&self, spoil: impl Fn(&Item) -> Option<Vec<Item>>) -> usize {
        let mut count = 0;
        for (function, listing) in list(&self.module, &self.program)
            .functions
            .iter()
            .enumerate()
        {
            for (at, item) in listing.items.iter().enumerate() {
                let Some(items) = spoil(item) else { continue };
                let refusals = self.refusals(|listings| {
                    listings.functions[function].items.splice(at..=at, items);
                });
                let code = &self.program.functions[function].code;
                assert!(!refusals.is_empty(), "item {at}, {item:?}, of\n{code}");
                count += 1;
            }
        }
        count
    }
}

/// `BUSY`, of which the interrupt calls the second function too, if a byte says so.
fn busy_with_interrupt() -> Module {
    let handler = "
fn handler()
b0:
  v0:1 = load.volatile [100:2]
  v1:1 = eq v0, 0:1
  branch v1, b2, b1
b1:
  v2:4 = load [102:2]
  v3:4 = call f1(v2, v2)
  store [106:2], v3
  jump b2
b2:
  return
";
    let mut module = cases::program(&format!("{BUSY}{handler}"));
    module.functions[2].section = Some(".text.interrupt".to_owned());
    let handler = AsmPiece::Address(Symbol::Function(FunctionId(2)), 0);
    module.global_asm[0].pieces.push(handler);
    module
}

#[test]
fn random_programs_pass_with_every_setting() {
    for seed in 0..60 {
        let mut module = generate(&mut Rng::with_seed(seed));
        module.global_asm = cases::program("fn f()\nb0:\n  return").global_asm;
        let options = Options {
            goal: [Goal::Speed, Goal::Size][seed as usize % 2],
            search_budget: [24, 24, 1][seed as usize % 3],
            ..Options::default()
        };
        let warnings = compile_module(module, &options).unwrap().warnings;
        assert!(
            !warnings.concat().contains("failed its check"),
            "{warnings:?}"
        );
    }
}

#[test]
fn no_operation_access_call_or_jump_can_be_left_out() {
    for budget in [1, 24] {
        let count = Built::new(cases::program(BUSY), budget).refuses_each(|item| match item {
            Item::Instruction(Instruction::Ld(Byte::Reg(_), Byte::Reg(_))) => None,
            Item::Instruction(_) | Item::Jump(..) | Item::CountDown(_) => Some(Vec::new()),
            _ => None,
        });
        assert!(count > 60, "{count}");
    }
}

#[test]
fn no_copy_can_read_another_register() {
    for budget in [1, 24] {
        let count = Built::new(cases::program(BUSY), budget).refuses_each(|item| match *item {
            Item::Instruction(Instruction::Ld(to, Byte::Reg(from))) => {
                let unknown = Byte::Absolute(Operand::Number(0x1234));
                let from = [Byte::Imm(Operand::Number(77)), unknown][from as usize % 2];
                Some(vec![Item::Instruction(Instruction::Ld(to, from))])
            }
            _ => None,
        });
        assert!(count > 20, "{count}");
    }
}

#[test]
fn no_jump_can_have_the_other_condition() {
    let count = Built::new(cases::program(BUSY), 24).refuses_each(|item| match *item {
        Item::Jump(Some(condition), to) => Some(vec![Item::Jump(Some(condition.negate()), to)]),
        Item::Skip(condition, to) => Some(vec![Item::Skip(condition.negate(), to)]),
        _ => None,
    });
    assert!(count >= 2, "{count}");
}

#[test]
fn a_carry_cannot_be_spoiled_within_a_sum() {
    use rustrad_z80::isa::Alu;
    let count = Built::new(cases::program(BUSY), 24).refuses_each(|item| match *item {
        Item::Instruction(
            Instruction::Alu(Alu::Adc | Alu::Sbc, _)
            | Instruction::AdcHl(_)
            | Instruction::SbcHl(_),
        ) => Some(vec![
            Item::Instruction(Instruction::Plain(Plain::Scf)),
            item.clone(),
        ]),
        _ => None,
    });
    assert!(count >= 4, "{count}");
}

#[test]
fn no_spill_can_overwrite_the_instruction_after_its_home() {
    let count = Built::new(cases::program(BUSY), 24).refuses_each(|item| match *item {
        Item::Instruction(
            Instruction::Ld(Byte::Absolute(Operand::Word(home)), _)
            | Instruction::StorePair(Operand::Word(home), _),
        ) if matches!(home.base, Base::Local(Label::Home(_))) => {
            let stray = Instruction::Ld(Byte::Absolute(Operand::at(home.base)), Byte::Reg(Reg::A));
            Some(vec![item.clone(), Item::Instruction(stray)])
        }
        _ => None,
    });
    assert!(count >= 2, "{count}");
}

#[test]
fn a_restart_must_lead_to_the_callee() {
    let built = Built::new(cases::program(BUSY), 24);
    let refusals = |vector, decoy: Base| {
        built.refusals(|listings| {
            let items = listings.functions.iter_mut().flat_map(|it| &mut it.items);
            for item in items {
                if let Item::Instruction(Instruction::Call(None, Operand::Word(to))) = *item
                    && matches!(to.base, Base::Anchor(_))
                {
                    listings.restarts = vec![decoy, to.base];
                    *item = Item::Instruction(Instruction::Rst(vector));
                }
            }
        })
    };
    assert_eq!(refusals(16, Base::Routine("__mul8")), []);
    for vector in [0, 8, 24] {
        assert_eq!(refusals(vector, Base::Routine("__mul8")).len(), 1);
    }
}

#[test]
fn shared_lines_cannot_store_in_a_frame() {
    let refusals = Built::new(cases::program(BUSY), 24).refusals(|listings| {
        let frame = Operand::at(Base::Frames(Context::Main));
        let lines = [
            Instruction::StorePair(frame, Pair::Hl),
            Instruction::Ret(None),
        ];
        let repeat = Operand::at(Base::Repeat(listings.repeats.len() as u32));
        listings.repeats.push(Listing {
            items: lines.map(Item::Instruction).into(),
            ..Listing::default()
        });
        let call = Item::Instruction(Instruction::Call(None, repeat));
        listings.functions[0].items.insert(0, call);
    });
    assert!(refusals[0].1.contains("cannot be called"), "{refusals:?}");
}

#[test]
fn a_callee_cannot_share_its_callers_frame() {
    let mut module = busy_with_interrupt();
    // Both functions are then shared, and so keep their values in static frames.
    module.functions[2] = crate::ir::Function {
        section: module.functions[2].section.clone(),
        ..crate::ir::Function::parse(
            "fn handler()\nb0:\n  v0:4 = call f0(100:2, 3:1, 7:4)\n  return",
        )
    };
    let mut built = Built::new(module, 24);
    let caller = &mut built.program.functions[1];
    assert!(caller.frame > 0);
    caller.frame = 0;
    assert_eq!(built.refusals(|_| {}).len(), 1);
}

#[test]
fn a_function_cannot_change_a_register_that_its_callers_keep() {
    let mut built = Built::new(cases::program(BUSY), 24);
    let callee = &mut built.program.functions[0];
    callee.clobbers = callee.clobbers - RegSet::of(Reg::A);
    let refusals = built.refusals(|_| {});
    assert!(refusals[0].1.contains("must keep"), "{refusals:?}");
}

#[test]
fn the_interrupt_must_keep_every_register() {
    let built = Built::new(busy_with_interrupt(), 24);
    let handler = list(&built.module, &built.program).functions.pop().unwrap();
    let mut saved = 0;
    for pair in [Pair::Af, Pair::Hl, Pair::De, Pair::Bc, Pair::Ix, Pair::Iy] {
        let saves = |item: &Item| matches!(*item, Item::Instruction(Instruction::Push(it) | Instruction::Pop(it)) if it == pair);
        if handler.items.iter().any(saves) {
            let refusals = built.refusals(|listings| {
                let handler = listings.functions.last_mut().unwrap();
                handler.items.retain(|item| !saves(item));
            });
            assert_eq!(refusals.len(), 1, "{pair}");
            saved += 1;
        }
    }
    assert!(saved >= 4);
}

#[test]
fn the_interrupt_saves_shared_memory_only_where_it_calls() {
    let built = Built::new(busy_with_interrupt(), 24);
    let handler = list(&built.module, &built.program).functions.pop().unwrap();
    let is_branch = |item: &&Item| matches!(item, Item::Jump(Some(_), _));
    let instructions = |items: &[Item]| {
        let instruction = |item: &Item| match *item {
            Item::Instruction(instruction) => Some(instruction),
            _ => None,
        };
        items.iter().filter_map(instruction).collect::<Vec<_>>()
    };
    let branch = handler.items.iter().position(|it| is_branch(&it)).unwrap();
    let (always, rarely) = handler.items.split_at(branch);
    assert_eq!(instructions(always).len(), 3, "{always:?}");
    let shared = Base::Anchor(crate::bytes::Anchor::SharedFrames);
    let restores = |it: &Instruction<Operand>| matches!(it, Instruction::StorePair(to, _) if *to == Operand::at(shared));
    assert!(instructions(rarely).iter().any(restores), "{rarely:?}");
}

#[test]
fn no_swap_push_or_pop_can_be_left_out_or_take_another_pair() {
    let built = keeping();
    let swaps = built.refuses_each(|item| match item {
        Item::Instruction(Instruction::Plain(Plain::Exx | Plain::ExAf)) => Some(Vec::new()),
        _ => None,
    });
    assert!(swaps >= 2, "{}", built.program.functions[1].code);
    let pushes = Built::new(cases::program(BUSY), 24).refuses_each(|item| match *item {
        Item::Instruction(Instruction::Push(pair)) => {
            let other = if pair == Pair::Iy { Pair::Ix } else { Pair::Iy };
            Some(vec![Item::Instruction(Instruction::Push(other))])
        }
        _ => None,
    });
    assert!(pushes >= 2, "{pushes}");
}

#[test]
fn a_function_cannot_change_shadow_registers_unannounced() {
    for swap in [Plain::Exx, Plain::ExAf] {
        let refusals = keeping().refusals(|listings| {
            listings.functions[0].items.splice(0..0, spoiling(swap));
        });
        assert!(refusals[0].1.contains("must keep"), "{refusals:?}");
    }
}

#[test]
fn nothing_can_be_kept_in_shadow_registers_that_a_callee_changes() {
    let mut announced = keeping();
    announced.program.functions[0].code.shadows = RegSet::MAIN;
    let mut unseen = keeping();
    unseen.program.functions[0].source.calls[0].is_opaque = true;
    for built in [announced, unseen] {
        assert_eq!(built.refusals(|_| {})[0].0, FunctionId(0));
    }
}

#[test]
fn nothing_under_the_interrupt_can_change_shadow_registers_unsaved() {
    let mut built = Built::new(busy_with_interrupt(), 24);
    built.program.functions[0].code.shadows = RegSet::MAIN;
    let refusals = built.refusals(|_| {});
    assert!(
        refusals.iter().any(|it| it.0 == FunctionId(2)),
        "{refusals:?}"
    );
}

#[test]
fn a_result_must_be_tested_by_the_callee_or_by_its_caller() {
    let mut built = keeping();
    assert!(built.program.functions[0].tests_result);
    let refusals = built.refusals(|listings| {
        let items = &mut listings.functions[0].items;
        let spoil = Instruction::Inc(Byte::Reg(Reg::B));
        items.insert(items.len() - 1, Item::Instruction(spoil));
    });
    assert!(refusals[0].1.contains("flags"), "{refusals:?}");

    built.program.functions[1].source.calls[0].tests_result = false;
    assert_eq!(built.refusals(|_| {})[0].0, FunctionId(0));
}

#[test]
fn a_spilled_value_that_one_path_leaves_undefined_passes() {
    let call = |n| format!("\n  %p{n} = load volatile ptr, ptr null\n  call void @g(ptr %p{n})");
    let calls: String = (0..4).map(call).collect();
    for (wide, other) in [("i56", "i16"), ("i64", "i64"), ("i128", "i8")] {
        let program = format!(
            "define void @f() {{
            start:
              br label %again
            again:{calls}
              br label %again
            }}
            define void @g(ptr %p) {{
            start:
              %a = load volatile {wide}, ptr %p
              %b = load volatile {other}, ptr %p
              %is = icmp eq {other} %b, 5
              br i1 %is, label %join, label %change
            change:
              %c = xor {other} %b, -1
              br label %join
            join:
              %x = phi {wide} [ undef, %start ], [ %a, %change ]
              %y = phi {other} [ %b, %start ], [ %c, %change ]
              store volatile {other} %y, ptr %p
              store volatile {wide} %x, ptr %p
              ret void
            }}\n"
        );
        let program = program.replace("\n            ", "\n");
        let start = global_asm(".global _start\n_start: jp f");
        let output = compile(&(start + &program), &[], &Options::default());
        assert_eq!(output.unwrap().warnings, [""; 0]);
    }
}
