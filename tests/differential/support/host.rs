// Runs every case on the host. Each gives a line: its output in hex, then `!` if it panicked.

fn put(byte: u8) {
    print!("{byte:02x}");
}

fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    for case in CASES {
        let panicked = std::panic::catch_unwind(case).is_err();
        println!("{}", if panicked { "!" } else { "" });
    }
}
