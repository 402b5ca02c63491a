// The one generator for test programs that are built for the CPC, where it runs at compile time.
// They, and the tests that must know their data, bring this file in with `include!`.

const fn next_noise(state: u32) -> u32 {
    state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)
}

/// Bytes that do not compress.
#[allow(dead_code, reason = "some programs need only the step")]
pub const fn noise<const N: usize>(seed: u16) -> [u8; N] {
    let (mut bytes, mut state, mut at) = ([0; N], seed as u32, 0);
    while at < N {
        state = next_noise(state);
        bytes[at] = (state >> 24) as u8;
        at += 1;
    }
    bytes
}
