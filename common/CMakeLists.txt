# The emulator draws too, and has nothing else of this folder in its library.
add_library(warplab_drawing OBJECT contents.cpp random_blocks.cpp)
target_link_libraries(warplab_drawing PRIVATE warplab_options)
add_library(warplab_common STATIC files.cpp image.cpp text.cpp $<TARGET_OBJECTS:warplab_drawing>)
set_target_properties(warplab_drawing warplab_common PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(warplab_common PUBLIC warplab_options system::fmt PRIVATE system::utf8 system::stb)
warplab_share_headers(warplab_common judges)
