# The rooms, in order. Each is one target, and includes only those before it; tests/scripts/includes.sh checks that.
# `emulator` and `runner` are what is linked with a student's object.
set(WARPLAB_ROOMS base model protocol inspect emulator runner gpu config machine compile check timing report student course author server cli)

# A room's files are compiled as one unit, which more than halves the first build. For the same reason only the rooms
# in which the time goes are OPTIMISED.
function(warplab_room name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIMISED" "AFTER;TARGET" "USES")
  set(target warplab_${name})
  if(arg_TARGET)
    set(target ${arg_TARGET})
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(gpu_probe|orders|optimised_strings|[a-z]*_main)\\.cpp$")
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC warplab_${arg_AFTER} PRIVATE ${arg_USES})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WARPLAB_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  if(NOT arg_OPTIMISED)
    set_target_properties(${target} PROPERTIES UNOPTIMISED ON)
    warplab_share_headers(${target} rooms)
  endif()
endfunction()

warplab_room(base AFTER common OPTIMISED USES system::sodium Threads::Threads)
warplab_room(model AFTER base)
warplab_room(protocol AFTER model)
warplab_room(config AFTER protocol USES system::toml ${CMAKE_DL_LIBS})
warplab_room(machine AFTER config USES system::seccomp)
warplab_room(compile AFTER machine)
warplab_room(check AFTER compile OPTIMISED USES system::sodium)
warplab_room(timing AFTER check)
warplab_room(report AFTER timing USES system::json system::mustache)
warplab_room(student AFTER report USES system::json)
warplab_room(cli AFTER student USES system::cli11)
# These have a hot loop each.
set_source_files_properties(report/templates.cpp student/clock_speed.cpp
                            PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

add_library(optimised_strings OBJECT base/optimised_strings.cpp)
target_link_libraries(optimised_strings PRIVATE warplab_options)

function(warplab_program name main)
  add_executable(${name} $<TARGET_OBJECTS:optimised_strings> ${main})
  target_link_libraries(${name} PRIVATE ${ARGN} warplab_cli)
  set_target_properties(${name} PROPERTIES UNOPTIMISED ON)
  warplab_share_headers(${name} rooms)
endfunction()

if(WARPLAB_INSTRUCTOR)
  warplab_room(course AFTER student USES system::archive system::cctz system::icu_i18n system::icu system::json
                                         system::sqlite system::yaml)
  warplab_room(author AFTER course USES system::json)
  warplab_program(warplab cli/instructor_main.cpp warplab_author system::cli11)
  if(WARPLAB_SERVER) # the launcher builds it only for the commands that need it
    warplab_room(server AFTER author TARGET warplab_server_room USES system::json system::md4c system::microhttpd system::sodium)
    warplab_program(warplab_server cli/server_main.cpp warplab_server_room system::cli11)
    add_dependencies(warplab_server warplab)
  endif()
  # This becomes the `warplab` of a students' copy.
  warplab_program(checker cli/student_main.cpp)
  add_dependencies(warplab checker)
else()
  warplab_program(warplab cli/student_main.cpp)
endif()

file(GLOB sources CONFIGURE_DEPENDS inspect/*.cpp)
add_executable(inspect ${sources})
target_link_libraries(inspect PRIVATE warplab_options system::dw system::elf system::zydis)
set_target_properties(inspect PROPERTIES UNITY_BUILD ${WARPLAB_UNITY} UNOPTIMISED ON)
warplab_share_headers(inspect rooms)

add_executable(gpu_probe machine/gpu_probe.cpp)
target_link_libraries(gpu_probe PRIVATE warplab_options ${CMAKE_DL_LIBS})
add_dependencies(warplab inspect gpu_probe)

add_subdirectory(emulator)
add_subdirectory(runner)
if(WARPLAB_NVCC)
  add_subdirectory(gpu)
endif()
