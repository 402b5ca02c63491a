use crate::ir::Module;
use crate::lower::tests::{global_asm, lowered};
use crate::program::CallGraph;
use crate::program::call_graph::FunctionInfo;
use crate::program::components::components;

fn define(name: &str, body: &str) -> String {
    format!("define void @{name} {{\n{body}\nret void\n}}\n")
}

/// The names, sorted, of the functions that something is true of.
fn those(module: &Module, test: impl Fn(&FunctionInfo) -> bool) -> Vec<&str> {
    let graph = CallGraph::new(module).unwrap();
    let chosen = module
        .functions
        .iter()
        .zip(&graph.info)
        .filter(|(_, info)| test(info));
    let mut names: Vec<_> = chosen.map(|(function, _)| function.name.as_str()).collect();
    names.sort_unstable();
    names
}

fn recursive(module: &Module) -> Vec<&str> {
    those(module, |info| info.recursive)
}

#[test]
fn components_come_callees_first_however_long_the_chain() {
    let edges = [vec![1, 3], vec![2], vec![1, 3], vec![], vec![0]];
    assert_eq!(components(&edges, 0..1), [vec![3], vec![1, 2], vec![0]]);
    let chain: Vec<_> = (1..=200_000).map(|next| vec![next % 200_000]).collect();
    assert_eq!(components(&chain, 0..1).len(), 1);
}

/// Rows of an `init`, a number and an `update`. `spawn` calls the first and keeps the last.
fn objects(in_spawn: &str) -> Module {
    let spawn = format!(
        "%index = zext i8 %kind to i16
         %row = getelementptr inbounds [6 x i8], ptr @kinds, i16 %index
         %init = load ptr, ptr %row
         call void %init(i8 0)
         %last = getelementptr inbounds i8, ptr %row, i16 4
         %update = load ptr, ptr %last
         store ptr %update, ptr @record
         {in_spawn}"
    );
    lowered(
        &[
            "@record = global ptr null\n@kinds = constant [2 x { ptr, i16, ptr }] [\
             { ptr, i16, ptr } { ptr @init_ship, i16 1, ptr @update_ship }, \
             { ptr, i16, ptr } { ptr @init_shot, i16 2, ptr @update_shot }]\n"
                .to_owned(),
            define(
                "f()",
                "call void @spawn(i8 0)\n%update = load ptr, ptr @record\ncall void %update(i8 0)",
            ),
            define("spawn(i8 %kind)", &spawn),
            define("init_ship(i8 %me)", ""),
            define("init_shot(i8 %me)", ""),
            define("update_ship(i8 %me)", "call void @spawn(i8 1)"),
            define("update_shot(i8 %me)", ""),
        ]
        .concat(),
    )
}

#[test]
fn an_update_that_spawns_is_not_recursive() {
    assert_eq!(recursive(&objects("")), [""; 0]);
}

#[test]
fn recursion_is_seen_whichever_way_the_address_travels() {
    for way in [
        "%p = getelementptr i8, ptr %update, i16 0",
        "%p = load ptr, ptr @record",
        "%n = ptrtoint ptr %update to i16\n%m = xor i16 %n, %index\n%p = inttoptr i16 %m to ptr",
        "%at = getelementptr inbounds [2 x i8], ptr @kinds, i16 %index\n%p = load ptr, ptr %at",
        "%at = getelementptr i8, ptr %row, i16 %index\n%p = load ptr, ptr %at",
        "%all = load i48, ptr %row\n%top = lshr i48 %all, 32\n%p = inttoptr i48 %top to ptr",
        "%p = select i1 undef, ptr %init, ptr %update",
    ] {
        let module = objects(&format!("{way}\ncall void %p(i8 0)"));
        assert_eq!(recursive(&module), ["spawn", "update_ship"], "{way}");
    }
}

#[test]
fn a_method_call_reaches_one_slot_of_the_vtables() {
    let program = |mark: &str| {
        let call = |slot| {
            format!(
                "%table = load ptr, ptr @object\n%at = getelementptr inbounds i8, ptr %table, i16 {slot}\n\
                 %method = load ptr, ptr %at{mark}\ncall void %method()"
            )
        };
        let data = "@object = global ptr @vtable\n@vtable = constant <{ [6 x i8], ptr, ptr }> \
            <{ [6 x i8] zeroinitializer, ptr @first, ptr @second }>\n";
        let main = format!("define void @f() {{\n{}\nunreachable\n}}\n", call(8));
        lowered(
            &[
                data,
                &main,
                &define("first()", ""),
                &define("second()", &call(6)),
            ]
            .concat(),
        )
    };
    assert_eq!(recursive(&program(", !invariant.load !0")), [""; 0]);
    assert_eq!(recursive(&program("")), ["second"]);
}

#[test]
fn assembly_may_call_back() {
    for call in [
        "call void @kernel()",
        r#"call void asm ";z80\0Acall kernel", ""()"#,
    ] {
        let text = global_asm(".global kernel\nkernel: jp back")
            + "declare void @kernel()\ndefine void @f() {\ncall void @middle()\nunreachable\n}\n"
            + &define("middle()", call)
            + &define("back()", "call void @middle()");
        let module = lowered(&text);
        assert_eq!(recursive(&module), ["back", "middle"], "{call}");
        assert_eq!(
            those(&module, |info| info.standard_convention),
            ["back", "f"]
        );
    }
}

fn with_interrupt(shared: &str) -> Module {
    let install = r#"call void asm ";z80\0Ald hl,${0:c}", "s"(ptr @tick)"#;
    lowered(
        &[
            define("f()", &format!("{install}\ncall void @shared()")),
            define(
                r#"tick() section ".text.interrupt""#,
                "call void @shared()\ncall void @sound()",
            ),
            define("shared()", shared),
            define("sound()", ""),
        ]
        .concat(),
    )
}

#[test]
fn the_interrupt_is_a_context_of_its_own() {
    let module = with_interrupt("");
    assert_eq!(those(&module, |info| info.in_main), ["f", "shared"]);
    assert_eq!(
        those(&module, |info| info.in_interrupt),
        ["shared", "sound", "tick"]
    );
    assert_eq!(those(&module, |info| info.interrupt_root), ["tick"]);
    assert_eq!(
        those(&module, |info| info.frequency > 100.0),
        ["shared", "sound", "tick"]
    );
}

#[test]
fn both_contexts_may_not_share_code_that_modifies_itself() {
    let module = with_interrupt(r#"call void asm ";z80 self_modifying\0Anop", ""()"#);
    let error = CallGraph::new(&module).err().unwrap().to_string();
    assert!(
        error.starts_with("in `shared`: assembly that modifies itself"),
        "{error}"
    );
}
