# The engine, which every emulated program is linked with. It is compiled as three units, so the names in the unnamed
# namespaces of each must differ. What runs only once for a kernel is hardly optimised, which shortens the first build.
file(GLOB preparing CONFIGURE_DEPENDS ptx/*.cpp translation/*.cpp debugger/*.cpp)
file(GLOB running CONFIGURE_DEPENDS *.cpp checks/*.cpp instructions/*.cpp scheduler/*.cpp)
file(GLOB computing CONFIGURE_DEPENDS arithmetic/*.cpp matrices/*.cpp)

add_library(emulator_preparing OBJECT ${preparing})
target_link_libraries(emulator_preparing PRIVATE warplab_options)
set_target_properties(emulator_preparing PROPERTIES LIGHTLY_OPTIMISED ON UNITY_BUILD ${WARPLAB_UNITY} UNITY_BUILD_BATCH_SIZE 0)

add_library(emulator STATIC ${running} ${computing} $<TARGET_OBJECTS:emulator_preparing> $<TARGET_OBJECTS:warplab_drawing>)
target_link_libraries(emulator PRIVATE warplab_options)
# A product and a sum are fused only where the PTX says so. Registers are read as one type and written as another.
target_compile_options(emulator PRIVATE -ffp-contract=off -fno-strict-aliasing -fno-math-errno -ftree-vectorize)
set_target_properties(emulator PROPERTIES UNITY_BUILD ${WARPLAB_UNITY} UNITY_BUILD_MODE GROUP)
set_source_files_properties(${running} PROPERTIES UNITY_GROUP running)
set_source_files_properties(${computing} PROPERTIES UNITY_GROUP computing)
add_dependencies(warplab emulator)
