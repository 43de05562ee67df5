# The rooms, in order. Each is one target, and includes only those before it; tests/scripts/includes.sh checks that.
# `emulator` holds the headers that a CUDA file is compiled against, and `runner` what is linked with it.
set(WARPLAB_ROOMS base model protocol emulator runner config machine compile check timing report student course author cli)

# A room's files are compiled as one unit, which more than halves the first build. For the same reason only the rooms
# in which the time goes are OPTIMISED.
function(warplab_room name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIMISED" "AFTER" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(gpu_probe|main)\\.cpp$")
  add_library(warplab_${name} STATIC ${sources})
  target_link_libraries(warplab_${name} PUBLIC warplab_${arg_AFTER} PRIVATE ${arg_USES})
  set_target_properties(warplab_${name} PROPERTIES UNITY_BUILD ${WARPLAB_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  if(NOT arg_OPTIMISED)
    set_target_properties(warplab_${name} PROPERTIES UNOPTIMISED ON)
  endif()
endfunction()

warplab_room(base AFTER common OPTIMISED USES system::archive system::cctz system::icu_i18n system::icu system::sodium
                                              system::sqlite Threads::Threads)
warplab_room(model AFTER base)
warplab_room(protocol AFTER model OPTIMISED)
warplab_room(config AFTER protocol USES system::toml ${CMAKE_DL_LIBS})
warplab_room(machine AFTER config USES system::seccomp)
warplab_room(compile AFTER machine OPTIMISED)
warplab_room(check AFTER compile OPTIMISED USES system::sodium)
warplab_room(timing AFTER check OPTIMISED)
warplab_room(report AFTER timing USES system::json)
warplab_room(student AFTER report USES system::json)
warplab_room(course AFTER student USES system::json system::yaml)
warplab_room(author AFTER course USES system::json)
warplab_room(cli AFTER author USES system::cli11)
# These two have a hot loop each.
set_source_files_properties(report/html.cpp student/loops.cpp PROPERTIES COMPILE_OPTIONS -O2)

add_executable(warplab cli/main.cpp)
target_link_libraries(warplab PRIVATE warplab_cli system::cli11)
set_target_properties(warplab PROPERTIES UNOPTIMISED ON)

add_executable(gpu_probe machine/gpu_probe.cpp)
target_link_libraries(gpu_probe PRIVATE warplab_options ${CMAKE_DL_LIBS})
add_dependencies(warplab gpu_probe)

add_subdirectory(runner)
