//! Machine code to instructions, through a table made by encoding every form.

use super::text::Named;
use super::{Alu, Byte, Cond, Field, Instruction, PLAIN, Pair, Reg, Shift};
use std::collections::HashMap;
use std::sync::LazyLock;

/// All 800 forms of the Z80's instructions, with zero for each number.
pub fn forms() -> Vec<Instruction<u16>> {
    use Instruction as I;
    let mut bytes = vec![Byte::Imm(0), Byte::Absolute(0)];
    bytes.extend(Reg::all().map(Byte::Reg));
    bytes.extend(Pair::all().flat_map(|pair| [Byte::At(pair), Byte::Indexed(pair, 0)]));

    let mut forms = vec![I::Djnz(0), I::InA(0), I::OutA(0)];
    forms.extend(PLAIN.map(|(op, ..)| I::Plain(op)));
    forms.extend((0..8).map(|n| I::Rst(n * 8)));
    forms.extend(Reg::all().flat_map(|reg| [I::In(reg), I::Out(reg)]));
    for &x in &bytes {
        forms.extend([I::Inc(x), I::Dec(x)]);
        forms.extend(bytes.iter().map(|&from| I::Ld(x, from)));
        forms.extend(Alu::all().map(|op| I::Alu(op, x)));
        forms.extend(Shift::all().map(|op| I::Shift(op, x)));
        forms.extend((0..8).flat_map(|n| [I::Bit(n, x), I::Res(n, x), I::Set(n, x)]));
    }
    for p in Pair::all() {
        forms.extend([I::LdPair(p, 0), I::LoadPair(p, 0), I::StorePair(0, p)]);
        forms.extend([I::LdSp(p), I::ExSp(p), I::Push(p), I::Pop(p), I::JpPair(p)]);
        forms.extend([I::IncPair(p), I::DecPair(p), I::AdcHl(p), I::SbcHl(p)]);
        forms.extend(Pair::all().map(|from| I::AddPair(p, from)));
    }
    for cond in Cond::all().map(Some).chain([None]) {
        forms.extend([
            I::Jp(cond, 0),
            I::Jr(cond, 0),
            I::Call(cond, 0),
            I::Ret(cond),
        ]);
    }
    forms.retain(|form| form.cost().is_some());
    forms
}

/// The bytes that say which form this is, without its numbers.
fn opcode(code: &[u8]) -> [u8; 3] {
    match *code {
        [prefix @ (0xDD | 0xFD), 0xCB, _, opcode] => [prefix, 0xCB, opcode],
        [prefix @ (0xCB | 0xDD | 0xED | 0xFD), opcode, ..] => [prefix, opcode, 0],
        _ => [code[0], 0, 0],
    }
}

static BY_OPCODE: LazyLock<HashMap<[u8; 3], Instruction<u16>>> = LazyLock::new(|| {
    let keyed = |form: Instruction<u16>| Some((opcode(&form.template()?.code), form));
    forms().into_iter().filter_map(keyed).collect()
});

impl Instruction<u16> {
    /// The instruction that starts with `code` at `address`; its [`cost`](Self::cost) gives its
    /// length. Displacements are sign-extended, and relative jumps hold their target's address.
    ///
    /// `None` for the unofficial second encodings of a form, and for prefixes that do nothing.
    pub fn decode(code: [u8; 4], address: u16) -> Option<Self> {
        let form = BY_OPCODE.get(&opcode(&code))?;
        let fields = form.template()?.fields;
        let mut numbers = fields
            .into_iter()
            .flatten()
            .map(|(at, field, _)| match field {
                Field::Byte => u16::from(code[at]),
                Field::Word => u16::from_le_bytes([code[at], code[at + 1]]),
                Field::Displacement => code[at] as i8 as u16,
                Field::Relative => address.wrapping_add(2).wrapping_add(code[at] as i8 as u16),
            });
        Some(form.map(|zero| numbers.next().unwrap_or(zero)))
    }

    /// The instruction as text, with hexadecimal constants and signed displacements.
    pub fn disassembly(&self) -> String {
        let fields = self
            .template()
            .map_or([None, None], |template| template.fields);
        let mut fields = fields.into_iter().flatten();
        let text = self.map(|number| match fields.next() {
            Some((_, Field::Byte, _)) => format!("&{:02X}", number as u8),
            Some((_, Field::Displacement, _)) => (number as i8).to_string(),
            _ => format!("&{number:04X}"),
        });
        text.to_string()
    }
}
