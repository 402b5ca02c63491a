//! The keys, with their names in input scripts and their places on the keyboard's matrix.

use std::fmt;
use std::str::FromStr;

use crate::Error;

macro_rules! keys {
    ($($variant:ident $name:literal $line:literal $bit:literal,)*) => {
        /// A key, a switch of either joystick, or a button of the mouse.
        ///
        /// `Enter` is the keypad's and `Return` the large one. The second joystick shares its
        /// switches with the keys 6, 5, R, T, G, F and B; the mouse shares the first one's buttons.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("`", $name, "` in a script.")] $variant,)*
        }

        impl Key {
            /// Every key, in the order of the matrix.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in an input script.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// Its line of the matrix, from 0 to 9, and its bit in that line.
            pub fn place(self) -> (u8, u8) {
                match self { $(Self::$variant => ($line, $bit),)* }
            }
        }
    };
}

keys! {
    Up "up" 0 0, Right "right" 0 1, Down "down" 0 2, F9 "f9" 0 3,
    F6 "f6" 0 4, F3 "f3" 0 5, Enter "enter" 0 6, FDot "f-dot" 0 7,
    Left "left" 1 0, Copy "copy" 1 1, F7 "f7" 1 2, F8 "f8" 1 3,
    F5 "f5" 1 4, F1 "f1" 1 5, F2 "f2" 1 6, F0 "f0" 1 7,
    Clr "clr" 2 0, LeftBracket "left-bracket" 2 1, Return "return" 2 2,
    RightBracket "right-bracket" 2 3, F4 "f4" 2 4, Shift "shift" 2 5,
    Backslash "backslash" 2 6, Control "control" 2 7,
    Caret "caret" 3 0, Minus "minus" 3 1, At "at" 3 2, P "p" 3 3,
    Semicolon "semicolon" 3 4, Colon "colon" 3 5, Slash "slash" 3 6, Period "period" 3 7,
    Digit0 "0" 4 0, Digit9 "9" 4 1, O "o" 4 2, I "i" 4 3,
    L "l" 4 4, K "k" 4 5, M "m" 4 6, Comma "comma" 4 7,
    Digit8 "8" 5 0, Digit7 "7" 5 1, U "u" 5 2, Y "y" 5 3,
    H "h" 5 4, J "j" 5 5, N "n" 5 6, Space "space" 5 7,
    Digit6 "6" 6 0, Digit5 "5" 6 1, R "r" 6 2, T "t" 6 3,
    G "g" 6 4, F "f" 6 5, B "b" 6 6, V "v" 6 7,
    Digit4 "4" 7 0, Digit3 "3" 7 1, E "e" 7 2, W "w" 7 3,
    S "s" 7 4, D "d" 7 5, C "c" 7 6, X "x" 7 7,
    Digit1 "1" 8 0, Digit2 "2" 8 1, Esc "esc" 8 2, Q "q" 8 3,
    Tab "tab" 8 4, A "a" 8 5, CapsLock "caps-lock" 8 6, Z "z" 8 7,
    JoyUp "joy-up" 9 0, JoyDown "joy-down" 9 1, JoyLeft "joy-left" 9 2, JoyRight "joy-right" 9 3,
    JoyFire "joy-fire" 9 4, JoyFire2 "joy-fire2" 9 5, JoyFire3 "joy-fire3" 9 6, Del "del" 9 7,
    Joy2Up "joy2-up" 6 0, Joy2Down "joy2-down" 6 1, Joy2Left "joy2-left" 6 2,
    Joy2Right "joy2-right" 6 3, Joy2Fire "joy2-fire" 6 4, Joy2Fire2 "joy2-fire2" 6 5,
    Joy2Fire3 "joy2-fire3" 6 6,
    MouseLeft "mouse-left" 9 4, MouseRight "mouse-right" 9 5, MouseMiddle "mouse-middle" 9 6,
}

/// Other names that people try.
const ALIASES: &[(&str, Key)] = &[
    ("escape", Key::Esc),
    ("ctrl", Key::Control),
    ("caps", Key::CapsLock),
    ("delete", Key::Del),
    ("clear", Key::Clr),
    ("dot", Key::Period),
    ("joy-fire1", Key::JoyFire),
    ("joy2-fire1", Key::Joy2Fire),
    ("f.", Key::FDot),
    ("[", Key::LeftBracket),
    ("]", Key::RightBracket),
    ("\\", Key::Backslash),
    ("^", Key::Caret),
    ("-", Key::Minus),
    ("@", Key::At),
    (";", Key::Semicolon),
    (":", Key::Colon),
    ("/", Key::Slash),
    (".", Key::Period),
    (",", Key::Comma),
];

impl Key {
    /// The key that types `character` on a British CPC, and whether Shift goes with it.
    pub(crate) fn for_character(character: char) -> Option<(Self, bool)> {
        const SHIFTED: &str = "!\"#$%&'()_=£|{}+*<>?`";
        const UNSHIFTED: &str = "1234567890-^@[];:,./\\";
        let under = SHIFTED
            .chars()
            .zip(UNSHIFTED.chars())
            .find(|(shifted, _)| *shifted == character);
        let key = match under.map_or(character, |(_, unshifted)| unshifted) {
            ' ' => Self::Space,
            '\n' => Self::Return,
            other => other.to_string().parse().ok()?,
        };
        Some((key, under.is_some() || character.is_ascii_uppercase()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Takes the name in either case, with `-` or `_`.
impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let wanted = text.to_ascii_lowercase().replace('_', "-");
        let names = || {
            Self::ALL
                .iter()
                .map(|key| (key.name(), *key))
                .chain(ALIASES.iter().copied())
        };
        if let Some((_, key)) = names().find(|(name, _)| *name == wanted) {
            return Ok(key);
        }
        let wanted = super::excerpt(&wanted);
        let likeness = |name: &str| {
            if name.strip_prefix("joy-") == Some(&wanted) {
                1.0
            } else {
                strsim::normalized_damerau_levenshtein(name, &wanted)
            }
        };
        let nearest = names()
            .map(|(name, key)| (likeness(name), key))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let cure = match nearest {
            Some((likeness, key)) if likeness >= 0.6 => format!("did you mean `{key}`?"),
            _ => {
                let is_word = |name: &&str| name.len() > 2 || *name == "up" || *name == "at";
                let words: Vec<_> = Self::ALL
                    .iter()
                    .map(|key| key.name())
                    .filter(is_word)
                    .collect();
                format!(
                    "the keys are a to z, 0 to 9, f0 to f9, {}",
                    words.join(", ")
                )
            }
        };
        Err(Error::Invalid(format!(
            "there is no key `{}`: {cure}",
            super::excerpt(text)
        )))
    }
}
