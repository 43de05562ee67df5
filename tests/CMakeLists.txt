find_package(Catch2 QUIET)
find_path(rapidcheck_INCLUDE_DIR rapidcheck.h)
if(NOT Catch2_FOUND OR NOT rapidcheck_INCLUDE_DIR)
  add_custom_target(warplab_tests COMMAND ${CMAKE_COMMAND} -E echo "The tests need Catch2 2.13 or 3, and RapidCheck."
                                  COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
  return()
endif()
warplab_library(rapidcheck librapidcheck-dev rapidcheck.h LIBRARY rapidcheck)

foreach(driver fake_driver hung_driver)
  add_library(${driver} SHARED EXCLUDE_FROM_ALL support/fake_driver.cpp)
  target_link_libraries(${driver} PRIVATE warplab_options)
  set_target_properties(${driver} PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                                             LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${driver})
endforeach()
target_compile_definitions(hung_driver PRIVATE WARPLAB_HUNG)

add_subdirectory(instructions)

set(skip_list ${PROJECT_BINARY_DIR}/skipped.txt)
file(GLOB tests CONFIGURE_DEPENDS unit/*.cpp commands/*.cpp server/*.cpp)
add_executable(warplab_tests EXCLUDE_FROM_ALL ${tests} support/main.cpp support/scripted_class.cpp support/user.cpp
                                              support/browser.cpp support/http.cpp support/relay.cpp support/served.cpp
                                              instructions/emulated_gpu.cpp
                                              ${PROJECT_SOURCE_DIR}/grader/runner/launch_limits.cpp
                                              ${PROJECT_SOURCE_DIR}/grader/gpu/signatures.cpp
                                              ${PROJECT_SOURCE_DIR}/grader/protocol/orders.cpp)
target_link_libraries(warplab_tests PRIVATE optimised_strings warplab_server_room instruction_cases emulator
                                            system::icu_i18n system::icu system::json system::rapidcheck system::sodium
                                            Catch2::Catch2)
target_compile_definitions(warplab_tests PRIVATE WARPLAB_CATCH_MAJOR=${Catch2_VERSION_MAJOR} WARPLAB_NVCC="${WARPLAB_NVCC}")
# The files of a folder are compiled as one unit, so the names in their unnamed namespaces must differ.
set_target_properties(warplab_tests PROPERTIES UNOPTIMISED ON UNITY_BUILD ${WARPLAB_UNITY} UNITY_BUILD_MODE GROUP)
foreach(file IN LISTS tests)
  get_filename_component(folder ${file} DIRECTORY)
  get_filename_component(folder ${folder} NAME)
  set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${folder})
endforeach()
set_source_files_properties(support/scripted_class.cpp support/user.cpp instructions/emulated_gpu.cpp PROPERTIES UNITY_GROUP unit)
set_source_files_properties(support/browser.cpp support/http.cpp support/relay.cpp support/served.cpp PROPERTIES UNITY_GROUP server)
add_dependencies(warplab_tests warplab problems warplab_server fake_driver hung_driver)

if(WARPLAB_NVCC)
  set(own_work ${PROJECT_SOURCE_DIR}/grader/runner/cuda)
  add_executable(recording_gpu_process EXCLUDE_FROM_ALL support/recording_gpu.cpp ${own_work}/event_clock.cpp ${own_work}/lab_buffers.cpp)
  target_link_libraries(recording_gpu_process PRIVATE gpu_server cuda_headers)
  set_target_properties(recording_gpu_process PROPERTIES UNOPTIMISED ON UNITY_BUILD ${WARPLAB_UNITY})
  add_dependencies(warplab_tests recording_gpu_process)
endif()

get_property(labs GLOBAL PROPERTY WARPLAB_LABS)
if(NOT labs)
  add_test(NAME "CMake knows the labs; if not, build the target describe_labs and then build again" COMMAND false)
  return()
endif()
add_dependencies(warplab_tests conv_scalar)
if(WARPLAB_NVCC AND (EXISTS /dev/nvidiactl OR EXISTS /dev/dxg)) # only a GPU can run these
  add_dependencies(warplab_tests vector_add experiments)
endif()

list(APPEND CMAKE_MODULE_PATH ${Catch2_DIR})
include(Catch)
catch_discover_tests(warplab_tests TEST_SPEC "~[slow]~[.]" PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")
catch_discover_tests(warplab_tests TEST_SPEC "[slow]" PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: " LABELS slow COST 1000)
file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake
     "set(CTEST_CUSTOM_POST_TEST [[\"${CMAKE_CURRENT_SOURCE_DIR}/support/list_skips.sh\" \"${skip_list}\"]])\n")

# One test for each starter, solution and mistake, so that a new file needs no edit here.
function(warplab_file_test name tag lab file)
  add_test(NAME "${name}" COMMAND warplab_tests "[${tag}]")
  set_tests_properties("${name}" PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: "
                                            ENVIRONMENT "WARPLAB_TEST_LAB=${lab};WARPLAB_TEST_FILE=${file};WARPLAB_TEST_COMPILER=${ARGN}")
endfunction()

# With a toolkit, clang is the second compiler of the emulator.
function(warplab_verdict_test name tag lab file)
  warplab_file_test("${name}" ${tag} ${lab} ${file})
  file(STRINGS ${PROJECT_SOURCE_DIR}/${file} only_nvcc REGEX "^// needs: nvcc")
  if(WARPLAB_NVCC AND file MATCHES "\\.cu$" AND NOT only_nvcc)
    warplab_file_test("${name}, also with clang" ${tag} ${lab} ${file} clang)
  endif()
endfunction()

foreach(lab IN LISTS labs)
  warplab_file_test("The starter of ${lab} compiles and is rejected" starter ${lab} "")
  get_property(folder GLOBAL PROPERTY WARPLAB_SOLUTIONS_OF_${lab})
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*.cu ${folder}/*.cpp)
  foreach(path IN LISTS paths)
    string(REGEX REPLACE "^solutions/" "" file ${path})
    if(file MATCHES "\\.cu$")
      warplab_file_test("${file} is judged alike by the GPU and the emulator" agreement ${lab} ${path})
    endif()
    if(file MATCHES "/mistakes/")
      warplab_verdict_test("${file} is rejected as its header says" mistake ${lab} ${path})
    else()
      warplab_verdict_test("${file} is accepted" solution ${lab} ${path})
      file(STRINGS ${PROJECT_SOURCE_DIR}/${path} newer REGEX "#include \"(tensor_cores|async_copy).h")
      if(newer)
        warplab_file_test("${file} is right at a large, odd size, also when built for 7.5" fallback ${lab} ${path})
      endif()
    endif()
  endforeach()
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${lab}/*.cu)
  foreach(file IN LISTS files)
    warplab_verdict_test("${file} is accepted" corpus ${lab} ${file})
    warplab_file_test("${file} is judged alike by the GPU and the emulator" agreement ${lab} ${file})
  endforeach()
endforeach()
