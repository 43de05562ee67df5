add_library(warplab_common STATIC contents.cpp files.cpp image.cpp random_blocks.cpp text.cpp)
set_target_properties(warplab_common PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(warplab_common PUBLIC warplab_options system::fmt PRIVATE system::utf8 system::stb)
warplab_share_headers(warplab_common judges)
