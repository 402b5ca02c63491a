/* Apart from runtime.c, since a DLL has no `main`. Rust asks Windows for the arguments itself. */
#include <windows.h>

int main(int count, char **arguments);

void mainCRTStartup(void) { ExitProcess(main(0, NULL)); }
