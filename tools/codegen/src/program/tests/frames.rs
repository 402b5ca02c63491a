use std::fmt::Write;

use fastrand::Rng;

use super::{addresses, laid_out, program, start_at};
use crate::Goal;
use crate::ir::{FunctionId, GlobalId, Module, Operand, Symbol};
use crate::opt::testing::{assert_text, interpret};

fn frames_size(data: &str) -> u16 {
    let after = data.split_once("\"static frames\"\n    .space ").unwrap().1;
    after.lines().next().unwrap().parse().unwrap()
}

#[test]
fn locals_share_memory_unless_they_are_in_use_together() {
    let mut module = program(
        "g0 = local f0 10
         g1 = local f0 20
         g2 = local f0 1
         g3 = local f1 8
         fn main()
         b0:
           store [g2], 0:1
           start g0
           call f1(g0)
           end g0
           start g1
           store [g1+2], 0:1
           end g1
           return
         fn leaf(v0:2)
         b0:
           store [g3], v0
           return",
    );
    let data = laid_out(&mut module, Goal::Speed);
    assert_eq!(frames_size(&data), 21);
    assert_text(
        &module.functions[0].to_string(),
        "b0:
           store.page.row [g1+20], 0:1
           call f1(g1+8)
           store.page.row [g1+2], 0:1
           return",
    );
}

#[test]
fn the_interrupts_frames_lie_apart_and_shared_locals_go_on_the_stack() {
    let mut module = program(
        "g0 = local f0 10
         g1 = local f1 5
         g2 = local f2 3
         g3 = local f2 4
         fn main()
         b0:
           call f2(g0)
           return
         fn tick()
         b0:
           call f2(g1)
           return
         fn shared(v0:2)
         b0:
           store [g2+1], g3
           return",
    );
    module.globals[3].align = 2;
    module.functions[1].section = Some(".text.interrupt".into());
    start_at(&mut module, 1);
    assert_eq!(frames_size(&laid_out(&mut module, Goal::Speed)), 15);
    assert_eq!(module.functions[2].stack_frame, 8);
    assert_text(
        &module.functions[2].to_string(),
        "b0:
           v1:2 = stack 6
           v2:2 = stack 1
           v3:2 = and v2, -2:2
           store [v1], v3
           return",
    );
}

#[test]
fn frames_beyond_64_kb_is_refused() {
    let mut module =
        program("g0 = local f0 40000\ng1 = local f0 30000\nfn main()\nb0:\nstore [g0], g1\nreturn");
    let graph = crate::program::CallGraph::new(&module).unwrap();
    let error = crate::program::lay_out(&mut module, &graph, Goal::Speed)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("70000 bytes, most of all\n  40000  g0\n  30000  g1"),
        "{error}"
    );
}

/// Functions that fill locals, call later functions, and show the locals' first and last bytes
/// before their lives end.
fn random_calls(seed: u64) -> Module {
    let mut random = Rng::with_seed(seed);
    let mut below = |limit: usize| random.usize(..limit);
    let (mut data, mut code, mut sizes) =
        (String::from("g0 = variable 1\n"), String::new(), vec![1]);
    for function in 0..5 {
        writeln!(code, "fn f{function}()\nb0:").unwrap();
        let (mut live, mut values) = (Vec::new(), 0..);
        for step in 0.. {
            match if step < 8 { below(3) } else { 2 } {
                0 => {
                    let (id, size) = (sizes.len(), 1 + below(40));
                    writeln!(data, "g{id} = local f{function} {size}").unwrap();
                    writeln!(code, "start g{id}\nfill g{id}, {id}:1, {size}:2").unwrap();
                    sizes.push(size);
                    live.push(id);
                }
                1 if function < 4 => {
                    writeln!(code, "call f{}()", function + 1 + below(4 - function)).unwrap()
                }
                _ if live.is_empty() && step >= 8 => break,
                _ if live.is_empty() => {}
                _ => {
                    let id = live.remove(below(live.len()));
                    for (at, value) in [0, sizes[id] - 1].into_iter().zip(&mut values) {
                        writeln!(
                            code,
                            "v{value}:1 = load [g{id}+{at}]\nstore.volatile [g0], v{value}"
                        )
                        .unwrap();
                    }
                    writeln!(code, "end g{id}").unwrap();
                }
            }
        }
        code.push_str("return\n");
    }
    let mut module = program(&(data + &code));
    module
        .globals
        .iter_mut()
        .for_each(|global| global.align = 1 << below(3));
    module
}

/// Puts every global where the assembler did, in one object, so that running shows any overlap.
fn flattened(mut module: Module, addresses: &[Option<u16>]) -> Module {
    for block in module
        .functions
        .iter_mut()
        .flat_map(|function| &mut function.blocks)
    {
        for operand in block.operands_mut() {
            if let Operand::Address(Symbol::Global(id), offset) = *operand {
                // The locals of a function that is never called have no address.
                let address = addresses[id.index()].unwrap_or(0) + offset;
                *operand = Operand::Address(Symbol::Global(GlobalId(0)), address);
            }
        }
    }
    module.globals[0].size = 0x2000;
    module
}

#[test]
fn overlaid_locals_never_spoil_one_another() {
    let events = |module: &Module| interpret(module, FunctionId(0), &[]).unwrap().events;
    let (mut separate, mut overlaid) = (0, 0);
    for seed in 0..200 {
        let mut module = random_calls(seed);
        let expected = events(&module);
        separate += module
            .globals
            .iter()
            .map(|global| u32::from(global.size))
            .sum::<u32>();
        let data = laid_out(&mut module, Goal::Speed);
        let addresses = addresses(&module, &data);
        for (global, address) in module.globals.iter().zip(&addresses) {
            assert!(
                address.is_none_or(|it| it % global.align == 0),
                "seed {seed}"
            );
        }
        overlaid += if expected.is_empty() {
            0
        } else {
            u32::from(frames_size(&data))
        };
        assert_eq!(
            events(&flattened(module, &addresses)),
            expected,
            "seed {seed}"
        );
    }
    assert!(overlaid < separate * 2 / 3, "{overlaid} of {separate}");
}
