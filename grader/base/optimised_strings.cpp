// Most rooms are compiled without optimisation, so that the first build is short. The linker keeps the first copy that
// it meets of each template function, so this file, which is optimised and linked first, speeds up their strings.
#include <string>

template class std::basic_string<char>;
template class std::basic_string_view<char>;
