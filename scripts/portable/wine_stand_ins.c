/* Stand-ins for three libraries of Windows 10 that Wine 8 lacks. scripts/on-wine compiles one at a time. */
#include <windows.h>

/* Qt only needs to find these functions in order to load. */
#define DOES_NOTHING(name) __declspec(dllexport) void *name(void) { return NULL; }

#ifdef BCRYPTPRIMITIVES
#include <ntsecapi.h>

/* Rust's standard library takes its random numbers from here. */
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T length) {
    return RtlGenRandom(buffer, length);
}
#endif

#ifdef ICUUC
DOES_NOTHING(UCNV_FROM_U_CALLBACK_SUBSTITUTE)
DOES_NOTHING(UCNV_TO_U_CALLBACK_SUBSTITUTE)
DOES_NOTHING(ucnv_cbFromUWriteUChars)
DOES_NOTHING(ucnv_cbToUWriteUChars)
DOES_NOTHING(ucnv_close)
DOES_NOTHING(ucnv_countAvailable)
DOES_NOTHING(ucnv_fromUCountPending)
DOES_NOTHING(ucnv_fromUnicode)
DOES_NOTHING(ucnv_getAvailableName)
DOES_NOTHING(ucnv_getFromUCallBack)
DOES_NOTHING(ucnv_getMaxCharSize)
DOES_NOTHING(ucnv_getName)
DOES_NOTHING(ucnv_getStandardName)
DOES_NOTHING(ucnv_getToUCallBack)
DOES_NOTHING(ucnv_open)
DOES_NOTHING(ucnv_reset)
DOES_NOTHING(ucnv_setFromUCallBack)
DOES_NOTHING(ucnv_setToUCallBack)
DOES_NOTHING(ucnv_toUCountPending)
DOES_NOTHING(ucnv_toUnicode)
#endif

#ifdef MSCMS
DOES_NOTHING(CloseColorProfile)
DOES_NOTHING(GetColorProfileFromHandle)
DOES_NOTHING(OpenColorProfileW)
DOES_NOTHING(WcsCreateIccProfile)
#endif
