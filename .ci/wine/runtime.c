/* What Rust's programs take from Visual C's static library. The rest is in Windows's own DLLs. */
#include <windows.h>

int _fltused;
ULONG _tls_index;
/* A panic's exception points to this table, and never calls through it. */
const void *type_info_table[1] __asm__("\"??_7type_info@@6B@\"");

/* The linker sorts sections by what follows the `$`, so each pair lies round Rust's own. */
__attribute__((section(".tls"))) char tls_start;
__attribute__((section(".tls$ZZZ"))) char tls_end;
__attribute__((section(".CRT$XLA"))) const PIMAGE_TLS_CALLBACK before_callbacks;
__attribute__((section(".CRT$XLZ"))) const PIMAGE_TLS_CALLBACK after_callbacks;

const IMAGE_TLS_DIRECTORY _tls_used = {
    .StartAddressOfRawData = (ULONG_PTR)&tls_start,
    .EndAddressOfRawData = (ULONG_PTR)&tls_end,
    .AddressOfIndex = (ULONG_PTR)&_tls_index,
    .AddressOfCallBacks = (ULONG_PTR)(&before_callbacks + 1),
};

BOOL _DllMainCRTStartup(HINSTANCE library, DWORD reason, void *reserved) { return TRUE; }
