# The emulator's runtime: the runner that an emulated file is linked with. The rest of this folder is the judge's.
file(GLOB runtime CONFIGURE_DEPENDS runtime/*.cpp)
add_library(runner_emulated STATIC ${runtime})
target_include_directories(runner_emulated SYSTEM PRIVATE include)
target_compile_options(runner_emulated PRIVATE -fno-omit-frame-pointer -fno-pie -fdata-sections -fno-stack-protector)
target_link_libraries(runner_emulated PRIVATE runner_common warplab_options system::context)
set_source_files_properties(runtime/builtins.cpp PROPERTIES COMPILE_OPTIONS -gdwarf-4)
add_dependencies(warplab runner_emulated)
