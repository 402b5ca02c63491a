//! Kinds and classes, and the macro that declares them.

use super::table::{Clearings, Table};
use super::{Object, World};
use crate::engine::Collider;

/// What a kind of object does. The type that implements it is the object's state, which lives in the
/// record's seven spare bytes; [`objects!`](crate::objects) gives it a class.
pub trait Behaviour: Kind {
    /// What can be hit, measured from the object's `x` and `y`.
    const COLLIDER: Collider = Collider::NONE;

    /// What [`World::first_in_zone`] watches, measured likewise.
    const ZONE: Collider = Collider::NONE;

    /// Runs once, as the object is spawned, to set its frame, flags and columns.
    fn init(me: &mut Object<Self>, game: &mut Self::Game) {
        let _ = (me, game);
    }

    /// The record's program: runs once in each pass of the control loop.
    ///
    /// `world` reaches every object but this one, so the two never alias.
    fn update(me: &mut Object<Self>, world: &mut World<Self::Game>);
}

/// A kind of object.
///
/// # Safety
/// Only [`objects!`](crate::objects) may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kind of object",
    note = "list it in one of the classes of `rustrad::objects!`"
)]
pub unsafe trait Kind: Copy + 'static {
    /// The game that it belongs to.
    type Game: Layout;
    /// The class whose slots it takes.
    type Class: Class<Game = Self::Game>;
    #[doc(hidden)]
    const ID: u8;
}

/// A fixed range of slots. It limits how many of its objects there can be, and collisions are
/// tested class against class.
///
/// # Safety
/// Only [`objects!`](crate::objects) may implement this.
pub unsafe trait Class: Copy + 'static {
    /// The game that it belongs to.
    type Game: Layout;
    /// Its first slot.
    const START: u8;
    /// How many slots it has.
    const SLOTS: u8;
    #[doc(hidden)]
    const ID: u8;
    #[doc(hidden)]
    const COLLIDERS: &'static [Collider];
}

/// A game's data, once [`objects!`](crate::objects) has given it a table of objects.
///
/// # Safety
/// Only that macro may implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no objects",
    note = "declare them with `rustrad::objects! {{ impl Objects for {Self} {{ .. }} }}`"
)]
pub unsafe trait Layout: Sized + 'static {
    /// How many slots its classes have in all: the length for a column.
    const SLOTS: usize;
    #[doc(hidden)]
    const CLASS_SIZES: &'static [u8];
    /// By kind.
    #[doc(hidden)]
    const COLLIDERS: &'static [Collider];
    #[doc(hidden)]
    fn table() -> Table<Self>;
    #[doc(hidden)]
    fn clearings() -> &'static Clearings;
}

/// The slots in the first `classes` classes.
pub const fn slots_before(sizes: &[u8], classes: usize) -> usize {
    let (mut total, mut class) = (0, 0);
    while class < classes {
        assert!(sizes[class] > 0, "a class needs at least one slot");
        total += sizes[class] as usize;
        class += 1;
    }
    assert!(total <= 255, "a game can have at most 255 slots");
    total
}

