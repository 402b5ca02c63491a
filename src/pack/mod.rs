//! Packs: a level's map, objects, tiles, sprites and song, declared together and loaded with one call
//! into memory that all packs share. `docs/packs.md` has the whole story.
//!
//! ```
//! use rustrad::gfx::{Mode0, Picture, Sprite, sprite};
//! use rustrad::pack::{Contents, In, Pack, Packs, pack};
//!
//! #[derive(Contents)]
//! struct Level<'a> {
//!     name: &'a str,
//!     foe: Sprite<Mode0, (), In<'a>>,
//! }
//!
//! static LEVELS: [Pack<Level>; 2] = [
//!     pack!(cave: Level = Level {
//!         name: "THE CAVE",
//!         foe: sprite!(Mode0, compiled, Picture::from_art(&["1..1", ".22."])),
//!     }),
//!     pack!(pond: Level = Level {
//!         name: "THE POND",
//!         foe: sprite!(Mode0, masked, Picture::from_art(&["3.333.", ".33333"])),
//!     }),
//! ];
//!
//! let mut packs = Packs::take();
//! let level = packs.load(&LEVELS[1])?;
//! assert_eq!((level.name, level.foe.width()), ("THE POND", 6));
//! # Ok::<(), rustrad::storage::Error>(())
//! ```

mod contents;
pub(crate) mod root;
pub(crate) mod shape;

use core::marker::PhantomData;

#[doc(inline)]
pub use crate::__pack as pack;
use crate::interrupt::Shared;
pub use crate::rt::In;
use crate::rt::interrupt::{STATE, State};
use crate::storage::Result;
pub use contents::{Contents, Within};
pub use root::Pack;
pub use rustrad_macros::Contents;

/// The one owner of the memory that packs share. What it loads borrows it, so that cannot be used
/// once another pack is loaded.
#[derive(Debug)]
pub struct Packs {
    loaded: Option<u8>,
    /// Keeps it from the interrupt.
    main: PhantomData<*const ()>,
}

impl Packs {
    /// The memory, with no pack in it.
    ///
    /// # Panics
    /// If it is called twice, or in the interrupt or a critical section. On the host, where all packs
    /// are always in memory, each test may take its own.
    pub fn take() -> Self {
        static IS_TAKEN: Shared<bool> = Shared::new(false);
        if cfg!(cpc) {
            assert!(
                STATE.get() != State::Held,
                "`Packs` cannot be taken in the interrupt or in a critical section"
            );
            assert!(!IS_TAKEN.replace(true), "a program has only one `Packs`");
        }
        Self {
            loaded: None,
            main: PhantomData,
        }
    }

    /// Loads a pack as it was declared, in place of any other. This stops the music and erases `Stamped`
    /// sprites. `Saved` ones go as usual, when their renderer next begins a frame, so have it
    /// [`forget`](crate::gfx::Renderer::forget) them if you paint a new picture.
    ///
    /// # Errors
    /// If the pack is missing, damaged or from another build. No pack is then loaded, and it is safe
    /// to try again.
    pub fn load<'a, T: Contents>(&'a mut self, pack: &Pack<T>) -> Result<&'a T::Lent<'a>> {
        self.loaded = None;
        self.resume(pack)
    }

    /// As [`load`](Self::load), unless the pack is the one that is loaded. It then takes no time, the
    /// music plays on, and cells that were edited stay so.
    pub fn resume<'a, T: Contents>(&'a mut self, pack: &Pack<T>) -> Result<&'a T::Lent<'a>> {
        self.bring(pack.number())?;
        // SAFETY: the pack is loaded, and stays so while `self` is borrowed. Its contents are in a
        // static, so their lifetime is `'static`.
        Ok(T::lend(unsafe { &*pack.contents().cast() }))
    }

    fn bring(&mut self, number: u8) -> Result<()> {
        // On the host, every pack is in memory.
        if cfg!(cpc) && self.loaded != Some(number) {
            self.loaded = None;
            // SAFETY: this is the main program. Nothing borrows the last pack, and the player and the
            // renderers are all that keep pointers into one without borrowing it.
            unsafe {
                crate::audio::stop_any_music();
                crate::gfx::prepare_for_load();
                crate::storage::fetch(number)?;
            }
            self.loaded = Some(number);
        }
        Ok(())
    }
}
