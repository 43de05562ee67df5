// A prebuilt runner is linked on the student's machine, whose libstdc++ may be older than the instructor's.
// Since g++ 13, std::string's inline code calls this function of the library, so the runner brings its own copy.
#include <string>

#if _GLIBCXX_RELEASE >= 13
template void std::string::_M_replace_cold(char*, std::size_t, const char*, std::size_t, std::size_t);
#endif
