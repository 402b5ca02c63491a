//! The 16-byte record, and the typed view of it that game code sees.

use core::mem::MaybeUninit;

/// The bytes that a record keeps for its kind's state.
const STATE_BYTES: usize = 7;

/// On the host, pointers and padding make the same state larger.
const STATE_ROOM: usize = if cfg!(cpc) { STATE_BYTES } else { 56 };

/// Runs the object's behaviour for one pass, and returns its flags.
pub(crate) type Program = unsafe fn(&mut Record) -> Flags;

/// One slot of the table. An [`Object`] is a view of its first bytes.
///
/// Its alignment keeps it inside a page, where a step from field to field changes one register.
#[repr(C, align(16))]
pub(crate) struct Record {
    pub head: Object,
    spare: [MaybeUninit<u8>; STATE_ROOM],
    pub program: MaybeUninit<Program>,
}

#[cfg(cpc)]
const _: () = {
    use core::mem::offset_of;
    assert!(offset_of!(Record, head.x) == 0);
    assert!(offset_of!(Record, head.y) == 2);
    assert!(offset_of!(Record, head.frame) == 4);
    assert!(offset_of!(Record, head.flags) == 6);
    assert!(offset_of!(Record, spare) == 7);
    assert!(offset_of!(Object<[u16; 3]>, state) == 7);
    assert!(offset_of!(Record, program) == 14);
    assert!(size_of::<Record>() == 16);
};

impl Record {
    pub const FREE: Self = Self {
        head: Object {
            flags: Flags(0),
            ..Object::new((), 0, 0)
        },
        spare: [MaybeUninit::uninit(); STATE_ROOM],
        program: MaybeUninit::uninit(),
    };
}

/// Whether `S` fits the spare bytes. On the host only a state with no padding can be judged exactly.
pub const fn state_fits<S>() -> bool {
    let room = if align_of::<S>() == 1 {
        STATE_BYTES
    } else {
        STATE_ROOM
    };
    size_of::<S>() <= room && align_of::<S>() <= align_of::<Record>()
}

/// A bit of an object's flags. All start clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Flag {
    /// Bit 0: it faces right, not left.
    FacingRight = 0x01,
    /// Bit 1: it has died or is exploding, and collides with nothing.
    Dying = 0x02,
    /// Bit 2: it is off screen or invisible, and is not drawn.
    Hidden = 0x04,
    /// Bit 3, for the game.
    User0 = 0x08,
    /// Bit 4, for the game.
    User1 = 0x10,
    /// Bit 5, for the game.
    User2 = 0x20,
    /// Bit 6, for the game.
    User3 = 0x40,
}

#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub(crate) struct Flags(u8);

impl Flags {
    /// Bit 7: the slot holds an object that has not been deleted.
    const LIVE: u8 = 0x80;

    pub fn is_live(self) -> bool {
        self.0 & Self::LIVE != 0
    }

    pub fn is_live_and_not(self, flag: Flag) -> bool {
        self.0 & (Self::LIVE | flag as u8) == Self::LIVE
    }
}

/// A game object: its record, with the seven spare bytes as `S`.
///
/// A plain `Object` is one of any kind, with its state out of reach.
///
/// For assembly, the record's 16 bytes are `x` at 0, `y` at 2, `frame` at 4, the flags at 6, `state` at 7
/// and the address of its kind's update at 14. The flags start at bit 0 in the order of [`Flag`], and
/// bit 7 marks a slot in use.
#[derive(Debug)]
#[repr(C)]
pub struct Object<S = ()> {
    /// Its place, in whatever unit the game draws in. It may be far off screen.
    pub x: i16,
    /// Likewise, growing downwards.
    pub y: i16,
    /// Which picture shows it.
    pub frame: u16,
    pub(crate) flags: Flags,
    /// Keeps the state out of a plain `Object`'s padding.
    #[cfg(not(cpc))]
    padding: u8,
    /// What its kind remembers from pass to pass.
    pub state: S,
}

impl<S> Object<S> {
    pub(crate) const fn new(state: S, x: i16, y: i16) -> Self {
        Self {
            x,
            y,
            frame: 0,
            flags: Flags(Flags::LIVE),
            #[cfg(not(cpc))]
            padding: 0,
            state,
        }
    }

    /// The same object, with its state out of reach. A function that takes that is linked once, where a
    /// generic one is copied for each kind.
    pub const fn plain(&mut self) -> &mut Object {
        // SAFETY: the fields before the state are laid out alike, and leave no padding.
        unsafe { &mut *(&raw mut *self).cast() }
    }

    /// Whether `flag` is set.
    pub const fn is(&self, flag: Flag) -> bool {
        self.flags.0 & flag as u8 != 0
    }

    /// Sets or clears `flag`.
    pub const fn set(&mut self, flag: Flag, on: bool) {
        if on {
            self.flags.0 |= flag as u8;
        } else {
            self.flags.0 &= !(flag as u8);
        }
    }

    /// Moves it by a few units.
    pub const fn move_by(&mut self, dx: i8, dy: i8) {
        self.x = self.x.wrapping_add(dx as i16);
        self.y = self.y.wrapping_add(dy as i16);
    }

    /// Removes it from the game at once: it is no longer updated, hit or drawn, and its handles are
    /// stale. The slot is free again when the control loop next passes it, which for an object that
    /// deletes itself is as its update returns.
    pub const fn delete(&mut self) {
        self.flags.0 &= !Flags::LIVE;
    }
}
