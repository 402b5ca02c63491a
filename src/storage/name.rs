//! The name of a file on disc.

const STEM: usize = 8;

/// Up to 8 letters, digits or hyphens, and an extension of up to 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileName(pub(super) [u8; 11]);

impl FileName {
    /// Takes a name such as `"SCORES.DAT"`, in either case.
    ///
    /// # Panics
    /// If it is not such a name. In a `const`, that is an error at build time:
    ///
    /// ```compile_fail,E0080
    /// # use rustrad::storage::FileName;
    /// const SCORES: FileName = FileName::new("high_scores.dat");
    /// ```
    pub const fn new(name: &str) -> Self {
        let mut field = [b' '; 11];
        let (mut rest, mut at, mut end) = (name.as_bytes(), 0, STEM);
        while let [character, tail @ ..] = rest {
            if *character == b'.' && end == STEM {
                (at, end) = (STEM, field.len());
            } else {
                assert!(
                    at < end && (character.is_ascii_alphanumeric() || *character == b'-'),
                    "a file's name has up to 8 letters, digits or hyphens, and an extension up to 3"
                );
                field[at] = character.to_ascii_uppercase();
                at += 1;
            }
            rest = tail;
        }
        assert!(field[0] != b' ', "a file needs a name");
        Self(field)
    }
}
