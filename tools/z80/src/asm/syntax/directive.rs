//! The names of the directives.

use super::keyword;

/// A directive that opens, divides or closes a block of statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    If,
    IfDefined,
    IfNotDefined,
    ElseIf,
    Else,
    EndIf,
    Rept,
    EndRept,
    Macro,
    EndMacro,
}

/// A directive that stands alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    Section,
    /// `.text` and its kin.
    Enter(&'static str),
    PushSection,
    PopSection,
    Align,
    Byte,
    /// A number stored in this many bytes.
    Wide(u8),
    Space,
    Global,
    Equ,
    Set,
    Scope,
    EndScope,
    Func,
    EndFunc,
    Object,
    EndObject,
    Assert,
    Error,
    Origin,
    File,
    Place,
    Loc,
    Remark,
    /// One that other assemblers have, with what to do in its place.
    Absent(&'static str),
}

fn undotted(word: &str) -> &str {
    word.strip_prefix('.').unwrap_or(word)
}

impl Block {
    pub fn named(word: &str) -> Option<Self> {
        keyword(undotted(word), |word| {
            Some(match word {
                "if" => Self::If,
                "ifdef" => Self::IfDefined,
                "ifndef" => Self::IfNotDefined,
                "elseif" | "elif" => Self::ElseIf,
                "else" => Self::Else,
                "endif" => Self::EndIf,
                "rept" => Self::Rept,
                "endr" => Self::EndRept,
                "macro" => Self::Macro,
                "endm" | "endmacro" => Self::EndMacro,
                _ => return None,
            })
        })
    }
}

impl Directive {
    pub fn named(word: &str) -> Option<Self> {
        keyword(undotted(word), |name| {
            Some(match name {
                "section" => Self::Section,
                "text" if word.starts_with('.') => Self::Enter(".text"),
                "rodata" if word.starts_with('.') => Self::Enter(".rodata"),
                "data" if word.starts_with('.') => Self::Enter(".data"),
                "bss" if word.starts_with('.') => Self::Enter(".bss"),
                "pushsection" => Self::PushSection,
                "popsection" => Self::PopSection,
                "align" | "balign" => Self::Align,
                "byte" | "db" | "defb" | "dm" | "defm" | "ascii" => Self::Byte,
                "word" | "dw" | "defw" => Self::Wide(2),
                "long" | "dd" | "defd" => Self::Wide(4),
                "space" | "ds" | "defs" => Self::Space,
                "global" | "globl" | "public" => Self::Global,
                "equ" => Self::Equ,
                // Without its dot, `set` is the instruction.
                "set" if word.starts_with('.') => Self::Set,
                "defl" => Self::Set,
                "scope" => Self::Scope,
                "endscope" => Self::EndScope,
                "func" => Self::Func,
                "endfunc" => Self::EndFunc,
                "object" => Self::Object,
                "endobject" => Self::EndObject,
                "assert" => Self::Assert,
                "error" => Self::Error,
                "origin" => Self::Origin,
                "file" => Self::File,
                "place" => Self::Place,
                "loc" => Self::Loc,
                "remark" => Self::Remark,
                "org" => Self::Absent("remove it: code is placed by `.section` and the linker"),
                "include" => Self::Absent("pass the file to the asm macro with `include_str!`"),
                "incbin" => Self::Absent(
                    "put `include_bytes!` in a static, and pass that as a `sym` operand",
                ),
                "extern" => Self::Absent("remove it: any undefined name is left to the linker"),
                "end" => Self::Absent("remove it: the source ends with its last line"),
                _ => return None,
            })
        })
    }
}
