//! What a routine's file says about it.

use iz80::Reg8;
use std::collections::BTreeSet;

pub struct Header {
    pub text: String,
    /// The registers of each value, most significant first.
    pub inputs: Vec<Vec<Reg8>>,
    pub outputs: Vec<Vec<Reg8>>,
    pub clobbers: Vec<Reg8>,
    pub stack: u16,
    uses: Vec<String>,
}

impl Header {
    pub fn read(name: &str) -> Self {
        let file = name.trim_start_matches('_');
        let path = format!("{}/routines/{file}.asm", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).unwrap();
        let list = |key: &str| -> Vec<String> {
            let line = text
                .lines()
                .find_map(|line| line.strip_prefix(key))
                .unwrap_or_default();
            line.split([',', ' '])
                .filter(|item| !item.is_empty())
                .map(str::to_owned)
                .collect()
        };
        let values = |key| Vec::from_iter(list(key).iter().map(|value| registers(value)));
        Self {
            inputs: values("; In:"),
            outputs: values("; Out:"),
            clobbers: values("; Clobbers:").concat(),
            stack: list("; Stack:")[0].parse().unwrap(),
            uses: list("; Uses:"),
            text,
        }
    }

    /// The names of the routines that this one needs, directly or not.
    pub fn all_uses(&self) -> BTreeSet<String> {
        let with_its_uses = |name: &String| {
            Self::read(name)
                .all_uses()
                .into_iter()
                .chain([name.clone()])
        };
        self.uses.iter().flat_map(with_its_uses).collect()
    }
}

fn registers(value: &str) -> Vec<Reg8> {
    use Reg8::*;
    match value {
        "ix" => vec![IXH, IXL],
        "iy" => vec![IYH, IYL],
        _ => value
            .chars()
            .map(|name| [A, B, C, D, E, H, L]["abcdehl".find(name).unwrap()])
            .collect(),
    }
}
