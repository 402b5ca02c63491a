//! Port addresses that select two chips, and reads of the Gate Array.

use crate::FaultKind;
use crate::board::Device;
use crate::cpu::PortAccess;
use crate::fault::{Verdict, found};

pub(super) fn check(
    PortAccess {
        port,
        value,
        is_write,
    }: PortAccess,
) -> Verdict {
    if !is_write && Device::GateArray.answers(port) {
        return found(
            FaultKind::PortClash,
            format!(
                "reading port &{port:04X} makes the Gate Array take a stray command on some machines"
            ),
        );
    }
    let switches_ram = is_write && port & 0x8000 == 0 && value >> 6 == 3;
    let acts = |device: &Device| match device {
        Device::GateArray => switches_ram || device.answers(port),
        Device::RomSelect | Device::Printer => is_write && device.answers(port),
        _ => device.answers(port),
    };
    if Device::ALL.into_iter().filter(acts).count() < 2 {
        return Ok(());
    }
    let names: Vec<_> = Device::ALL
        .into_iter()
        .filter(acts)
        .map(Device::name)
        .collect();
    found(
        FaultKind::PortClash,
        format!(
            "port &{port:04X} selects {} at once; check what is in B",
            names.join(" and ")
        ),
    )
}
