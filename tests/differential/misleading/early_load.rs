// The load of `v1` comes before the stores of the lines above it.
#[inline(never)]
fn body() {
    let mut v1: Option<f32> = black_box(None::<f32>);
    let mut v2: Option<f32> = black_box(Some(f32::EPSILON));
    let mut v3: Option<f32> = black_box(None::<f32>);
    (match noise() & 15 {
        1 => {  (65535u32, 2570308307u32) }
        3 => {  (215u32, 4u32) }
        4 | 5 | 6 => {  (16777215u32, 1464149222u32) }
        7 => {  (1208757477u32, 976424244u32) }
        8 => {  (524289u32, 16777216u32) }
        _ => { put(2); (536870911u32, 186u32) }
    }).show();
    v3 = Some(((black_box((-21233.42611568973f32)) - black_box((0.1f32))) % (black_box((1e-40f32)) * black_box((-21578.78401069725f32)))));
    {
        let mut v4: [u8; 5] = [black_box(63u8); _];
        scatter(&mut v4);
        (match noise() & 15 {
            0 | 1 | 2 => {  1u32 }
            3 => {  4294967167u32 }
            4 | 5 => {  92u32 }
            6 => {  4294967263u32 }
            8 => {  4294967295u32 }
            9 => {  2097151u32 }
            10 => { put(1); 0u32 }
            11 => { put(1); 690588066u32 }
            _ => {  8u32 }
        }).show();
        v1 = Some((((v4[((black_box(2u8) as u16 - 3) as usize & 3)] as f32) - (v4[2usize] as f32)) + (v4[((black_box(185u8) as u8) as usize & 3)] as f32)));
        show_all(&v4);
    }
    v3 = Some((black_box((2.0f32)).abs().max(black_box((-15646.681036810369f32)).abs()) + 0.0));
    v2 = None::<f32>;
    v1.show();
    v2.show();
    v3.show();
}
pub fn run() {
    begin(35937, 7);
    for _ in 0..black_box(1u8) {
        loop {
            body();
            if is_done() { break }
        }
    }
}
