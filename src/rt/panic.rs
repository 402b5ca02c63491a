//! A panic is a trap: the host finds its reason and place in the ELF, so the program carries no text.

crate::z80_global_asm!(include_str!("../../asm/trap.asm"));
crate::z80_global_asm!(include_str!("../../asm/rest.asm"));

#[cfg(cpc)]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn __trap() -> !;
    }
    __trap()
}
