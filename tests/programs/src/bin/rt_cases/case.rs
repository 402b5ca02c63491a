//! The cases of this program, shared with the tests that choose among them.

#[derive(Clone, Copy)]
#[repr(u8)]
#[allow(dead_code, reason = "the tests write these into the program")]
pub enum Case {
    /// Not 0, which would put the choice in the memory that start-up clears.
    Debug = 1,
    InlineAsm,
    Panic,
    Bands,
    Clock,
    ClockWithoutInterrupts,
    StartInCriticalSection,
    SharedCounter,
    SwitchHandler,
    Cycles,
    Input,
    Mouse,
    Drivers,
    DriversOnBothSides,
    Effects,
}
