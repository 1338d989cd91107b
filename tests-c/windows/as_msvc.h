/* Comes first when clang stands in for MSVC. Microsoft's SDK is in no package registry, so the
 * system headers are mingw's, which need to see gcc. All that follows them sees only MSVC. */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>
#ifdef __cplusplus
/* mingw leaves this undefined for MSVC. */
#define __MINGW_IMPORT extern
#include <array>
#include <chrono>
#include <cstdio>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>
#endif

#undef __GNUC__
#undef __clang__
