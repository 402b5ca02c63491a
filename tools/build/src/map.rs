//! Reads the linker's map.

/// A section of the program's object file, as the linker placed it.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub(crate) name: &'a str,
    pub(crate) address: usize,
    pub(crate) size: usize,
    pub(crate) alignment: usize,
}

impl Placed<'_> {
    pub(crate) fn is_code(&self) -> bool {
        self.name.starts_with(".text")
    }

    /// Whether a linker script can name it as it is.
    pub(crate) fn has_plain_name(&self) -> bool {
        (self.name.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
    }
}

/// The sections in the order of the map, which is that of their addresses.
pub(crate) fn sections(map: &str) -> impl Iterator<Item = Placed<'_>> {
    map.lines().filter_map(|line| {
        let (figures, name) = line.split_once("program.o:(")?;
        let [address, _, size, alignment] = figures.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Placed {
            name: name.strip_suffix(')')?,
            address: usize::from_str_radix(address, 16).ok()?,
            size: usize::from_str_radix(size, 16).ok()?,
            alignment: alignment.parse().ok()?,
        })
    })
}