/// Declares a game's classes, how many slots each has, and the kinds of object that share them.
///
/// The type after `for` is the data that all behaviours can reach: the score, say, and any columns.
/// Each class becomes a unit struct. Each kind is a `Copy` type of the game's that implements
/// [`Behaviour`](crate::engine::Behaviour). The table is a static, so the macro is used once. A first line
/// `pack Level;` lets behaviours [reach a loaded `Level<'_>`](crate::engine::World::pack).
///
/// Outside `main.rs`, write `pub class` for every class, and make the game's data, the kinds and the
/// pack's type `pub` too. Otherwise rustc finds a "private type in public interface".
///
/// ```
/// use rustrad::engine::{Behaviour, Object, Objects, World};
///
/// struct Orchard {
///     fallen: u8,
/// }
///
/// #[derive(Clone, Copy)]
/// struct Apple {
///     speed: i8,
/// }
///
/// rustrad::objects! {
///     impl Objects for Orchard {
///         class Fruit[8] { Apple }
///     }
/// }
///
/// impl Behaviour for Apple {
///     fn update(me: &mut Object<Self>, world: &mut World<Orchard>) {
///         me.state.speed += 1;
///         me.move_by(0, me.state.speed);
///         if me.y > 5 {
///             world.fallen += 1;
///             me.delete();
///         }
///     }
/// }
///
/// let mut objects = Objects::new(Orchard { fallen: 0 });
/// objects.spawn(Apple { speed: 0 }, 80, 0);
/// for _ in 0..3 {
///     objects.update();
/// }
/// assert_eq!((objects.fallen, objects.count(Fruit)), (1, 0));
/// ```
///
/// A state that outgrows the record is a compile error:
///
/// ```compile_fail,E0080
/// # use rustrad::engine::{Behaviour, Object, World};
/// # struct Orchard;
/// #[derive(Clone, Copy)]
/// struct Melon([u8; 8]);
///
/// rustrad::objects! { impl Objects for Orchard { class Fruit[8] { Melon } } }
/// # impl Behaviour for Melon { fn update(_: &mut Object<Self>, _: &mut World<Orchard>) {} }
/// ```
#[macro_export]
macro_rules! objects {
    (impl Objects for $game:ty { pack $($pack:ident)::+; $($classes:tt)* }) => {
        $crate::objects!(impl Objects for $game { $($classes)* });

        const _: () = {
            static LOAN: $crate::__private::Loan<$($pack)::+<'static>> = $crate::__private::Loan::new();

            // SAFETY: the loan is this type's alone.
            unsafe impl $crate::engine::WithPack for $game {
                type Contents = $($pack)::+<'static>;

                fn loan() -> &'static $crate::__private::Loan<$($pack)::+<'static>> {
                    &LOAN
                }
            }
        };
    };
    (impl Objects for $game:ty {
        $($(#[$attribute:meta])* $visibility:vis class $class:ident[$slots:expr] {
            $($kind:ident),+ $(,)?
        })+
    }) => {
        $(
            $(#[$attribute])*
            #[derive(Clone, Copy, Debug)]
            $visibility struct $class;
        )+

        const _: () = {
            #[repr(u8)]
            enum __Class { $($class),+ }
            #[repr(u8)]
            enum __Kind { $($($kind),+),+ }

            const __SIZES: &[u8] = &[$($slots),+];
            const __SLOTS: usize = $crate::__private::slots_before(__SIZES, __SIZES.len());

            static OBJECTS: $crate::__private::Storage<$game, __SLOTS, { __SIZES.len() }> =
                $crate::__private::Storage::new();

            // SAFETY: the table is this type's alone, and has the sizes that are stated.
            unsafe impl $crate::engine::Layout for $game {
                const SLOTS: usize = __SLOTS;
                const CLASS_SIZES: &'static [u8] = __SIZES;
                const COLLIDERS: &'static [$crate::engine::Collider] =
                    &[$($(<$kind as $crate::engine::Behaviour>::COLLIDER),+),+];

                fn table() -> $crate::__private::Table<Self> {
                    OBJECTS.table()
                }

                fn clearings() -> &'static $crate::__private::Clearings {
                    static CLEARINGS: $crate::__private::Clearings = $crate::__private::Clearings::new();
                    &CLEARINGS
                }
            }

            $(
                // SAFETY: the classes share out the table's slots in order.
                unsafe impl $crate::engine::Class for $class {
                    type Game = $game;
                    const START: u8 =
                        $crate::__private::slots_before(__SIZES, __Class::$class as usize) as u8;
                    const SLOTS: u8 = __SIZES[__Class::$class as usize];
                    const ID: u8 = __Class::$class as u8;
                    const COLLIDERS: &'static [$crate::engine::Collider] =
                        &[$(<$kind as $crate::engine::Behaviour>::COLLIDER),+];
                }

                $(
                    ::core::assert!(
                        $crate::__private::state_fits::<$kind>(),
                        ::core::concat!(
                            "`", ::core::stringify!($kind), "` does not fit a record's 7 spare \
                            bytes; move some of it to a column in the game's data"
                        ),
                    );

                    // SAFETY: its id is its own and indexes `COLLIDERS`, and it fits a record.
                    unsafe impl $crate::engine::Kind for $kind {
                        type Game = $game;
                        type Class = $class;
                        const ID: u8 = __Kind::$kind as u8;
                    }
                )+
            )+
        };
    };
}
