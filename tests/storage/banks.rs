//! The 6128's extra memory.

use rustrad_harness::{Model, Result};

use crate::{Operation, answer, noise, request};

#[test]
fn only_a_6128_has_banks() -> Result<()> {
    for (model, wanted) in Model::ALL.into_iter().zip(["64", "64", "0"]) {
        let mut cpc = request(model, Operation::ThroughBanks, &[], 0, 0)?;
        cpc.write_bytes(0xFFFF, &[0x5A])?;
        let extra = cpc.ram()[0x1_0000..].to_vec();
        assert_eq!(answer(&mut cpc)?, wanted);
        assert!(cpc.peek(0xFFFF) == 0x5A && cpc.ram()[0x1_0000..] == extra);
    }
    Ok(())
}

#[test]
fn bytes_go_to_any_address_from_any_place_and_come_back() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..30 {
        let length = if round == 0 {
            30_000
        } else {
            random.u16(1..3000)
        };
        let place = random.u16(..=30_000 - length);
        // Near a bank's edge, the last one's too.
        let address = (random.u16(..4) << 14).wrapping_sub(random.u16(..length + 100));
        let data = noise(length.into());
        let mut cpc = request(
            Model::Cpc6128,
            Operation::ThroughBanks,
            &data,
            address,
            place,
        )?;
        let mut wanted = cpc.ram()[0x1_0000..].to_vec();
        for (index, &byte) in (0..).zip(&data) {
            wanted[usize::from(address.wrapping_add(index))] = byte;
        }
        cpc.run_until_mark(2)?;
        assert!(cpc.ram()[0x1_0000..] == wanted, "round {round}");

        let start = cpc.address_of("DATA")?;
        cpc.write_bytes(start + place, &vec![0; data.len()])?;
        answer(&mut cpc)?;
        let mut wanted = vec![0; 30_000];
        wanted[place.into()..][..data.len()].copy_from_slice(&data);
        assert!(cpc.read_bytes(start, 30_000)? == wanted, "round {round}");
        if round == 0 {
            println!("{} NOPs for 30,000 bytes", cpc.time_between(2, 3)?);
        }
    }
    Ok(())
}
