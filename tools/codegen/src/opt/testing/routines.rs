//! What the helper routines do, for the interpreter.

use crate::ir::{mask, signed};

pub fn read(memory: &[u8], address: u128, width: u8) -> u128 {
    let bytes = memory[address as usize..][..width.into()].iter();
    bytes.rfold(0, |upper, &byte| upper << 8 | u128::from(byte))
}

pub fn write(memory: &mut [u8], address: u128, width: u8, bits: u128) {
    let width = usize::from(width);
    memory[address as usize..][..width].copy_from_slice(&bits.to_le_bytes()[..width]);
}

/// Panics if the arguments do not have the routine's widths.
pub fn call(name: &str, arguments: &[u128], widths: &[u8], memory: &mut [u8]) -> Vec<u128> {
    let span = |at: u128, length: u128| at as usize..(at + length) as usize;
    match (name, widths, arguments) {
        ("__mul8", [1, 1], &[a, b]) => vec![(a * b) & 0xFF],
        ("__umul8_16", [1, 1], &[a, b]) | ("__umul16_32", [2, 2], &[a, b]) => vec![a * b],
        ("__smul8_16", [1, 1], &[a, b]) => vec![(signed(a, 1) * signed(b, 1)) as u128 & 0xFFFF],
        ("__mul16_8", [2, 1], &[a, b]) | ("__mul16", [2, 2], &[a, b]) => vec![(a * b) & 0xFFFF],
        ("__udivmod8", [1, 1], &[a, b])
        | ("__udivmod16_8", [2, 1], &[a, b])
        | ("__udivmod16", [2, 2], &[a, b]) => vec![a / b, a % b],
        ("__sdivmod8", &[width @ 1, 1], &[a, b]) | ("__sdivmod16", &[width @ 2, 2], &[a, b]) => {
            let (a, b) = (signed(a, width), signed(b, width));
            vec![(a / b) as u128 & mask(width), (a % b) as u128 & mask(width)]
        }
        ("__shl8" | "__lshr8" | "__ashr8", &[width @ 1, 1], &[a, count])
        | ("__shl16" | "__lshr16" | "__ashr16", &[width @ 2, 1], &[a, count])
        | ("__shl32" | "__lshr32" | "__ashr32", &[width @ 4, 1], &[a, count]) => {
            vec![shift(name, a, count, width)]
        }
        ("__popcount8", [1], &[a]) => vec![a.count_ones().into()],
        ("__clz8", [1], &[a]) => vec![(a as u8).leading_zeros().into()],
        ("__ctz8", [1], &[a]) => vec![(a as u8).trailing_zeros().into()],
        ("__reverse8", [1], &[a]) => vec![(a as u8).reverse_bits().into()],
        ("__mul32", [4, 2], &[a, b]) => vec![(a * read(memory, b, 4)) & mask(4)],
        ("__udiv32", [4, 2], &[a, b]) => vec![a / read(memory, b, 4)],
        ("__urem32", [4, 2], &[a, b]) => vec![a % read(memory, b, 4)],
        ("__memcmp", [2, 2, 2], &[a, b, length]) => {
            vec![memory[span(a, length)].cmp(&memory[span(b, length)]) as u128 & 0xFFFF]
        }
        _ => {
            change_memory(name, arguments, widths, memory);
            Vec::new()
        }
    }
}

fn change_memory(name: &str, arguments: &[u128], widths: &[u8], memory: &mut [u8]) {
    match (name, widths, arguments) {
        ("__memcpy" | "__memmove", [2, 2, 2], &[to, from, length]) => {
            memory.copy_within(from as usize..(from + length) as usize, to as usize);
        }
        ("__memset", [2, 1, 2], &[to, byte, length]) => {
            memory[to as usize..][..length as usize].fill(byte as u8)
        }
        ("__mul_wide", [2, 2, 2, 1], &[to, a, b, width]) => {
            let [a, b] = [a, b].map(|at| read(memory, at, width as u8));
            write(memory, to, width as u8, a.wrapping_mul(b));
        }
        ("__udivmod_wide", [2, 2, 2, 1], &[quotient, divisor, rest, width]) => {
            let [a, b] = [quotient, divisor].map(|at| read(memory, at, width as u8));
            write(memory, quotient, width as u8, a / b);
            write(memory, rest, width as u8, a % b);
        }
        ("__shl_wide" | "__lshr_wide" | "__ashr_wide", [2, 1, 1], &[at, width, count]) => {
            let bits = shift(name, read(memory, at, width as u8), count, width as u8);
            write(memory, at, width as u8, bits);
        }
        _ => panic!("no routine {name} takes {widths:?}"),
    }
}

fn shift(name: &str, a: u128, count: u128, width: u8) -> u128 {
    assert!(count < 8 * u128::from(width), "{name} by {count}");
    mask(width)
        & match &name[2..3] {
            "s" => a << count,
            "l" => a >> count,
            _ => (signed(a, width) >> count) as u128,
        }
}
