/* Wine 8 has no bcryptprimitives.dll, from which Rust's standard library takes this function. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
