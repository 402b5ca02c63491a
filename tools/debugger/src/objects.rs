//! The engine's table of objects, by kind.

use std::collections::BTreeMap;

use rustrad_inspect::Value;

use crate::{Item, Scene};

/// As in `engine::objects::record`.
const STATE_OFFSET: u16 = 7;
const PROGRAM_OFFSET: usize = 14;
const FLAGS_OFFSET: usize = 6;
const LIVE: u8 = 0x80;

/// The group of the slots that may or may not hold an object.
pub const UNKNOWN: &str = "(unknown)";

impl Scene<'_> {
    /// The paths of the statics that `objects!` has made.
    fn tables(&self) -> impl Iterator<Item = (&str, Value)> {
        let paths = self
            .program
            .info
            .statics()
            .filter(|it| it.ends_with("::OBJECTS"));
        let tables = paths.filter_map(|it| Some((it, self.view.find_static(it)?)));
        tables.filter(|it| self.view.type_name(&it.1).starts_with("Storage<"))
    }

    /// Whether there is a table whose objects can be shown.
    pub(crate) fn has_table(&self) -> bool {
        self.tables().next().is_some()
    }

    fn field(&self, value: &Value, name: &str) -> Option<Value> {
        let fields = self.view.children(value, 0..self.view.child_count(value));
        fields.into_iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// For a `World` or an `Objects`, which hold nothing themselves: its table's path, and the
    /// game's data there.
    pub(crate) fn game_behind(&self, value: &Value) -> Option<(&str, Value)> {
        let name = self.view.type_name(value);
        let name = name.trim_start_matches('&').trim_start_matches("mut ");
        let game = name
            .strip_prefix("World<")
            .or(name.strip_prefix("Objects<"))?
            .strip_suffix('>')?;
        let start = format!("Storage<{game},");
        let (path, table) = self
            .tables()
            .find(|it| self.view.type_name(&it.1).starts_with(&start))?;
        Some((path, self.field(&table, "game")?))
    }

    /// The live objects, in a group for each kind. Each is named by its slot, as `#3`.
    pub fn objects(&self) -> Vec<Item> {
        let (mut kinds, mut gone) = (BTreeMap::<String, Vec<Item>>::new(), Vec::new());
        for records in self.tables().filter_map(|it| self.field(&it.1, "records")) {
            let records = self
                .view
                .children(&records, 0..self.view.child_count(&records));
            for (slot, (_, record)) in records.iter().enumerate() {
                if self.view.bytes(record).get(FLAGS_OFFSET) == Some(&None) {
                    gone.push(Item {
                        is_available: false,
                        ..Item::plain(format!("#{slot}"), "<gone>")
                    });
                } else if let Some((kind, object)) = self.object(slot, record) {
                    kinds.entry(kind).or_default().push(object);
                }
            }
        }
        let group =
            |(kind, list): (_, Vec<_>)| Item::group(kind, format!("{} live", list.len()), list);
        let text = format!(
            "{} slots, to which a store may have been put off",
            gone.len()
        );
        let gone = (!gone.is_empty()).then(|| Item::group(UNKNOWN, text, gone));
        kinds.into_iter().map(group).chain(gone).collect()
    }

    /// A record's program is made for its kind, and has that in its name.
    fn kind_of(&self, program: u16) -> Option<&str> {
        let symbols = self.program.info.image().symbols().iter();
        symbols.filter(|it| it.address == program).find_map(|it| {
            let (_, kind) = it.name.split_once("::program::<")?;
            Some(kind.rsplit_once('>')?.0)
        })
    }

    fn object(&self, slot: usize, record: &Value) -> Option<(String, Item)> {
        let bytes = self.view.bytes(record);
        let byte = |at: usize| bytes.get(at).copied().flatten();
        byte(FLAGS_OFFSET).filter(|it| it & LIVE != 0)?;
        let program = byte(PROGRAM_OFFSET).zip(byte(PROGRAM_OFFSET + 1));
        let kind = program.and_then(|(low, high)| self.kind_of(u16::from_le_bytes([low, high])));

        let head = self.field(record, "head")?;
        let fields = ["x", "y", "frame"].into_iter();
        let mut list =
            Vec::from_iter(fields.filter_map(|it| Some(self.item(it, self.field(&head, it)?))));
        list.push(Item {
            children: 0,
            ..self.item("flags", self.field(&head, "flags")?)
        });
        let address = self.view.address(record);
        if let Some((ty, address)) = kind
            .and_then(|it| self.program.info.find_type(it))
            .zip(address)
        {
            list.push(self.item("state", self.view.value_at(ty, address.plus(STATE_OFFSET))));
        }
        let text =
            Vec::from_iter(list.iter().map(|it| format!("{}: {}", it.name, it.text))).join(", ");
        let name = kind.map_or("(of unknown kind)", |it| {
            it.rsplit("::").next().unwrap_or(it)
        });
        Some((
            name.to_owned(),
            Item {
                address,
                ..Item::group(format!("#{slot}"), text, list)
            },
        ))
    }
}
