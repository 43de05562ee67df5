find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  add_custom_target(warplab_tests COMMAND ${CMAKE_COMMAND} -E echo "The tests need Catch2 2.13 or 3."
                                  COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
  return()
endif()

add_library(fake_driver SHARED EXCLUDE_FROM_ALL support/fake_driver.cpp)
target_link_libraries(fake_driver PRIVATE warplab_options)
set_target_properties(fake_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                                             LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/fake_driver)

set(skip_list ${PROJECT_BINARY_DIR}/skipped.txt)
file(GLOB tests CONFIGURE_DEPENDS unit/*.cpp commands/*.cpp)
add_executable(warplab_tests EXCLUDE_FROM_ALL ${tests} support/main.cpp support/user.cpp
                                              ${PROJECT_SOURCE_DIR}/grader/runner/launch_limits.cpp)
target_link_libraries(warplab_tests PRIVATE warplab_grader system::json Catch2::Catch2)
target_compile_definitions(warplab_tests PRIVATE WARPLAB_SKIP_LIST="${skip_list}" WARPLAB_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
set_source_files_properties(${tests} support/main.cpp support/user.cpp PROPERTIES COMPILE_OPTIONS -O0)
add_dependencies(warplab_tests warplab fake_driver conv_scalar)
if(WARPLAB_NVCC)
  add_dependencies(warplab_tests vector_add)
endif()

list(APPEND CMAKE_MODULE_PATH ${Catch2_DIR})
include(Catch)
catch_discover_tests(warplab_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")
file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake
     "set(CTEST_CUSTOM_POST_TEST [[\"${CMAKE_CURRENT_SOURCE_DIR}/support/list_skips.sh\" \"${skip_list}\"]])\n")

# One test for each starter, solution and mistake, so that a new file needs no edit here.
function(warplab_file_test name tag lab file)
  add_test(NAME "${name}" COMMAND warplab_tests "[${tag}]")
  set_tests_properties("${name}" PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: "
                                            ENVIRONMENT "WARPLAB_TEST_LAB=${lab};WARPLAB_TEST_FILE=${file}")
endfunction()

get_property(labs GLOBAL PROPERTY WARPLAB_LABS)
foreach(lab IN LISTS labs)
  warplab_file_test("The starter of ${lab} compiles and is rejected" starter ${lab} "")
  set(folder ${PROJECT_SOURCE_DIR}/solutions)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/${lab}/*.cu ${folder}/${lab}/*.cpp)
  foreach(file IN LISTS files)
    if(file MATCHES "\\.cu$")
      warplab_file_test("${file} is judged alike by the GPU and the emulator" agreement ${lab} solutions/${file})
    endif()
    if(file MATCHES "/mistakes/")
      warplab_file_test("${file} is rejected as its header says" mistake ${lab} solutions/${file})
    else()
      warplab_file_test("${file} is accepted" solution ${lab} solutions/${file})
    endif()
  endforeach()
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${lab}/*.cu)
  foreach(file IN LISTS files)
    warplab_file_test("${file} is accepted" corpus ${lab} ${file})
    warplab_file_test("${file} is judged alike by the GPU and the emulator" agreement ${lab} ${file})
  endforeach()
endforeach()
