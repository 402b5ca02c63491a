/* Keeps Wine's desktop open. If the linker opened it, it would inherit a pipe that rustc waits on. */
#include <windows.h>

int main(void) {
    GetDesktopWindow();
    Sleep(INFINITE);
}
