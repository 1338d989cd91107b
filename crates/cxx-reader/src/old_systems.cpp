// GCC 11's containers call this, and the libstdc++ of the oldest supported systems lacks it. The
// library's own copy is not exported.
#include <new>

namespace std {
void __throw_bad_array_new_length();
void __throw_bad_array_new_length() { throw bad_array_new_length{}; }
} // namespace std
