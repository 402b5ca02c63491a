// Runs every case on the host, and prints its variables at the start of each line. They are read
// through raw pointers, so that no borrow is in the way; the host's build is not optimised.
use std::cell::RefCell;

struct Watched {
    address: *const (),
    show: fn(*const ()) -> String,
    name: &'static str,
    line: u32,
    serial: usize,
}

thread_local! {
    static WATCHED: RefCell<Vec<Watched>> = RefCell::new(Vec::new());
    /// The bytes put out, the lines visited and the variables made.
    static COUNTS: [Cell<usize>; 3] = Default::default();
}

fn count(which: usize, more: usize) -> usize {
    COUNTS.with(|it| it[which].replace(it[which].get() + more))
}

fn put(_: u8) {
    count(0, 1);
}

trait Shown {
    fn shown(&self) -> String;
}

impl<T> Shown for T {
    default fn shown(&self) -> String {
        String::new()
    }
}

impl<T: core::fmt::Debug> Shown for T {
    fn shown(&self) -> String {
        format!("{self:?}")
    }
}

struct Watch;

fn watch<T>(address: *const T, name: &'static str, line: u32) -> Watch {
    let show = |it: *const ()| Shown::shown(unsafe { &*it.cast::<T>() });
    let (address, serial) = (address.cast(), count(2, 1));
    WATCHED.with_borrow_mut(|it| it.push(Watched { address, show, name, line, serial }));
    Watch
}

impl Drop for Watch {
    fn drop(&mut self) {
        WATCHED.with_borrow_mut(Vec::pop);
    }
}

/// A loop's first line is visited again at the end of each round.
struct Round(u32);

impl Drop for Round {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            visit(self.0);
        }
    }
}

/// A closure reports at its start and at its end.
struct Closure(u32);

fn enter(line: u32) -> Closure {
    report('|', line);
    Closure(line)
}

impl Drop for Closure {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            report('|', self.0);
        }
    }
}

fn visit(line: u32) {
    report('@', line);
}

fn report(mark: char, line: u32) {
    if count(1, 1) < MOST_VISITS {
        println!("{mark}{line} {}", count(0, 0));
        WATCHED.with_borrow(|all| {
            for it in all {
                println!("{} {} {} {}", it.serial, it.line, it.name, (it.show)(it.address));
            }
        });
    }
}

fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    for case in CASES {
        COUNTS.with(|it| it.iter().for_each(|it| it.set(0)));
        begin(1, 0);
        _ = std::panic::catch_unwind(case);
        println!("=");
    }
}
