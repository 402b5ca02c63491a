//! The flags of the engine's objects, by name.

/// The type that holds them.
pub const TYPE: &str = "rustrad::engine::objects::record::Flags";

/// As in `engine::Flag`, from bit 0.
const NAMES: [&str; 7] = [
    "FacingRight",
    "Dying",
    "Hidden",
    "User0",
    "User1",
    "User2",
    "User3",
];
/// It is clear once the object has been deleted.
const LIVE: u8 = 0x80;

pub fn text(bits: u8) -> String {
    let set = (0..).zip(NAMES).filter(|it| bits >> it.0 & 1 != 0);
    let deleted = (bits & LIVE == 0).then_some("deleted");
    match &Vec::from_iter(set.map(|it| it.1).chain(deleted))[..] {
        [] => "none".to_owned(),
        names => names.join(" | "),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_bit_has_its_name() {
        let texts = [0x80, 0xC5, 0x02].map(super::text);
        let wanted = ["none", "FacingRight | Hidden | User3", "Dying | deleted"];
        assert_eq!(texts, wanted);
    }
}
